"""A stick balanced on a fingertip, by a hand that reacts late. SI units; θ is from the vertical.

    θ'' + damping θ' − a sin θ = −p θ(t − delay) − d θ'(t − delay)

The form fits the words of Ermentrout and Milton's "The Dynamics of Toys". The feedback law and
the noise are our reconstruction. Before t = 0, the stick is held still at `theta0`.
"""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from .. import _validate as valid
from .._jit import SLOWDOWN
from .._kernels import stick as compiled
from .._validate import Floats
from . import _delay_roots

__all__ = ["Noise", "Run", "Stick", "fall_times", "rightmost_root", "simulate"]

STEPS_PER_CALL = 2**18 // SLOWDOWN  # a fraction of a second, so that Ctrl-C gets through
MAX_NOISY_STEPS = 1e10  # a few minutes


@dataclass(frozen=True, kw_only=True)
class Stick:
    """Gravity's `a` and the gain `p` are in 1/s², `damping` and `d` in 1/s, and `delay` in s."""

    a: float = 15.0
    damping: float = 0.0
    delay: float = 0.2
    p: float = 17.0
    d: float = 4.5

    def __post_init__(self) -> None:
        valid.field(self, "a", above=0)
        for name in ("damping", "delay"):
            valid.field(self, name, at_least=0)
        for name in ("p", "d"):
            valid.field(self, name)

    @classmethod
    def from_length(cls, length: float, *, gravity: float = 9.81, **others: float) -> Self:
        """A uniform rod on a hand whose acceleration is controlled: a = 3g / (2 length)."""
        gravity = valid.number("gravity", gravity, above=0)
        return cls(a=1.5 * gravity / valid.number("length", length, above=0), **others)

    def _rate(self) -> float:
        return math.sqrt(self.a + abs(self.p)) + self.damping + abs(self.d)

    def _equation(
        self, step: float, theta0: float, fall_angle: float
    ) -> tuple[compiled.Equation, float]:
        """The equation in units of a step, which is shortened to divide the delay exactly."""
        lag = math.ceil(self.delay / step * (1 - 1e-12))
        if lag > 1e8:
            raise ValueError(f"delay = {self.delay:g} spans {lag:.3g} steps; the limit is 1e8")
        h = self.delay / lag if lag else step
        scaled = self.a * h * h, self.damping * h, self.p * h * h, self.d * h
        return compiled.Equation(*scaled, lag, theta0, fall_angle), h


@dataclass(frozen=True, kw_only=True)
class Noise:
    """Adds −`gain` θ(t − delay) dW₁ + `torque` dW₂ to dθ', and may shake the hand vertically.

    Shaking multiplies `a` by 1 + `vibration` cos(2π `frequency` t + a random phase), so
    `vibration` is the hand's peak acceleration over g. The scheme is of first order in `step` (s).
    """

    gain: float = 0.0
    torque: float = 0.0
    vibration: float = 0.0
    frequency: float = 0.0
    step: float = 0.001

    def __post_init__(self) -> None:
        for name in ("gain", "torque", "vibration", "frequency"):
            valid.field(self, name, at_least=0)
        valid.field(self, "step", above=0)
        if self.vibration and not self.frequency:
            raise ValueError(
                f"frequency must be positive for a vibration of {self.vibration}, got 0"
            )


@dataclass(frozen=True, eq=False, repr=False)
class Run:
    """The stick's motion up to `t_end`."""

    t_end: float
    fall_time: float | None
    """When |θ| reached the fall angle, or None if it never did."""
    _step: float
    _path: Floats  # a Taylor series for each step or, with noise, θ at each step's ends

    def __repr__(self) -> str:
        if self.fall_time is None:
            return f"Run(still up after {self.t_end:.6g} s)"
        return f"Run(fell at {self.fall_time:.6g} s)"

    def sample(self, times: ArrayLike) -> Floats:
        """θ at any times within the run. A stick that has fallen stays at the fall angle."""
        times = valid.within("times", times, 0, self.t_end)
        steps = (
            np.minimum(times, math.inf if self.fall_time is None else self.fall_time) / self._step
        )
        noisy = self._path.ndim == 1
        i = np.minimum(steps.astype(int), len(self._path) - 1 - noisy)
        s = steps - i
        if noisy:
            return self._path[i] + s * (self._path[i + 1] - self._path[i])
        theta = np.zeros_like(s)
        for coefficient in self._path.T[::-1]:
            theta = theta * s + coefficient[i]
        return theta


def rightmost_root(toy: Stick) -> complex:
    """The characteristic root with the greatest real part (1/s). The stick is stable if it is < 0.

    Of a complex pair, this is the upper one. Where n roots coincide, rounding the parameters
    moves them by about 1e-16^(1/n).
    """
    valid.instance("toy", toy, Stick)
    return _delay_roots.rightmost(toy.a, toy.damping, toy.p, toy.d, toy.delay)


