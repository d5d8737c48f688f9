"""Finding where a guard first reaches zero, with no chance of stepping over it."""

import math

from .._jit import inlined
from .._validate import Floats

# A search has converged when it is provably within this fraction of a guard's slack of the root.
CONVERGED = 0.25
MAX_TRIES = 12  # a search that takes more is given a nearer goal, and so a tighter bound


@inlined
def squared(x: float) -> float:
    """Python's x**2 can round differently from numba's, and raises where that overflows."""
    return x * x


@inlined
def safe_step(gap: float, rate: float, bend: float) -> float:
    """How long a guard must stay positive if |guard''| <= bend. Repeated, it finds the root."""
    if gap <= 0:
        return 0.0
    root = math.sqrt(rate * rate + 2 * bend * gap)
    # The same number in two forms, each free of cancellation where it is used.
    return (rate + root) / bend if rate > 0 else 2 * gap / (root - rate)


@inlined
def polynomial(series: Floats, order: int, s: float) -> tuple[float, float]:
    """A power series' value and slope at s.

    Horner's rule runs on the even and the odd terms apart, which a processor does side by side.
    """
    square = s * s
    even = 0.0 if order % 2 else series[order]
    odd = even_slope = odd_slope = 0.0
    for half in range((order + 1) // 2 - 1, -1, -1):
        even, even_slope = even * square + series[2 * half], even_slope * square + even
        odd, odd_slope = odd * square + series[2 * half + 1], odd_slope * square + odd
    return even + s * odd, odd + 2 * s * (even_slope + s * odd_slope)


@inlined
def safe_until(guard: Floats, order: int, goal: float, slack: float) -> float:
    """The polynomial's first root if it comes before `goal`; otherwise some s short of any root."""
    s = 0.0
    while True:
        bend = 0.0
        for k in range(order, 1, -1):
            bend = bend * goal + k * (k - 1) * abs(guard[k])
        for _ in range(MAX_TRIES):
            gap, rate = polynomial(guard, order, s)
            step = safe_step(gap, rate, bend)
            if not s + step < goal:
                return goal
            s += step
            if bend * step * step < CONVERGED * slack:
                return s
        goal = s + (goal - s) / 4
