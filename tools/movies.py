"""Our versions of the paper's Movies S2 to S4 and the bird or, given `gif`, the README's GIF."""

import os
import shutil
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

import imageio_ffmpeg
import matplotlib.pyplot as plt
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from PIL import Image

import trampoline_lib as tl
from trampoline_lib import report
from trampoline_lib.toys import bird

ROOT = Path(__file__).resolve().parents[1]
FPS = 25
Frames = Iterator[np.ndarray]
Mover = Callable[[int], list[Artist]]  # moves some artists to a frame, and returns them


def stage(title: str) -> tuple[Axes, Axes]:
    fig, ax = report.figure("12", width=8, height=3.6, width_ratios=[1, 1.15], dpi=120)
    fig.suptitle(title)
    return ax["1"], ax["2"]


def film(ax: Axes, n_frames: int, *movers: Mover) -> Frames:
    """Draw what stands still once, and only what moves for each frame."""
    canvas = ax.figure.canvas
    for artist in (artist for move in movers for artist in move(0)):
        artist.set_animated(True)
    canvas.draw()
    background = canvas.copy_from_bbox(ax.figure.bbox)
    for frame in range(n_frames):
        canvas.restore_region(background)
        for artist in (artist for move in movers for artist in move(frame)):
            ax.figure.draw_artist(artist)
        yield np.array(canvas.buffer_rgba())[..., :3]
    plt.close(ax.figure)


def balls(ax: Axes, bed: tl.Trampoline, y: np.ndarray, size: float) -> Mover:
    report.draw_bed(ax, bed, y[0], size=size)
    ax.set(xlabel="x (m)", ylabel="height (m)", ylim=(y.min() - 0.2, y.max() + 0.25))
    string, dots = (
        ax.findobj(lambda a, gid=gid: a.get_gid() == gid)[0] for gid in ("string", "balls")
    )

    def move(frame: int) -> list[Artist]:
        string.set_data(*bed.string(y[frame]))
        dots.set_offsets(np.column_stack([bed.x, y[frame]]))
        return [string, dots]

    return move


def traces(ax: Axes, t: np.ndarray, quantity: str, *curves: tuple[np.ndarray, str, str]) -> Mover:
    lines = [ax.plot(t, values, color=color, label=name)[0] for values, color, name in curves]
    ax.set(xlabel="time (s)", ylabel=quantity, xlim=t[[0, -1]])
    if len(curves) > 1:
        ax.legend(ncols=2, loc="lower right", bbox_to_anchor=(1, 0.98))

    def move(frame: int) -> list[Artist]:
        for line, (values, _, _) in zip(lines, curves):
            line.set_data(t[: frame + 1], values[: frame + 1])
        return lines

    return move


def two_balls(title: str, y0: np.ndarray, v0: np.ndarray, duration: float, speed: float) -> Frames:
    bed, t = tl.Trampoline(), np.arange(0, duration, speed / FPS)
    y, _ = tl.simulate(bed, y0, v0, t_end=duration).sample(t)
    left, right = stage(title)
    heights = traces(right, t, "height (m)", *zip(y.T, report.BALL_COLORS, ["ball 1", "ball 2"]))
    mover = balls(left, bed, y, 16)
    right.set_ylim(left.get_ylim())
    return film(left, len(t), mover, heights)


def transfer() -> Frames:
    bed, lags = tl.Trampoline(), np.linspace(0.5, 0.7, 20_001)
    y, v = tl.landing_state(bed, lags[tl.energy_transfer(bed, lags)[:, 1].argmax()])
    earlier = tl.simulate(bed, y, -v, t_end=0.7)  # the motion is reversible
    title = "Simulated, 3 times slower: the later ball takes all the energy"
    return two_balls(title, earlier.y[-1], -earlier.v[-1], 1.9, 1 / 3)


def long_run() -> Frames:
    return two_balls(
        "Simulated: two balls from 1 m and 0.9 m", np.array([1, 0.9]), np.zeros(2), 30, 1
    )


