"""One notebook's figures and claims."""

import base64
import html
import io
import os
import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import matplotlib.pyplot as plt
import numpy as np
from IPython.display import display
from matplotlib.figure import Figure

from .._files import (
    CLAIM_COLUMNS,
    ORIGINS,
    OUTPUT_VARIABLE,
    WIDGET_VIEW,
    csv_bytes,
    usual_origin,
    write_whole,
)
from . import parameters, plotted
from .claims import Check, Claim

if TYPE_CHECKING:
    from .live import Live

FILE_DPI = 160
NOTEBOOK_DPI = 100  # keeps a committed notebook small enough for a code host to show
NO_STAMPS = {  # no date or version in the files, so that the same figure gives the same bytes
    "png": {"Software": None},
    "pdf": {"CreationDate": None, "Creator": None, "Producer": None},
}


class Page:
    """Shows a notebook's figures and claims, and writes them to `output/` in the working folder.

    Pass the notebook's `globals()` as `variables`. A parameter outside the range in its comment is
    refused. If one has been changed, claims are shown but not scored. The project's notebooks are
    known by `name`. In your own, only papermill's changes count, unless `holds_for` gives the
    values that your claims are about.

    >>> Page("mine", {"mass": 70.0}, holds_for={"mass": 70})
    Page('mine', 0 claims)
    """

    def __init__(
        self,
        name: str,
        variables: Mapping[str, Any],
        *,
        holds_for: Mapping[str, Any] | None = None,
    ) -> None:
        self.name, self._variables = _file_stem(name), variables
        cells = variables.get("In", [])  # IPython's list of the cells that have run
        parameters.require_ranges(variables, cells)
        if holds_for is None:
            values = parameters.scored_values(name, cells)
            holds_for = {key: value for key, value in values.items() if key in variables}
        self._holds_for = dict(holds_for)
        self._claims: dict[str, Claim] = {}
        self._folder = Path(os.environ.get(OUTPUT_VARIABLE) or "output")
        self._ever_changed: set[str] = set()
        if changed := self._changed():
            print(f"Changed: {', '.join(changed)}. The claims will be shown, but not scored,")
            print("and the text still describes the original values.")

    def __repr__(self) -> str:
        return f"Page({self.name!r}, {len(self._claims)} claims)"

    def show(self, fig: Figure, suffix: str = "", *, noisy: str = "") -> None:
        """Show a figure and the numbers behind it, and save it as PNG, PDF and CSV.

        Whatever has a `label` or a `gid` counts as data. `noisy` lists the panels that plot chaos
        or round-off, whose digits are not printed.
        """
        self._present(fig, suffix, noisy, {})

    def live(
        self, fig: Figure, suffix: str, update: Callable[..., str], /, **controls: Any
    ) -> "Live":
        """Like `show`, for a figure that `update` changes whenever one of the ipywidgets does.

        `update` takes the controls' values by name, and returns a caption. Where widgets do not
        run, the reader sees the figure as it starts. The result holds the `controls`.
        """
        from .live import Live  # ipywidgets is slow to import

        live = Live(fig, update, controls)
        view = {"version_major": 2, "version_minor": 0, "model_id": live.widget.model_id}
        self._present(fig, suffix, "", {WIDGET_VIEW: view})
        live._draw()
        return live

    def _present(self, fig: Figure, suffix: str, noisy: str, richer: dict[str, Any]) -> None:
        stem = _file_stem(f"{self.name}_{suffix}" if suffix else self.name)
        series = plotted.read_series(fig)
        files = {"png": _render(fig, "png", FILE_DPI)}
        fig.set_layout_engine("none")  # the same layout in every copy
        files["pdf"] = _render(fig, "pdf", FILE_DPI)
        if series:
            files["csv"] = csv_bytes(plotted.csv_rows(series))
        for extension, content in files.items():
            write_whole(self._folder / f"{stem}.{extension}", content)

        picture = base64.b64encode(_render(fig, "png", NOTEBOOK_DPI)).decode()
        plt.close(fig)
        display({"image/png": picture, "text/plain": stem} | richer, raw=True)
        if series:
            numbers = plotted.summary(series, noisy)
            folded = "<details><summary>The numbers behind {}</summary><pre>{}</pre></details>"
            display(
                {
                    "text/html": folded.format(
                        "the starting figure" if richer else "this figure", html.escape(numbers)
                    )
                },
                raw=True,
            )

    def claim(
        self,
        id: str,
        text: str,
        *checks: Check,
        source: str = "",
        new: bool = False,
        illustrated: bool = False,
        controls: Sequence[Check] = (),
        origin: str | None = None,
    ) -> None:
        """State a claim. It is reproduced if every check passes, partly if some do, else differs.

        `source` is what the publication gives. A finding of our own is `new` if its checks pass.
        Where a model can only show what was measured, or a check holds by construction, the claim
        is at best `illustrated`. `controls` test the test: they never lift a verdict, but one that
        fails leaves it at partly. `origin` is "paper", "toy source" or "ours", and by default
        follows from `new` and from whether the page's name begins with toy.
        """
        if not checks or not all(isinstance(check, Check) for check in (*checks, *controls)):
            raise TypeError(f"claim {id} needs checks made by near, below, above or holds")
        origin = origin or usual_origin(self.name, new)
        if origin not in ORIGINS or (new and origin != "ours"):
            raise ValueError(f"origin must be one of {ORIGINS}, and ours if new, got {origin!r}")
        claim = self._claims[id] = Claim(
            id, text, source, checks, tuple(controls), origin, illustrated, not self._changed()
        )
        display({"text/markdown": claim.markdown()}, raw=True)

    def finish(self) -> None:
        """Save the claims, and print the noisy values. Tag the cell `nbval-ignore-output`."""
        claims = self._claims.values()
        rows = [CLAIM_COLUMNS, *(claim.row(self.name) for claim in claims)]
        write_whole(self._folder / f"{self.name}.claims.csv", csv_bytes(rows))
        tally = Counter(claim.verdict for claim in claims)
        print("Claims:", ", ".join(f"{n} {verdict}" for verdict, n in tally.items()) or "none")
        noisy = [
            f"{c.id}: {k.label} = {k.value}" for c in claims for _, k in c.comparisons if k.noisy
        ]
        if noisy:
            print("Values from this run whose digits depend on the processor:", *noisy, sep="\n  ")

    def _changed(self) -> list[str]:
        # Remembered, because results computed with a changed value outlive the change.
        self._ever_changed.update(
            name
            for name, value in self._holds_for.items()
            if not np.array_equal(self._variables[name], value)
        )
        return sorted(self._ever_changed)


def _file_stem(name: str) -> str:
    if not re.fullmatch(r"\w[\w-]*", name):
        raise ValueError(f"a name for files may hold only letters, digits, _ and -, got {name!r}")
    return name


def _render(fig: Figure, extension: str, dpi: int) -> bytes:
    buffer = io.BytesIO()
    fig.savefig(buffer, format=extension, dpi=dpi, metadata=NO_STAMPS[extension])
    return buffer.getvalue()
