"""`report.animate`, read back from the files and outputs that it makes."""

import base64
import io
import re
import sys
import weakref
from functools import cache, partial
from xml.etree import ElementTree

import numpy as np
import pytest
from IPython.core.formatters import DisplayFormatter
from PIL import Image, ImageColor

import trampoline_lib as tl
from trampoline_lib import report
from trampoline_lib.report import _movie
from trampoline_lib.toys import stick


# Runs are made inside the tests: on import, every worker would compile the solver at once.
@cache
def pair():
    return tl.simulate(tl.Trampoline((70, 25)), [1, 2.8], t_end=3600)


def crowd(n, t_end, error=0.0):
    y0 = 1 + 1e-3 * np.random.default_rng(0).uniform(-1, 1, n)
    return tl.simulate(tl.Trampoline([140 / n] * n), y0 + error * np.sin(range(n)), t_end=t_end)


def output(animation):
    """What a notebook would store."""
    return DisplayFormatter().format(animation)[0]


def picture(animation):
    source = re.search('src="data:image/svg.xml;base64,([^"]*)"', output(animation)["text/html"])
    return ElementTree.fromstring(base64.b64decode(source[1]))


def words(svg):
    return [text.text for text in svg.findall(".//{*}text")]


def key_frames(svg, tag):
    """For each moving shape of that kind, its numbers in each frame."""
    motions = (motion.get("values") for motion in svg.findall(f".//{{*}}{tag}/{{*}}animate"))
    return [
        np.array([re.findall(r"-?\d+", frame) for frame in values.split(";")], int)
        for values in motions
    ]


def feet(svg):
    radii = [int(ball.get("r")) for ball in svg.findall(".//{*}circle[@r]")]
    return np.hstack([y + r for y, r in zip(key_frames(svg, "circle"), radii)])


def metres(svg, rows):
    """Read heights from the picture's own scale."""
    labels = [text for text in words(svg) if re.fullmatch(r"−?[\d.]+", text or "")]
    grid = [p for p in svg.findall("{*}path[@stroke='#DDDDDD']") if p.get("stroke-width") == "3"]
    lines = [int(line.get("d").split()[1]) for line in grid]
    return np.polyval(np.polyfit(lines, [float(x.replace("−", "-")) for x in labels], 1), rows)


def test_balls_and_bars_are_at_their_heights_on_the_scale():
    svg = picture(report.animate(pair(), start=1, end=3, slow=1))
    assert svg.find(".//{*}animate").get("dur") == "3s"  # with a second of pauses
    y, v = pair().sample(np.pad(np.linspace(1, 3, 101), (15, 35), "edge"))
    assert metres(svg, feet(svg)) == pytest.approx(y, abs=0.015)
    tops = np.transpose([bar[:, 1] + bar[:, 3] for bar in key_frames(svg, "path")[1:3]])
    assert metres(svg, tops) == pytest.approx(y + v**2 / (2 * 9.81), abs=0.015)
    clock = svg.find(".//{*}g[@clip-path]//{*}text")
    assert list(clock.itertext()) == [f"{k / 10:.1f} s" for k in range(10, 31)]


@pytest.mark.parametrize(
    "run", [pair, partial(crowd, 1, 2), partial(crowd, 25, 2), partial(crowd, 200, 0.47)]
)
def test_no_ball_passes_through_the_string(run):
    svg = picture(report.animate(run()))
    string = key_frames(svg, "path")[0][:, 1::2].cumsum(axis=1)
    gaps = string[:, 1:-1] - feet(svg)
    assert abs(gaps.min()) <= 1  # a third of a pixel
    assert string.max() > string[0, 0] + 5
    assert not svg.findall(".//{*}animate[@keyTimes]")  # so the same holds between the frames


def test_colour_names_the_ball_and_size_shows_its_mass():
    heavy, light = picture(report.animate(pair())).findall(".//{*}circle")[:2]
    assert (heavy.get("fill"), light.get("fill")) == report.BALL_COLORS
    assert int(light.get("r")) / int(heavy.get("r")) == pytest.approx(np.cbrt(25 / 70), abs=0.02)


@pytest.mark.parametrize(
    ("run", "options", "said"),
    [
        (pair, {}, "Simulated, 0 to 10 s of a longer run"),
        (pair, {"start": 2, "slow": 20}, "Simulated, 2 to 3.5 s of a longer run, 20× slower"),
        (pair, {"end": 4, "slow": 0.5}, "Simulated, 0 to 4 s of a longer run, 2× faster"),
        (partial(crowd, 1, 2), {}, "Simulated, 0 to 2 s, 2× slower"),
        (partial(crowd, 2, 0), {}, "Simulated, one instant"),
        (partial(crowd, 25, 10), {}, "Simulated, 0 to 3 s of a longer run, 2× slower"),
        (partial(crowd, 1000, 0.1), {}, "50 of 1000 balls are drawn"),
    ],
)
def test_the_picture_is_small_and_says_what_it_shows(run, options, said):
    animation = report.animate(run(), **options)
    assert said in words(picture(animation))
    assert len(output(animation)["text/html"]) < (200_000 if options else 90_000)


@pytest.mark.parametrize(("n", "end"), [(2, 10), (25, 2)])
def test_round_off_changes_nothing_that_nbval_compares(n, end):
    runs = crowd(n, end), crowd(n, end, error=1e-15)
    assert not np.array_equal(runs[0].y[-1], runs[1].y[-1])
    ours, theirs = (output(report.animate(run, start=end - 1)) for run in runs)
    assert ours.keys() == theirs.keys() == {"text/plain", "text/html", "image/png"}
    assert all(ours[kind] == theirs[kind] for kind in ours.keys() - {"image/png"})


