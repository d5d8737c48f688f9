"""One body on a bed, seen by a phone that it carries or by a video camera.

At the depth d the bed pushes with (d/sag)ⁿ (1 − loss × v) times the body's weight. The paper's bed
has n = 1 and no loss. The models below count lengths in sags, g/ω², and times in 1/ω.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import integrate, optimize, signal

from .. import _validate as valid
from .._validate import Floats

G = 9.81
MAX_BOUNCES = 5000
LEAST_PEAK_G = 3  # handling a phone gives up to about 2.5
EXPONENTS = (0.5, 6.0)
# From a bounce's number, its times, the exponent and the bed's parameters: its curve and its peak.
Model = Callable[..., tuple[Floats, float]]


@dataclass(frozen=True, eq=False)
class BedFit:
    """A bed, as one recording shows it. Whatever the recording cannot tell is None.

    Curves are in m/s² for a phone, and in m for a track. "Linear" is the paper's bed, and
    "stiffening" one whose push goes as a power of the depth.

    >>> t = np.arange(0, 4, 0.01)
    >>> bed = tl.Trampoline([50])
    >>> fit = measure.fit_heights(t, tl.simulate(bed, [1], t_end=4).sample(t)[0][:, 0])
    >>> round(fit.exponent, 2), fit.stiffness
    (1.0, None)
    """

    omega: float
    """The bed's angular frequency, √(stiffness/mass) (1/s)."""
    times: Floats
    """The middle of each bounce that was used (s), shape (bounces,)."""
    predicted: Floats
    """`peak_g` (in g) or `rebound` (m), as the linear bed predicts it, shape (bounces,)."""
    predicted_stiffening: Floats
    """The same for the stiffening bed, shape (bounces,)."""
    exponent: float
    """The stiffening bed's power, fitted to the first, third, fifth… bounces. 1 is linear.
    The search ends at 0.5 and 6, so either of those means that no power fits. A track tells it
    only roughly, and hardly at all if its bounces are all alike."""
    held_out: tuple[float, float]
    """The curves' RMS miss on the other bounces (m/s² or m): linear, and stiffening."""
    curves: list[Floats] = field(repr=False)
    """For each bounce, shape (4, samples): t (s), then data, linear and stiffening (m/s² or m)."""
    peak_g: Floats | None = None
    """From a phone: each bounce's greatest force over the weight, shape (bounces,)."""
    rebound: Floats | None = None
    """From a track: the top of the flight after each bounce (m above the bed), shape (bounces,)."""
    loss: float | None = None
    """From a track: the loss (s/m), as in `Trampoline`."""
    stiffness: float | None = None
    """From a track and a mass: the stiffness (N/m)."""


