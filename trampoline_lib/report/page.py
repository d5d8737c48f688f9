"""One notebook's figures and claims."""

import base64
import html
import os
import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import matplotlib.pyplot as plt
import numpy as np
from IPython import get_ipython
from IPython.display import DisplayHandle, display
from matplotlib.figure import Figure

from .. import _validate as valid
from .._files import (
    CLAIM_COLUMNS,
    ORIGINS,
    OUTPUT_VARIABLE,
    WIDGET_VIEW,
    csv_bytes,
    usual_origin,
    write_whole,
)
from . import parameters, pictures, plotted, tables
from .claims import Check, Claim

if TYPE_CHECKING:
    from .live import Live


class Page:
    """Shows a notebook's figures and claims, and writes them to `output/` in the working folder.

    Pass the notebook's `globals()` as `variables`. A parameter outside the range in its comment is
    refused. If one has been changed, claims are shown but not scored. The project's notebooks are
    known by `name`. In your own, only papermill's changes count, unless `holds_for` gives the
    values that your claims are about.

    >>> report.Page("mine", {"mass": 70.0}, holds_for={"mass": 70})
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

    def show(
        self,
        fig: Figure,
        suffix: str = "",
        *,
        chaotic: Iterable[str] | Mapping[str, float] = (),
        round_off: Mapping[str, float] | None = None,
        every_point: bool = False,
        noisy: str = "",
    ) -> None:
        """Show a figure and the numbers behind it, save it as PNG, PDF and CSV, and close it.

        Whatever has a `label` or a `gid` counts as data. The CSV file keeps 2,500 points of a
        series, and 100 by 100 of a map, unless you ask for `every_point`. Outside Jupyter, only
        the files' names are printed.

        `chaotic` lists the series of which only the distribution is the same on every processor.
        As a mapping, it also gives the share of its range by which each may wander (else 0.04).
        `round_off` maps a series to the most that round-off can move it, in its own units. Name a
        panel ("c"), a series ("ball 1") or both ("c | ball 1"). Their digits are not printed.
        `noisy="cd"` is short for `chaotic=["c", "d"]`.

        >>> fig, ax = report.figure()
        >>> _ = ax["a"].plot([0, 1], [0, 4.9], label="drop")
        >>> report.Page("mine", {}).show(fig)  # doctest: +ELLIPSIS
        Saved output...mine.png, output...mine.pdf, output...mine.csv
        """
        series = plotted.read_series(fig)
        rules = tables.rules(series, noisy, chaotic, round_off)
        every_point = valid.flag("every_point", every_point)
        if self._present(fig, self._stem(suffix), series, rules, every_point):
            _show_numbers("this figure", series, rules)

    def live(
        self, fig: Figure, suffix: str, update: Callable[..., str], /, **controls: Any
    ) -> "Live":
        """Like `show`, for a figure that `update` changes whenever one of the ipywidgets does.

        `update` takes the controls' values by name, and returns a caption. Where widgets do not
        run, the reader sees the last picture. The result holds the `controls`.

        >>> from ipywidgets import IntSlider
        >>> fig, ax = report.figure()
        >>> live = report.Page("mine", {}).live(fig, "", lambda n: f"{n} balls", n=IntSlider(2))
        ... # doctest: +ELLIPSIS
        Saved output...mine.png, output...mine.pdf
        2 balls
        """
        from .live import CAPTION, Live  # ipywidgets is slow to import

        live = Live(fig, update, controls)
        if _in_jupyter():
            view = {"version_major": 2, "version_minor": 0, "model_id": live.row.model_id}
            names = ", ".join(getattr(c, "description", "") or key for key, c in controls.items())
            display(
                {WIDGET_VIEW: view, "text/plain": f"Controls, in JupyterLab: {names}"}, raw=True
            )
        series = plotted.read_series(fig)

        def caption() -> dict[str, str]:
            return {"text/html": f"{CAPTION}{live.caption.value}</p>"}

        # The picture and the caption are ordinary outputs, so that a saved notebook keeps them.
        stem = self._stem(suffix)
        rules = tables.rules(series)
        picture = self._present(fig, stem, series, rules, False)
        if picture is None:
            print(html.unescape(live.caption.value))
            return live
        words = display(caption(), raw=True, display_id=True)
        _show_numbers("the starting figure", series, rules)
        live.caption.observe(lambda _: words.update(caption(), raw=True), "value")
        live.picture.observe(lambda new: picture.update(_png(new.new, stem), raw=True), "value")
        return live

    def _stem(self, suffix: str) -> str:
        return _file_stem(f"{self.name}_{suffix}" if suffix else self.name)

    def _present(
        self,
        fig: Figure,
        stem: str,
        series: list[plotted.Series],
        rules: tables.Rules,
        every_point: bool,
    ) -> DisplayHandle | None:
        """Save a figure's files and, in Jupyter, show it."""
        files = pictures.files(fig)
        if series:
            files["csv"] = csv_bytes(tables.csv_rows(series, every_point))
        paths = [self._folder / f"{stem}.{extension}" for extension in files]
        for path, content in zip(paths, files.values()):
            write_whole(path, content)
        plt.close(fig)
        if not _in_jupyter():
            print("Saved", ", ".join(map(str, paths)))
            return None
        picture = _png(pictures.for_notebook(files["png"], fig.get_figwidth()), stem)
        declared = {"figure": stem, "series": {k: v for k, v in rules.items() if v}}
        return display(picture, metadata={"trampoline": declared}, raw=True, display_id=True)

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

        >>> page = report.Page("mine", {})
        >>> page.claim("my.rise", "It rises.", report.above("gain", 0.4, 0), new=True)
        **New** · `my.rise` · It rises.
        <BLANKLINE>
        - ✓ gain = 0.4 (test: above 0)
        """
        if not checks or not all(isinstance(check, Check) for check in (*checks, *controls)):
            raise TypeError(f"claim {id} needs checks made by near, below, above or holds")
        origin = origin or usual_origin(self.name, new)
        if origin not in ORIGINS or (new and origin != "ours"):
            raise ValueError(f"origin must be one of {ORIGINS}, and ours if new, got {origin!r}")
        claim = self._claims[id] = Claim(
            id, text, source, checks, tuple(controls), origin, illustrated, not self._changed()
        )
        if _in_jupyter():
            display({"text/markdown": claim.markdown()}, raw=True)
        else:
            print(claim.markdown())

    def finish(self) -> None:
        """Save the claims, and print the noisy values. Tag the cell `nbval-ignore-output`.

        >>> report.Page("mine", {}).finish()
        Claims: none
        """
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


def _png(content: bytes, stem: str) -> dict[str, str]:
    return {"image/png": base64.b64encode(content).decode(), "text/plain": stem}


def _show_numbers(what: str, series: list[plotted.Series], rules: tables.Rules) -> None:
    if series:
        numbers = html.escape(tables.summary(series, rules))
        folded = (
            f"<details><summary>The numbers behind {what}</summary><pre>{numbers}</pre></details>"
        )
        display({"text/html": folded}, raw=True)


def _in_jupyter() -> bool:
    return hasattr(get_ipython(), "kernel")
