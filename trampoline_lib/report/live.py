"""A figure that follows its sliders."""

import html
import io
from collections.abc import Callable, Mapping
from typing import Any

import ipywidgets
import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

SCREEN_DPI = 90


class Live:
    """Calls `update` with the controls' values whenever one changes, and redraws the figure.

    `update` changes the figure's data and returns a caption. A button's value counts its presses.
    """

    def __init__(
        self, fig: Figure, update: Callable[..., str], controls: Mapping[str, Any]
    ) -> None:
        self.controls = dict(controls)
        self.picture = ipywidgets.Image(
            format="png", layout={"max_width": "100%", "align_self": "flex-start"}
        )
        self.caption = ipywidgets.HTML()
        row = ipywidgets.HBox(list(controls.values()), layout={"flex_flow": "row wrap"})
        self.widget = ipywidgets.VBox([row, self.picture, self.caption])
        self._fig, self._update, self._presses = fig, update, dict.fromkeys(controls, 0)
        for name, control in controls.items():
            if isinstance(control, ipywidgets.Button):
                control.on_click(lambda _, name=name: self._press(name))
            else:
                control.observe(lambda _: self._follow(), "value")
        self._recompute()  # outside a callback, so that a failure here fails the notebook

    def __repr__(self) -> str:
        return f"Live({', '.join(self.controls)})"

    def _recompute(self) -> None:
        values = {
            name: getattr(c, "value", self._presses[name]) for name, c in self.controls.items()
        }
        self.caption.value = html.escape(self._update(**values))
        for ax in self._fig.axes:
            if ax.lines:
                ax.relim()
                ax.autoscale_view()

    def _draw(self) -> None:
        # savefig would draw twice and compress hard, which a hand on a slider can feel.
        self._fig.set_layout_engine("none")  # and the panels stay where the first picture has them
        self._fig.set_dpi(SCREEN_DPI)
        canvas, png = FigureCanvasAgg(self._fig), io.BytesIO()
        canvas.draw()
        Image.fromarray(np.asarray(canvas.buffer_rgba())).save(png, "png", compress_level=1)
        self.picture.value = png.getvalue()

    def _press(self, name: str) -> None:
        self._presses[name] += 1
        self._follow()

    def _follow(self) -> None:
        try:
            self._recompute()
            self._draw()
        except Exception as error:  # Jupyter would hide it in a log, and leave a stale picture
            self.caption.value = f"<b>The picture is out of date:</b> {html.escape(str(error))}"