def fit_acceleration(t: ArrayLike, a: ArrayLike) -> BedFit:
    """Fit a bed to a phone on a jumper: `a` (m/s², with gravity) is (n,) or (n, 3), at `t` (s).

    On a linear bed the force exceeds the weight for π/ω, which gives `omega`. The time from bounce
    to bounce then predicts each peak. Bounces under 3 g are left out. Rows with NaN are gaps.

    >>> t = np.arange(0, 6, 0.01)
    >>> bed = tl.Trampoline([50])
    >>> a = bed.forces(tl.simulate(bed, [1], t_end=6).sample(t)[0])[:, 0] / 50
    >>> fit = measure.fit_acceleration(t, a)
    >>> round(fit.omega, 1), fit.peak_g.round(1)
    (10.0, array([5.6, 5.6, 5.6, 5.6, 5.6]))
    """
    t, axes = _samples(t, "a", a, (1, 3))
    size = np.linalg.norm(axes, axis=1)
    if not 0.7 < size.mean() / G < 1.6:
        raise ValueError(
            f"the size of a averages {size.mean():.3g}, where a jumper's is near {G}: "
            "it must be in m/s², not in g, and include gravity"
        )
    edges = np.flatnonzero(np.diff(size > G))[int(size[0] > G) :]
    crossings = t[edges] + np.diff(t)[edges] * (G - size[edges]) / np.diff(size)[edges]
    pushes = [
        (i + 1, j + 1, (start + end) / 2, end - start)
        for i, j, start, end in zip(edges[::2], edges[1::2], crossings[::2], crossings[1::2])
        if j - i >= 5 and size[i + 1 : j + 1].max() > LEAST_PEAK_G * G
        if np.diff(t[i : j + 2]).max() < (end - start) / 3
    ]
    _require_bounces(len(pushes), 3, f"over {LEAST_PEAK_G} g, each with 5 samples or more")
    first, last, middles, widths = map(np.array, zip(*pushes))
    omega = np.pi / np.median(widths)
    if not 2 < omega < 100:
        raise ValueError(
            f"t must be in seconds, but a push lasts {np.pi / omega:.3g}, not about 0.2"
        )
    flew = [
        j > i
        and np.median(size[i:j]) < 0.6 * G
        and size[i:j].max() < 2 * G
        and np.diff(t[i - 1 : j + 1]).max() < np.pi / omega
        for i, j in zip(last, first[1:])
    ]
    gaps = np.r_[np.nan, np.where(flew, np.diff(middles), np.nan), np.nan]
    beside = np.column_stack([gaps[:-1], gaps[1:]])
    used = np.isfinite(beside).any(axis=1)
    _require_bounces(used.sum(), 3, "with free flight between them (a must include gravity)")
    full = abs(axes) == np.maximum(abs(axes).max(axis=0), 1.5 * G)
    if (full[2:] & full[1:-1] & full[:-2]).any():
        raise ValueError(f"a is clipped at {abs(axes).max():.3g} m/s², the sensor's limit")
    middles, periods = middles[used], np.nanmean(beside[used], axis=1)
    reach = np.nanmin(beside[used], axis=1) / 2
    windows = np.searchsorted(t, np.column_stack([middles - reach, middles + reach]))

    def model(k: int, t: Floats, n: float, omega: float) -> tuple[Floats, float]:
        phase, force = _steady_bounce(omega * periods[k], n)
        return G * np.interp(omega * abs(t - middles[k]), phase, force, right=0), force[0]

    data = [(t[i:j], size[i:j]) for i, j in windows]
    omega = np.pi / np.median(widths[used])
    peak_g = np.array([size[i:j].max() / G for i, j in zip(first[used], last[used])])
    return BedFit(float(omega), middles, peak_g=peak_g, **_compare(model, data, [omega]))


def fit_heights(t: ArrayLike, y: ArrayLike, mass: float | None = None) -> BedFit:
    """Fit a bed to a dropped weight's heights `y` (m, upward from any zero) at `t` (s), both (n,).

    Each bounce is predicted from the flight before it, so the drop itself is left out, as are
    bounces under about 3 g. Free fall corrects a scale of length that is up to 15% out. The
    `mass` (kg) gives the stiffness. Rows with NaN are gaps.

    >>> t = np.arange(0, 5, 1 / 60)
    >>> y, _ = tl.simulate(tl.Trampoline([20], loss=0.03), [1], t_end=5).sample(t)
    >>> fit = measure.fit_heights(t, y[:, 0] + 0.8, mass=20)
    >>> round(fit.stiffness, -1), round(fit.loss, 3)
    (5000.0, 0.03)
    """
    mass = None if mass is None else valid.number("mass", mass, above=0)
    t, column = _samples(t, "y", y, (1,))
    y = column[:, 0]
    rows, gravity, apex_t, apex_y = _flights(t, y)
    scale = gravity / G
    periods = np.diff(apex_t)
    falls = np.array([(y[i] + y[j]) / 2 - y[i : j + 1].min() for i, j in pairwise(rows)])
    # A lossless bounce of 3 g has this ratio at 0.31, and one on a hard floor at 0.5.
    ratio = falls / (gravity * (periods / 2) ** 2)
    used = np.flatnonzero((ratio > 0.31) & (ratio < 0.55))
    _require_bounces(len(used), 2, "from one whole flight to the next")
    data = [(t[rows[k] : rows[k + 1]], y[rows[k] : rows[k + 1]]) for k in used]

    def model(
        k: int, t: Floats, n: float, omega: float, loss: float, level: float
    ) -> tuple[Floats, float]:
        sag, top = gravity / omega**2, apex_y[used[k]] - level
        phase = omega * (t - apex_t[used[k]])
        height, rebound = _dropped_bounce(phase, top / sag, loss * G / omega, n)
        return level + sag * height, (level + sag * rebound) / scale

    # Half a period is about a fall to the sag and a quarter of a swing.
    k = used[falls[used].argmax()]
    lag = max(periods[k] / 2 - np.sqrt(2 * falls[k] / gravity), periods[k] / 200)
    omega = (np.pi / 2 - 1) / lag
    level = apex_y[k] - falls[k] + np.sqrt(2 * gravity * falls[k]) / omega
    bed = _least_squares(model, data, range(len(data)), [1, omega, 0.02, level], stiffening=False)
    _, omega, loss, level = bed.tolist()
    if np.pi / omega < 2.5 * np.median(np.diff(t)):
        raise ValueError("a bounce lasts under 3 frames: film faster, or drop a heavier weight")
    found = _compare(model, data, [omega, loss, level])
    miss = np.sqrt(np.mean(np.concatenate([c[1] - c[2] for c in found["curves"]]) ** 2))
    if miss > 0.05 * falls[k] or loss < -0.002:
        raise ValueError(
            f"y is not the track of a dead weight on a bed: the best fit misses by {miss:.2g} m, "
            f"with a loss of {loss:.2g} s/m. A jumper's legs add energy, and so will not do"
        )
    for key in ("predicted", "predicted_stiffening"):
        found[key] -= level / scale
    return BedFit(
        omega,
        (apex_t[used] + apex_t[used + 1]) / 2,
        rebound=(apex_y[used + 1] - level) / scale,
        loss=max(loss, 0.0),
        stiffness=None if mass is None else mass * omega**2,
        **found,
    )


