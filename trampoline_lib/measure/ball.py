"""A dropped ball's restitution, from the times of its impacts. The method is our own."""

import math
from bisect import bisect
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .. import _validate as valid
from .._validate import Floats

STEP = 0.0005  # s, the blocks in which sound is heard, and so the precision of a click's time
RISE = 4.0  # a click has this many times the power of anything in the 12 ms before it
SCATTER = 0.015  # of a flight: how far a real ball typically strays from its rhythm
LONGEST = 5.0  # s, a flight 30 m high
MAX_CLICKS = 5000


@dataclass(frozen=True, eq=False)
class RestitutionFit:
    """What `fit_restitution` found. The errors are standard errors, and leave out any drift in R.

    >>> measure.fit_restitution([0, 0.8, 1.2, 1.4, 1.55, 1.575]).numbers
    array([0, 1, 2, 3, 5, 6])
    """

    restitution: float
    """R, the mean of `ratios`, weighted by the time that each covers. It has no unit."""
    restitution_error: float
    """The standard error of R."""
    t_infinity: float
    """When the bouncing ends (s), if R holds after the last impact."""
    t_infinity_error: float
    """Its standard error (s)."""
    times: Floats
    """The impacts (s), without strays, shape (impacts,)."""
    numbers: NDArray[np.int64]
    """Each impact's number, from 0, shape (impacts,). A missed impact's number is skipped."""
    flights: Floats
    """The length (s) of each flight of which both ends were heard, shape (flights,)."""
    ratios: Floats
    """R, from each of those flights to the next, shape (flights − 1,)."""


