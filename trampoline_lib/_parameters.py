"""What a cell of parameters declares: `mass = 70.0  # kg, of each ball [10 to 200]`."""

import ast
import re
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

NUMBER = r"[+-]?\d[\d_]*\.?\d*(?:e[+-]?\d+)?"
RANGE = re.compile(rf"\[({NUMBER}) to ({NUMBER})\]$")


@dataclass(frozen=True)
class Parameter:
    default: Any
    comment: str  # its unit, meaning and range

    @property
    def range(self) -> tuple[float, float] | None:
        """The least and greatest value allowed, which for a list is that of each item."""
        found = RANGE.search(self.comment)
        return found and (float(found[1]), float(found[2]))

    def require_in_range(self, name: str, value: Any) -> None:
        if self.range and not all(
            self.range[0] <= item <= self.range[1] for item in np.ravel(value)
        ):
            raise ValueError(
                f"{name} = {value} is outside {self.range[0]:g} to {self.range[1]:g}, where this "
                "notebook is known to work. To try it anyway, widen the range in its comment"
            )


def read_cell(source: str) -> dict[str, Parameter]:
    """The cell's plain assignments. A value that is worked out from others is not a parameter."""
    found, lines = {}, source.splitlines()
    for statement in ast.parse(source).body:
        match statement:
            case (
                ast.Assign(targets=[ast.Name(name)], value=value)
                | ast.AnnAssign(target=ast.Name(name), value=ast.expr() as value)
            ):
                comment = lines[(statement.end_lineno or 1) - 1].partition(" #")[2]
                with suppress(ValueError, TypeError):
                    found[name] = Parameter(ast.literal_eval(value), comment.strip())
    return found