def _flights(t: Floats, y: Floats) -> tuple[Any, float, Floats, Floats]:
    """Each top's row, the gravity that the track shows, and each top's time and height."""
    rows, shape = signal.find_peaks(y, prominence=0.1 * np.ptp(y))
    # In a bounce of over 3 g, the top third of the motion is free flight.
    *_, left, right = signal.peak_widths(y, rows, 1 / 3)
    arcs = [slice(int(i) + 1, int(j) + 1) for i, j in zip(left, right)]
    tall = [k for k in np.argsort(-shape["prominences"]) if len(t[arcs[k]]) >= 5]
    _require_bounces(len(tall) - 1, 2, "between flights of 5 frames or more (y must point up)")
    pulls = {k: -2 * np.polyfit(t[arcs[k]] - t[rows[k]], y[arcs[k]], 2)[0] for k in tall}
    usual = np.median([pulls[k] for k in tall[:3]])
    if not 0.85 < usual / G < 1.15:
        raise ValueError(
            f"at its highest tops y falls with an acceleration of {usual:.3g}, and not {G}: "
            "t must be in seconds, y in metres and upward, and the weight must fly clear of the bed"
        )
    free = sorted(k for k in tall if abs(pulls[k] / usual - 1) < 0.2)
    # A parabola's curvature is known to 1/(duration² √samples).
    weights = [len(t[arcs[k]]) ** 5.0 for k in free]
    gravity = float(np.average([pulls[k] for k in free], weights=weights))
    apexes = []
    for k in free:
        since = t[arcs[k]] - t[rows[k]]
        v, height = np.polyfit(since, y[arcs[k]] + gravity * since**2 / 2, 1)
        apexes.append((t[rows[k]] + v / gravity, height + v**2 / (2 * gravity)))
    apex_t, apex_y = np.transpose(apexes)
    return rows[free], gravity, apex_t, apex_y


def _steady_bounce(period: float, n: float) -> tuple[Floats, Floats]:
    """Time since the lowest point, and the force, in the lossless bounce of this period."""
    s = np.linspace(0, 1, 41)  # with depth = deepest × (1 − s²), dt/ds is finite at the bottom

    def rise(deepest: Floats) -> tuple[Floats, Floats]:
        middle, top = (s[1:] + s[:-1]) / 2, deepest ** (n + 1) / (n + 1) - deepest
        depth = deepest * (1 - middle**2)
        speed = np.sqrt(2 * (top + depth - depth ** (n + 1) / (n + 1)))
        phase = np.cumsum(2 * deepest * middle * s[1] / speed, axis=1)
        return phase, 2 * (phase[:, -1] + np.sqrt(2 * top[:, 0]))

    depths = (n + 1) ** (1 / n) * np.geomspace(1.001, 100 ** (1 / n), 120)
    periods = rise(depths[:, None])[1]
    least = periods.argmin()  # a stiffening bed's period falls a little before it grows
    deepest = np.interp(period, periods[least:], depths[least:])
    return np.r_[0, rise(np.array([[deepest]]))[0][0]], (deepest * (1 - s**2)) ** n