def impact_times(t: ArrayLike, sound: ArrayLike) -> Floats:
    """The times (s) of a ball's impacts, without echoes and strays. Of several drops, the clearest.

    `t` (s) has the shape (n,), and `sound`, on any scale, (n,) or (n, channels). The result has
    the shape (impacts,).

    >>> t, sound = np.arange(16_000) / 8000, np.zeros(16_000)
    >>> sound[[800, 7200, 9000, 10_400, 12_000, 12_800]] = 1
    >>> measure.impact_times(t, sound).round(2)
    array([0.1, 0.9, 1.3, 1.5, 1.6])
    """
    t, sound = np.asarray(t, float), np.asarray(sound, np.float32)
    if t.ndim != 1 or sound.ndim not in (1, 2) or not 1 < len(t) == len(sound):
        raise ValueError(f"t and sound need a row for each sample, got {t.shape} and {sound.shape}")
    if not (t[1:] > t[:-1]).all():
        raise ValueError("t must increase, but it runs backward, repeats or has a gap")
    rate = (len(t) - 1) / (t[-1] - t[0])
    if not 3999 < rate < 1e6:
        raise ValueError(f"t must be in seconds, at 4 kHz to 1 MHz, but its rate is {rate:.3g} Hz")
    block = round(STEP * rate)
    starts, loudness = _clicks(sound.reshape(len(t), -1), block)
    clicks = t[starts * block + block // 2]
    return clicks[_one_drop(clicks, loudness)[0]]


def fit_restitution(times: ArrayLike) -> RestitutionFit:
    """The restitution and stopping time of a ball, from five or more impact times (s), shape (n,).

    Strays and NaN are left out, and up to three impacts in a row may be missing.

    >>> fit = measure.fit_restitution([0, 0.8, 1.2, 1.4, 1.5])
    >>> round(fit.restitution, 6), round(fit.t_infinity, 6)
    (0.5, 1.6)
    """
    clicks = np.asarray(times, float)
    if clicks.ndim != 1:
        raise ValueError(f"times must be a flat list, got the shape {clicks.shape}")
    clicks = valid.array("times", clicks[~np.isnan(clicks)])
    if (np.diff(clicks) < 0).any():
        raise ValueError("times run backward; give the time of each impact, not the intervals")
    clicks = np.unique(clicks)
    rows, numbers = _one_drop(clicks, np.ones(len(clicks)))
    impacts, whole = clicks[rows], np.diff(numbers) == 1
    flights, bounces = np.diff(impacts)[whole], np.diff(numbers[1:][whole])
    if flights[0] > LONGEST:
        raise ValueError(f"times must be in seconds, not ms or frames: a flight is {flights[0]:g}")
    ratios = (flights[1:] / flights[:-1]) ** (1 / bounces)
    weights = flights[:-1] * bounces / (flights[:-1] @ bounces)
    r = float(weights @ ratios)
    error = float(np.linalg.norm(weights * (ratios - r)) / np.sqrt(1 - weights @ weights))
    if 1 - r <= 3 * error:
        raise ValueError(f"the flights do not clearly shrink: their ratio is {r:.3f} ± {error:.3f}")
    # Carry on from the last gap, since a drift in R would spoil a line drawn from the first.
    left = float((impacts[-1] - impacts[-2]) / (r ** (numbers[-2] - numbers[-1]) - 1))
    doubt = left / r * math.hypot(error / (1 - r), ratios.std(ddof=1) / math.sqrt(1 - r * r))
    end = float(impacts[-1] + left)
    return RestitutionFit(r, error, end, doubt, impacts, numbers, flights, ratios)


def _clicks(sound: NDArray[np.float32], block: int) -> tuple[NDArray[np.int64], Floats]:
    """The blocks at which the power leaps, whatever its pitch, and the log of each one's power."""
    from scipy.ndimage import maximum_filter1d, uniform_filter1d

    power = np.zeros(len(sound) // block)
    for channel in sound[: len(power) * block].T:  # powers add, so channels cannot cancel
        treble = np.where(np.isfinite(channel), channel, 0)
        treble -= uniform_filter1d(treble, 2 * block + 1)  # hum is nearly straight over 1 ms
        power += np.einsum("ij,ij->i", *[treble.reshape(-1, block)] * 2)
    if len(power) < 100 or not power.any():
        raise ValueError("the sound is silent, or lasts less than 0.05 s")
    power += 1e-8 * power.max()  # so that nothing faint stands out from digital silence
    level = np.convolve(power, np.ones(4) / 4)[3:]  # of the next 2 ms
    before = maximum_filter1d(np.pad(level, (8, 0), constant_values=np.median(level)), 20, origin=9)
    leap = level / before[: len(level)]
    peaks = np.flatnonzero((leap > RISE) & (leap == maximum_filter1d(leap, 25)))
    # Compression smears a faint copy ahead of a click, so look 10 ms on for its true edge.
    near = np.clip(peaks[:, None] + np.arange(-6, 20), 0, len(power) - 1)
    edge = np.maximum(0.1 * power[near].max(axis=1), RISE * before[peaks])
    starts, first = np.unique(
        near[np.arange(len(peaks)), (power[near] >= edge[:, None]).argmax(axis=1)], True
    )
    return starts, np.log(level[near[first]].max(axis=1) / level.min())


def _one_drop(clicks: Floats, loudness: Floats) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """The rows and impact numbers of the longest, loudest run of clicks whose gaps shrink."""
    n, times, sizes = len(clicks), clicks.tolist(), loudness.tolist()
    if not 5 <= n <= MAX_CLICKS:
        raise ValueError(f"a fit needs 5 to {MAX_CLICKS} clicks or impacts, but there are {n}")
    seeds = [
        (i, j, k)
        for i in range(n)
        for j in range(i + 1, min(i + 6, n))
        for k in range(j + 1, min(j + 6, n))
        if 0.25 < (times[k] - times[j]) / (times[j] - times[i]) < 1
    ]
    runs, seen = [], set[tuple[int, ...]]()
    for seed in seeds:
        if seed not in seen:
            rows, numbers, evidence = _follow(times, sizes, seed)
            seen.update(zip(rows, rows[1:], rows[2:]))
            # The more starts we try, the more evidence it takes to rule out luck.
            if evidence > math.log(20 * len(seeds)) and _is_ball(clicks, rows, numbers):
                runs.append((evidence * loudness[rows].mean(), rows, numbers))
    if not runs:
        raise ValueError(
            f"among {n} clicks or impacts there is no clear run of five or more whose gaps shrink "
            "steadily, as a bouncing ball's do"
        )
    _, rows, numbers = max(runs)
    # A miss near the start hides the impacts before it, so follow the rhythm backward too.
    mirrored = [-time for time in times[::-1]]
    back, counts, _ = _follow(mirrored, sizes[::-1], tuple(n - 1 - i for i in rows[2::-1]))
    numbers = [2 - count for count in counts[:2:-1]] + numbers
    return np.array([n - 1 - i for i in back[:2:-1]] + rows), np.array(numbers) - numbers[0]


def _is_ball(clicks: Floats, rows: list[int], numbers: list[int]) -> bool:
    """Whether a run's flights shrink, and it is not just every second impact, which gives R²."""
    whole = np.diff(numbers) == 1
    starts, flights = clicks[rows[:-1]][whole], np.diff(clicks[rows])[whole]
    if len(flights) < 4 or flights[-1] > 0.9 * flights[0]:
        return False
    between = starts + flights / (1 + np.sqrt(np.median(flights[1:] / flights[:-1])))
    low, high = np.searchsorted(clicks, [between - SCATTER * flights, between + SCATTER * flights])
    return bool(np.sum(high > low) < max(2, len(flights) / 4))


def _follow(
    times: list[float], sizes: list[float], seed: tuple[int, ...]
) -> tuple[list[int], list[int], float]:
    """Continue three clicks' rhythm: rows, impact numbers, and the log of the odds against luck."""
    rows, numbers, evidence = list(seed), [0, 1, 2], [0.0]
    flight = times[rows[2]] - times[rows[1]]
    ratio = flight / (times[rows[1]] - times[rows[0]])
    while rows[-1] + 1 < len(times) and flight > 20 * STEP:
        now, gap, options = times[rows[-1]], 0.0, []
        for missed in range(4):
            gap += flight * ratio ** (missed + 1)
            after = bisect(times, now + gap, rows[-1] + 2)
            row = min(range(after - 1, len(times))[:2], key=lambda i: abs(times[i] - now - gap))
            off, width = times[row] - now - gap, SCATTER * gap + STEP
            if abs(off) < min(6 * width, 0.3 * flight * ratio ** (missed + 1)):
                # A Cauchy density about the forecast, over that of random clicks as loud as this.
                rivals = sum(size >= sizes[row] for size in sizes[rows[-1] + 1 : row + 1])
                odds = gap / rivals * width / (math.pi * (width**2 + off**2))
                options.append((math.log(odds / 4**missed), missed + 1, row, 1 + off / gap))
        if not options:
            break
        gain, bounces, row, stretch = max(options)
        flight *= ratio**bounces * stretch
        ratio *= stretch ** (1 / min(len(rows) - 1, 6) / bounces)  # R may drift, slowly
        rows.append(row)
        numbers.append(numbers[-1] + bounces)
        evidence.append(evidence[-1] + gain)
    end = 3 + evidence.index(max(evidence))
    return rows[:end], numbers[:end], max(evidence)