def many_balls() -> Frames:
    bed, t = tl.Trampoline([5.6] * 25), np.arange(0, 10, 0.5 / FPS)
    y, v = tl.simulate(
        bed, 1 + 1e-3 * np.random.default_rng(0).uniform(-1, 1, 25), t_end=10
    ).sample(t)
    left, right = stage("Simulated, 2 times slower: 25 balls, with no loss of energy")
    kinetic = 70 * (v**2).mean(axis=1), "0.7", "all"
    common = 70 * v.mean(axis=1) ** 2, report.GREEN, "common motion"
    return film(
        left,
        len(t),
        balls(left, bed, y, 6),
        traces(right, t, "kinetic energy (J)", kinetic, common),
    )


def drinking_bird() -> Frames:
    toy, t = bird.Bird(), np.arange(0, 40, 2 / FPS)
    tilt, _, head_mass = bird.simulate(toy, 40).sample(t)
    left, right = stage("Simulated, 2 times faster: our reconstruction of the drinking bird")
    left.set(xlim=(-0.1, 0.11), ylim=(-0.075, 0.095), aspect="equal")
    left.axis("off")
    left.fill([0, -0.012, 0.012], [0, -0.07, -0.07], color="0.85")
    left.fill([0.058, 0.058, 0.092, 0.092], [-0.07, -0.008, -0.008, -0.07], color="#BBDDEE")
    (body,), (beak,) = (
        left.plot([], [], linewidth=4),
        left.plot([], [], color=report.ORANGE, linewidth=5),
    )
    bulbs = left.scatter([0, 0], [0, 0], color=report.GREEN)

    def move(frame: int) -> list[Artist]:
        angles = tilt[frame] + np.array([0, toy.offset, 1.6])
        base, head, bill = (
            np.array([np.sin(angles), np.cos(angles)]) * [-toy.base_arm, toy.head_arm, 0.028]
        ).T
        body.set_data(*np.transpose([base, (0, 0), head]))
        beak.set_data(*np.transpose([head, head + bill]))
        bulbs.set_offsets([base, head])
        bulbs.set_sizes(9e4 * np.array([toy.total_mass - head_mass[frame], head_mass[frame]]))
        return [body, beak, bulbs]

    return film(left, len(t), move, traces(right, t, "tilt (rad)", (tilt, "k", "tilt")))


def write_mp4(path: Path, frames: Frames) -> None:
    """Write a movie, and its last frame as a poster."""
    first, partial = next(frames), path.with_suffix(".partial.mp4")
    writer = imageio_ffmpeg.write_frames(str(partial), first.shape[1::-1], fps=FPS, quality=7)
    writer.send(None)
    writer.send(first.tobytes())
    for frame in frames:
        writer.send(frame.tobytes())
    writer.close()
    partial.replace(path)
    Image.fromarray(frame).save(path.with_suffix(".png"))


def write_gif(path: Path, frames: Frames) -> None:
    images = [
        Image.fromarray(frame).resize((720, 324), Image.Resampling.LANCZOS) for frame in frames
    ][::2]
    palette = images[-1].quantize(48, Image.Quantize.MAXCOVERAGE)
    first, *rest = (image.quantize(palette=palette, dither=Image.Dither.NONE) for image in images)
    durations, partial = [2000 // FPS] * len(rest) + [1500], path.with_suffix(".partial.gif")
    first.save(partial, save_all=True, append_images=rest, duration=durations, loop=0)
    partial.replace(path)


if __name__ == "__main__":
    plt.switch_backend("agg")
    if installed := shutil.which("ffmpeg"):
        os.environ.setdefault("IMAGEIO_FFMPEG_EXE", installed)
    folder = ROOT / "build" / "movies"
    folder.mkdir(parents=True, exist_ok=True)
    if sys.argv[1:] == ["gif"]:
        write_gif(ROOT / "docs" / "transfer.gif", transfer())
        print("docs/transfer.gif")
    else:
        for scene in (transfer, long_run, many_balls, drinking_bird):
            write_mp4(folder / f"{scene.__name__}.mp4", scene())
            print(f"build/movies/{scene.__name__}.mp4")