def _dropped_bounce(phase: Floats, top: float, loss: float, n: float) -> tuple[Floats, float]:
    """The heights at these times since a top, and the energy height at the last of them."""

    def motion(state: Floats, _: float) -> tuple[float, float]:
        y, v = state.tolist()
        return v, max(-y, 0) ** n * max(1 - loss * v, 0) - 1

    landing = np.sqrt(2 * max(top, 0))
    later = np.r_[landing, phase[phase > landing]]
    y, v = integrate.odeint(
        motion, [min(top, 0), -landing], later, rtol=1e-10, atol=1e-10, mxstep=20_000
    ).T
    return np.r_[top - phase[phase <= landing] ** 2 / 2, y[1:]], y[-1] + v[-1] ** 2 / 2


def _misses(model: Model, data: list[Any], bounces: range, bed: Any) -> Floats:
    return np.concatenate([model(k, data[k][0], *bed)[0] - data[k][1] for k in bounces])


def _least_squares(
    model: Model, data: list[Any], bounces: range, guess: Any, *, stiffening: bool
) -> Floats:
    """The bed (exponent, ω, and any loss and level) that best fits up to 50 of these bounces."""
    bounces, held = bounces[:: len(bounces) // 50 + 1], [] if stiffening else [1.0]
    free = slice(len(held), len(guess))

    # Beds that fit almost equally well lie on a line in 1/n and ln ω. In n and ω they lie on a
    # curve, along which the search only creeps.
    def bed(x: Floats) -> Floats:
        inverse, log, *rest = np.r_[held, x]
        return np.array([1 / inverse, np.exp(log), *rest])

    def misses(x: Floats) -> Floats:
        return _misses(model, data, bounces, bed(x))

    low, high = [1 / EXPONENTS[1], -2, -0.05, -np.inf], [1 / EXPONENTS[0], 9, 1, np.inf]
    best = optimize.least_squares(
        misses,
        [1 / guess[0], np.log(guess[1]), *guess[2:]][free],
        lambda x: optimize.approx_fprime(x, misses, 1e-6),  # a step well above odeint's error
        bounds=(low[free], high[free]),
        x_scale="jac",
        ftol=1e-7,
        max_nfev=200,
    )
    if not best.success:
        raise ValueError("no bed fits this recording: is each bounce soft, and over 3 frames long?")
    return bed(best.x)


def _compare(model: Model, data: list[Any], bed: list[float]) -> dict[str, Any]:
    """What the linear `bed` predicts, and if a stiffening one does better on unseen bounces."""
    seen, unseen = range(0, len(data), 2), range(1, len(data), 2)
    rival = _least_squares(model, data, seen, [1, *bed], stiffening=False)
    stiff = _least_squares(model, data, seen, rival, stiffening=True)
    both = [(model(k, t, 1, *bed), model(k, t, *stiff)) for k, (t, _) in enumerate(data)]
    misses = (_misses(model, data, unseen, each) for each in (rival, stiff))
    return {
        "predicted": np.array([a[1] for a, _ in both]),
        "predicted_stiffening": np.array([b[1] for _, b in both]),
        "exponent": float(stiff[0]),
        "held_out": tuple(float(np.sqrt(np.mean(miss**2))) for miss in misses),
        "curves": [np.array([*rows, a[0], b[0]]) for rows, (a, b) in zip(data, both)],
    }


def _samples(t: Any, name: str, values: Any, widths: tuple[int, ...]) -> tuple[Floats, Floats]:
    """The complete rows, one for each time, with `values` as columns."""
    t, values = np.asanyarray(t), np.asanyarray(values)
    columns = values[:, None] if values.ndim == 1 else values
    if t.ndim != 1 or columns.shape not in [(len(t), width) for width in widths]:
        raise ValueError(
            f"{name} must have {' or '.join(map(str, widths))} number(s) for each time in t, "
            f"got the shapes {values.shape} and {t.shape}"
        )
    whole = (t == t) & (columns == columns).all(axis=1)  # isnan would choke on text
    t, columns = valid.array("t", t[whole]), valid.array(name, columns[whole])
    if (back := np.diff(t) < 0).any():
        raise ValueError(f"t must increase, but runs backward after {t[back.argmax()]:g}")
    t, rows = np.unique(t, return_index=True)
    if len(t) < 20:
        raise ValueError(f"t and {name} have only {len(t)} complete rows: too few to hold bounces")
    return t, columns[rows]


def _require_bounces(found: int, least: int, kind: str) -> None:
    if not least <= found <= MAX_BOUNCES:
        raise ValueError(
            f"found {max(found, 0)} bounce(s) {kind}, where a fit needs {least} to {MAX_BOUNCES}"
        )
