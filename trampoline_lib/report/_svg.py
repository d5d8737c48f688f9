"""A scene as an SVG that plays by itself, with no script.

Everything moves in straight lines between the same key frames. So a ball that is above the
string in two frames is above it at every moment between them.
"""

from collections.abc import Iterable
from html import escape
from itertools import groupby

import numpy as np
from numpy.typing import ArrayLike

from ._scene import HEIGHT, WIDTH, Disc, Line, Scene, Words

GRID = 3  # units to a pixel: whole numbers are then fine enough, and heights have three digits
STYLE = (
    "path{fill:none;stroke-linejoin:round}text{font-family:DejaVu Sans,Verdana,sans-serif}"
    "@media(prefers-reduced-motion:reduce){.moving{display:none}.still{display:inline}}"
)


def svg(scene: Scene, description: str) -> str:
    """The whole file. Its first frame stands still where motion is unsupported or unwanted."""
    width, height, frames = GRID * WIDTH, GRID * HEIGHT, len(scene.clock)
    body = "".join(_words(s) if isinstance(s, Words) else _shape(s) for s in scene.fixed)
    still = "".join(map(_shape, scene.moving)) + _words(scene.clock[0])
    if frames == 1:
        body += still
    else:
        timing = f"dur='{(frames - 1) / scene.fps:g}s' repeatCount='indefinite'"
        moving = "".join(_shape(s, timing) for s in scene.moving) + _clock(scene.clock, timing)
        body += f"<g class='moving'>{moving}</g><g class='still' display='none'>{still}</g>"
    return (
        f"<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 {width} {height}' "
        f"width='{WIDTH}' height='{HEIGHT}' role='img'><title>{escape(description)}</title>"
        f"<style>{STYLE}</style><rect width='{width}' height='{height}' rx='24' fill='white'/>"
        f"{body}</svg>"
    )


def _units(pixels: ArrayLike) -> np.ndarray:
    # The offset keeps a round number from a tie, which round-off would decide.
    return np.floor(GRID * np.asarray(pixels) + 0.4871).astype(int)


def _shape(shape: Line | Disc, timing: str = "") -> str:
    """A line or a disc in its first frame, and with `timing` in all the others."""
    frames = slice(None if timing else 1)
    if isinstance(shape, Disc):
        tag, name, values = "circle", "cy", list(map(str, _units(shape.y[frames])))
        look = f"cx='{_units(shape.x)}' r='{_units(shape.radius)}' fill='{shape.color}'"
    else:
        points = np.stack(np.broadcast_arrays(*np.atleast_2d(shape.x, shape.y)), axis=-1)
        steps = np.diff(_units(points[frames]), axis=1, prepend=0).reshape(-1, points[0].size)
        tag, name = "path", "d"
        values = ["m" + " ".join(map(str, row)).replace(" -", "-") for row in steps.tolist()]
        look = f"stroke='{shape.color}' stroke-width='{_units(shape.width)}'"
    motion = f"<animate attributeName='{name}' {timing} values='{';'.join(values)}'/>"
    return f"<{tag} {look} {name}='{values[0]}'>{motion if timing else ''}</{tag}>"


def _words(words: Words, more: Iterable[str] = ()) -> str:
    return (
        f"<text x='{_units(words.x)}' y='{_units(words.y)}' font-size='{_units(words.size)}' "
        f"text-anchor='{words.anchor}' fill='{words.color}'>{escape(words.text)}{''.join(more)}"
        "</text>"
    )


def _clock(clock: list[Words], timing: str) -> str:
    """Text cannot be animated, so the readings stand a picture apart on a strip that jumps."""
    changes = [next(same) for _, same in groupby(range(len(clock)), clock.__getitem__)]
    x, apart = _units(clock[0].x), GRID * HEIGHT
    later = (f"<tspan x='{x}' dy='{apart}'>{escape(clock[k].text)}</tspan>" for k in changes[1:])
    when = ";".join(f"{k / (len(clock) - 1):.4f}" for k in changes)
    where = ";".join(f"0 {-apart * k}" for k in range(len(changes)))
    # The clip hides the other readings in a tall window. An inner svg would too, but Chromium
    # times it apart from the rest, and the clock would then drift from the balls.
    return (
        f"<clipPath id='picture'><rect width='{GRID * WIDTH}' height='{apart}'/></clipPath>"
        f"<g clip-path='url(#picture)'><g>{_words(clock[0], later)}"
        f"<animateTransform attributeName='transform' type='translate' calcMode='discrete' "
        f"{timing} keyTimes='{when}' values='{where}'/></g></g>"
    )