def simulate(
    toy: Stick,
    theta0: float,
    t_end: float,
    *,
    fall_angle: float = math.pi / 2,
    noise: Noise | None = None,
    seed: int = 0,
) -> Run:
    """Let the stick go at `theta0`, and follow it until `t_end` or until it falls.

    Without `noise` the solution is a Taylor series on every step, good to about 1e-12.
    """
    theta0, t_end, fall_angle = _checked(toy, theta0, t_end, fall_angle)
    rng = np.random.default_rng(valid.seed(seed))
    if abs(theta0) >= fall_angle:
        return Run(t_end, 0.0, 1.0, np.array([[theta0]]))
    if noise is not None:
        return _noisy_run(toy, theta0, t_end, fall_angle, noise, rng, record=True)
    step = 1 / toy._rate()
    while (run := _exact_run(toy, theta0, t_end, fall_angle, step)) is None:
        step = min(step, toy.delay or step) / 2
    return run


def fall_times(
    toy: Stick,
    theta0: float,
    t_end: float,
    n_runs: int,
    *,
    noise: Noise,
    fall_angle: float = math.pi / 2,
    seed: int = 0,
) -> Floats:
    """When each of `n_runs` independent noisy sticks falls; infinity if still up at `t_end`."""
    theta0, t_end, fall_angle = _checked(toy, theta0, t_end, fall_angle)
    times = np.zeros(valid.count("n_runs", n_runs, at_most=1e7))
    seed = valid.seed(seed)
    for i in range(len(times) if abs(theta0) < fall_angle else 0):
        rng = np.random.default_rng([seed, i])
        fell = _noisy_run(toy, theta0, t_end, fall_angle, noise, rng, record=False).fall_time
        times[i] = math.inf if fell is None else fell
    return times


def _checked(
    toy: Stick, theta0: float, t_end: float, fall_angle: float
) -> tuple[float, float, float]:
    valid.instance("toy", toy, Stick)
    return (
        valid.number("theta0", theta0),
        valid.number("t_end", t_end, at_least=0),
        valid.number("fall_angle", fall_angle, above=0, at_most=1e6),
    )


def _exact_run(
    toy: Stick, theta0: float, t_end: float, fall_angle: float, step: float
) -> Run | None:
    """None if the step turns out to be too long."""
    equation, h = toy._equation(step, theta0, fall_angle)
    n = math.floor(t_end / h) + 1
    advice = f"the delay and the speed of the motion limit a step to {h:.3g} s, so shorten t_end"
    valid.fits_in_memory(f"a run to t_end = {t_end:g}", 8.0 * (compiled.ORDER + 1) * n, advice)
    series, work = np.empty((n, compiled.ORDER + 1)), np.empty((2, compiled.ORDER + 1))
    for first in range(0, n, STEPS_PER_CALL):
        outcome, steps = compiled.march(
            equation, series, first, min(first + STEPS_PER_CALL, n), work
        )
        if outcome == compiled.TOO_COARSE:
            return None
        if outcome == compiled.FELL:
            fell = steps * h if steps * h <= t_end else None
            return Run(t_end, fell, h, series[: max(math.ceil(steps), 1)].copy())
    return Run(t_end, None, h, series)


def _noisy_run(
    toy: Stick,
    theta0: float,
    t_end: float,
    fall_angle: float,
    noise: Noise,
    rng: np.random.Generator,
    *,
    record: bool,
) -> Run:
    valid.instance("noise", noise, Noise)
    rate = max(toy._rate(), 2 * math.pi * noise.frequency, math.sqrt(toy.a * noise.vibration))
    equation, h = toy._equation(noise.step, theta0, fall_angle)
    if h * rate > 0.5:
        raise ValueError(
            f"noise.step must be at most {0.5 / rate:.3g} for this stick, got {noise.step}"
        )
    n = math.floor(t_end / h) + 1
    if n > MAX_NOISY_STEPS:
        raise ValueError(
            f"t_end must be at most {MAX_NOISY_STEPS * h:.3g} at this step, got {t_end:g}"
        )
    valid.fits_in_memory(f"a run to t_end = {t_end:g}", 8.0 * n * record, "lengthen noise.step")
    path = np.empty(n + 1 if record else 1)
    past = np.zeros((equation.lag + 1, 2))
    path[0] = past[:, 0] = theta0
    forcing = (
        noise.gain * h**1.5, noise.torque * h**1.5,
        noise.vibration, 2 * math.pi * noise.frequency * h, rng.uniform(0, 2 * math.pi),
    )  # fmt: skip
    done = 0
    while done < n:
        size = min(512 + done // 2, STEPS_PER_CALL, n - done)  # few wasted draws if it soon falls
        values = rng.standard_normal(out=path[done + 1 :][:size] if record else np.empty(size))
        outcome, steps = compiled.march_noisily(equation, forcing, past, done, values)
        if outcome == compiled.FELL:
            fell = steps * h if steps * h <= t_end else None
            return Run(t_end, fell, h, path[: max(math.ceil(steps), 1) + 1].copy())
        done += size
    return Run(t_end, None, h, path)
