"""A scene drawn frame by frame, as the bytes of a GIF, an animated PNG or an MP4."""

import contextlib
import importlib
import io
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

import matplotlib
import numpy as np
from PIL import Image, ImageColor, ImageDraw, ImageFont, PngImagePlugin

from ._scene import FAINT, HEIGHT, INK, MUTED, WIDTH, Disc, Line, Scene, Words

SMOOTHING = 2  # Pillow draws jagged edges, so frames are drawn this much larger and reduced
ANCHORS = {"start": "ls", "middle": "ms", "end": "rs"}


def gif(scene: Scene) -> bytes:
    """720 by 480 pixels, looping."""
    images = _in_few_colors(scene, zoom=1.5, shades=8)
    return _joined(images, scene, "GIF", optimize=False, disposal=1)


def png(scene: Scene) -> bytes:
    """480 by 320 pixels, looping, and as small as will do, since a notebook stores it."""
    images = _in_few_colors(scene, zoom=1, shades=2)
    return _joined(images, scene, "PNG", blend=PngImagePlugin.Blend.OP_OVER, bits=4)


def mp4(scene: Scene) -> bytes:
    """960 by 640 pixels, in the pixel format that slide programs play."""
    zoom, program = 2, _ffmpeg()
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as log:
        path = Path(folder) / "movie.mp4"
        command = [
            program, "-loglevel", "error", "-f", "rawvideo", "-pix_fmt", "rgb24",
            "-s", f"{zoom * WIDTH}x{zoom * HEIGHT}", "-r", str(scene.fps), "-i", "-",
            "-pix_fmt", "yuv420p", "-movflags", "+faststart", str(path),
        ]  # fmt: skip
        with (
            contextlib.suppress(BrokenPipeError),  # ffmpeg has stopped, and its log says why
            subprocess.Popen(command, stdin=subprocess.PIPE, stderr=log) as ffmpeg,
        ):
            assert ffmpeg.stdin is not None
            for frame in _frames(scene, zoom):
                ffmpeg.stdin.write(frame.tobytes())
        if ffmpeg.wait() or not path.is_file():
            log.seek(0)
            raise RuntimeError(f"{program} made no movie: {log.read().decode(errors='replace')}")
        return path.read_bytes()


def _ffmpeg() -> str:
    try:
        return shutil.which("ffmpeg") or importlib.import_module("imageio_ffmpeg").get_ffmpeg_exe()
    except (ImportError, RuntimeError):
        raise RuntimeError(
            "an MP4 needs ffmpeg: put it on the PATH, or `pip install imageio-ffmpeg`. "
            "A .gif or an .svg needs neither"
        ) from None


def _joined(images: Iterator[Image.Image], scene: Scene, kind: str, **options: Any) -> bytes:
    file, (first, *rest) = io.BytesIO(), images
    options |= {"duration": 1000 // scene.fps, "loop": 0, "transparency": 0}
    first.save(file, kind, save_all=True, append_images=rest, **options)
    return file.getvalue()


def _in_few_colors(scene: Scene, zoom: float, shades: int) -> Iterator[Image.Image]:
    """Frames on one palette. A pixel that has not changed is 0, transparent, and packs well."""
    colors = [255, 255, 255, *ImageColor.getrgb(FAINT)]
    for color in sorted({INK, MUTED, *(shape.color for shape in scene.moving)}):
        ink = 255 - np.array(ImageColor.getrgb(color))
        colors += (255 - np.outer(range(1, shades + 1), ink) // shades).ravel().tolist()
    palette = Image.new("P", (1, 1))
    palette.putpalette(colors)
    before = np.zeros(1, np.uint8)
    for frame in _frames(scene, zoom):
        now = np.asarray(frame.quantize(palette=palette, dither=Image.Dither.NONE)) + 1
        image = Image.fromarray(now * (now != before))
        image.putpalette([255, 0, 255, *colors])
        before = now
        yield image


def _frames(scene: Scene, zoom: float) -> Iterator[Image.Image]:
    scale = zoom * SMOOTHING
    background = Image.new("RGB", (round(scale * WIDTH), round(scale * HEIGHT)), "white")
    for shape in scene.fixed:
        _draw(ImageDraw.Draw(background), shape, 0, scale)
    for frame, clock in enumerate(scene.clock):
        image = background.copy()
        pen = ImageDraw.Draw(image)
        for part in (*scene.moving, clock):
            _draw(pen, part, frame, scale)
        yield image.reduce(SMOOTHING)


def _draw(pen: ImageDraw.ImageDraw, shape: Line | Disc | Words, frame: int, scale: float) -> None:
    if isinstance(shape, Words):
        font, anchor = _font(scale * shape.size), ANCHORS[shape.anchor]
        pen.text((scale * shape.x, scale * shape.y), shape.text, shape.color, font, anchor)
    elif isinstance(shape, Disc):
        x, y, r = scale * shape.x, scale * shape.y[frame], scale * shape.radius
        pen.ellipse((x - r, y - r, x + r, y + r), shape.color)
    else:
        xs, ys = (scale * (a[frame] if a.ndim == 2 else a) for a in (shape.x, shape.y))
        pen.line(list(zip(xs, ys)), shape.color, round(scale * shape.width))


@cache
def _font(size: float) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(Path(matplotlib.get_data_path(), "fonts/ttf/DejaVuSans.ttf"), size)
