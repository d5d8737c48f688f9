"""A notebook's parameters: the values that its claims are about, and the ranges that it allows."""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from .. import _validate as valid
from .._parameters import Parameter, read_cell

# Kept apart from the notebooks, because a reader's edit is saved in the notebook itself.
PINNED = Path(__file__).with_name("pinned")
INJECTED = "# Parameters\n"  # how the cell that papermill adds begins


def scored_values(name: str, cells: Sequence[str]) -> dict[str, Any]:
    """The values pinned for one of our notebooks. For another, those that papermill replaced."""
    if (pinned := PINNED / f"{name}.json").is_file():
        return json.loads(pinned.read_text(encoding="utf-8"))
    values: dict[str, Any] = {}
    for cell, following in zip(cells, cells[1:]):
        if following.startswith(INJECTED):
            values |= {key: parameter.default for key, parameter in read_cell(cell).items()}
    return values


def require_ranges(variables: Mapping[str, Any], cells: Sequence[str]) -> None:
    """Refuse a parameter that is outside the range at the end of its comment."""
    ranged: dict[str, Parameter] = {}
    for cell in cells:
        with suppress(SyntaxError):  # the history holds the reader's slips too
            ranged |= {key: p for key, p in read_cell(cell).items() if p.range}
    for name, parameter in ranged.items():
        if name in variables:
            valid.array(name, variables[name])
            parameter.require_in_range(f"{name} = {valid.shown(variables[name])}", variables[name])
