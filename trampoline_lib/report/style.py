"""The project's style, carried by its figures and not by matplotlib's global settings.

matplotlib reads its settings whenever a legend, a title or a curve is made. So the methods of
these figures and panels put the style in place for the length of each call.
"""

import functools
import inspect
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

import matplotlib as mpl
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler

# Paul Tol's palettes, which colour-blind readers can tell apart. Red and blue follow the paper.
BALL_COLORS = ("#CC3311", "#0077BB")
GREEN, ORANGE, PURPLE, GREY = "#009988", "#EE7733", "#AA3377", "#777777"
INK = "#222222"

# Width and height in inches, and the size of type and lines beside a notebook's.
SIZES = {"notebook": (9.0, 3.2, 1.0), "slide": (12.0, 6.0, 1.9), "column": (3.4, 2.6, 0.85)}

STYLE: dict[str, Any] = {
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.formatter.useoffset": False,
    "axes.prop_cycle": cycler(color=[INK, GREEN, ORANGE, PURPLE, GREY]),
    "legend.frameon": False,
    "legend.handlelength": 1.6,
    "pdf.fonttype": 42,
}
POINTS = {
    "font.size": 9.5,
    "axes.titlesize": 10,
    "legend.fontsize": 8.5,
    "lines.linewidth": 1.4,
    "lines.markersize": 4.5,
}
# The groups of settings that decide how a figure looks. The rest stay the user's throughout.
LOOKS = (
    *("axes.", "boxplot.", "contour.", "errorbar.", "figure.", "font.", "grid.", "hatch."),
    *("image.", "legend.", "lines.", "markers.", "mathtext.", "patch.", "path.", "scatter."),
    *("text.", "xaxis.", "xtick.", "yaxis.", "ytick."),
)

_in_force: ContextVar[str | None] = ContextVar("size", default=None)


@functools.cache
def _settings(size: str) -> dict[str, Any]:
    defaults = {key: mpl.rcParamsDefault[key] for key in mpl.rcParams if key.startswith(LOOKS)}
    return defaults | STYLE | {key: SIZES[size][2] * points for key, points in POINTS.items()}


@contextmanager
def styled(size: str = "notebook") -> Iterator[None]:
    """Put the style in place, and the user's settings back afterwards."""
    # Not rc_context: it is slower, and would undo what a backend sets as it starts.
    settings: Any = mpl.rcParams
    ours = _settings(size)
    theirs = {key: settings[key] for key, value in ours.items() if settings[key] != value}
    token = _in_force.set(size)
    try:
        settings.update({key: ours[key] for key in theirs})
        yield
    finally:
        settings.update(theirs)
        _in_force.reset(token)


def _in_style(method: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(method)
    def call(self: Any, *arguments: Any, **options: Any) -> Any:
        if _in_force.get():
            return method(self, *arguments, **options)
        with styled(getattr(self.figure, "made_for", "notebook")):
            return method(self, *arguments, **options)

    return call


def _as_panel(options: dict[str, Any]) -> dict[str, Any]:
    chosen = any(options.get(key) for key in ("projection", "polar", "axes_class"))
    return options if chosen else options | {"axes_class": Panel}


class Panel(Axes):
    """Axes that keep the style."""

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        for axis in (self.xaxis, self.yaxis):  # later ticks copy the first, which is made on demand
            axis.get_major_ticks(1)
            axis.get_minor_ticks(1)

    def inset_axes(self, *arguments: Any, **options: Any) -> Axes:
        return super().inset_axes(*arguments, **_as_panel(options))


class StyledFigure(Figure):
    """A figure that keeps the style, at one of the `SIZES`."""

    def __init__(self, *arguments: Any, made_for: str = "notebook", **options: Any) -> None:
        self.made_for = made_for
        with styled(made_for):
            super().__init__(*arguments, **options)

    def add_subplot(self, *arguments: Any, **options: Any) -> Any:
        return super().add_subplot(*arguments, **_as_panel(options))

    def add_axes(self, *arguments: Any, **options: Any) -> Any:
        return super().add_axes(*arguments, **_as_panel(options))


for _class in (Panel, StyledFigure):
    for _name in dir(_class):
        _method = inspect.getattr_static(_class, _name)
        if inspect.isfunction(_method) and not _name.startswith(("_", "get_")):
            setattr(_class, _name, _in_style(_method))