def red_row(image, frame):
    image.seek(frame)
    red = (np.array(image.convert("RGB")) == ImageColor.getrgb(report.BALL_COLORS[0])).all(axis=2)
    rows = np.nonzero(red[:, : image.width // 2])[0]
    assert np.ptp(rows) < 0.09 * image.height, "the ball has left a trail"
    return rows.mean()


def test_a_gif_follows_the_ball_and_the_still_is_its_first_frame(tmp_path):
    animation = report.animate(pair(), start=100, end=101, slow=1)
    animation.save(tmp_path / "new" / "slide.GIF")
    y = pair().sample(np.linspace(100, 101, 26))[0][:, 0]
    with Image.open(tmp_path / "new" / "slide.GIF") as image:
        rows = [red_row(image, k) for k in range(image.n_frames)]
        assert (image.info["duration"], image.info["loop"]) == (40, 0)
    assert len(rows) == 8 + 26 + 18
    assert np.corrcoef(rows[8:-18], y)[0, 1] < -0.999
    still = Image.open(io.BytesIO(base64.b64decode(output(animation)["image/png"])))
    assert 1.5 * red_row(still, 0) == pytest.approx(rows[0], abs=1.5)


def test_a_gif_holds_few_frames_at_once(tmp_path, monkeypatch):
    frames, most, changes = weakref.WeakValueDictionary(), 0, _movie._changes

    def watched(*arguments, **options):
        nonlocal most
        for frame in changes(*arguments, **options):
            frames[id(frame)] = frame
            most = max(most, len(frames))
            yield frame

    monkeypatch.setattr(_movie, "_changes", watched)
    report.animate(pair(), end=0.1, slow=1).save(tmp_path / "a.gif")
    assert 0 < most <= 2


def test_a_title_that_the_font_lacks_is_warned_of(tmp_path):
    with pytest.warns(UserWarning, match="font lacks '跳'"):
        report.animate(pair(), end=0, title="Zoë 跳").save(tmp_path / "a.gif")


@pytest.mark.parametrize("name", ["still.gif", "still.svg"])
def test_a_run_of_no_length_is_saved_as_a_still(tmp_path, name):
    report.animate(tl.simulate(tl.Trampoline(), [0, 0], t_end=0)).save(tmp_path / name)
    content = (tmp_path / name).read_bytes()
    assert content.startswith((b"GIF89a", b"<svg")) and b"<animate" not in content


def test_an_mp4_has_every_frame(tmp_path):
    ffmpeg = pytest.importorskip("imageio_ffmpeg")
    report.animate(pair(), end=0.2, slow=1).save(tmp_path / "-a b;c.mp4")
    assert ffmpeg.count_frames_and_secs(tmp_path / "-a b;c.mp4")[0] == 8 + 6 + 18


def test_a_failed_mp4_names_its_cause_and_keeps_the_old_file(tmp_path, monkeypatch):
    path, animation = tmp_path / "slide.mp4", report.animate(pair(), end=1)
    path.write_text("old")
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setitem(sys.modules, "imageio_ffmpeg", None)
    with pytest.raises(RuntimeError, match="needs ffmpeg.*imageio-ffmpeg"):
        animation.save(path)
    if sys.platform != "win32":
        (tmp_path / "ffmpeg").write_text("#!/bin/sh\necho no encoder >&2\nexit 1\n")
        (tmp_path / "ffmpeg").chmod(0o755)
        with pytest.raises(RuntimeError, match="no encoder"):
            animation.save(path)
    assert path.read_text() == "old"


def test_a_title_stays_text():
    title = """<b a="1">Zoë's</b> & 100%25 #1 ]]>"""
    animation = report.animate(pair(), end=1, title=title)
    assert title in words(picture(animation))
    image = ElementTree.fromstring(output(animation)["text/html"] + "</img>")
    assert image.get("alt").startswith(f"{title}: Animation of 2 balls")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"start": -1}, "start must be at least 0"),
        ({"start": 2, "end": 1}, "end must be at least 2"),
        ({"end": 4000}, "end must be at most 3600"),
        ({"end": 3600}, "limit of 60 s"),
        ({"slow": 0}, "slow must be positive"),
        ({"slow": "2"}, "slow must hold real numbers"),
        ({"title": "a\0"}, "title must be one line"),
        ({"title": 3}, "title must be a str"),
    ],
)
def test_bad_input_is_refused_by_name(options, cause):
    with pytest.raises((ValueError, TypeError), match=cause):
        report.animate(pair(), **options)


@pytest.mark.parametrize(
    ("run", "cause"),
    [
        (lambda: tl.simulate(pair().bed, [1, 2], t_end=1, record=False), "record=False"),
        (lambda: pair().bed, "run must be a Run"),
        (lambda: stick.simulate(stick.Stick(), 0.1, 1), "no toy is animated"),
    ],
)
def test_what_is_not_a_recorded_run_is_refused(run, cause):
    with pytest.raises((ValueError, TypeError), match=cause):
        report.animate(run())


def test_another_suffix_is_refused_by_name(tmp_path):
    with pytest.raises(ValueError, match=r"\.gif, \.mp4 or \.svg, got 'x\.avi'"):
        report.animate(pair()).save(tmp_path / "x.avi")
    assert not list(tmp_path.iterdir())
