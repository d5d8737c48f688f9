"""The bounce as a zero-sum game, in which each player picks a leg length while in the air."""

import numpy as np
from numpy.typing import ArrayLike

from . import _validate as valid
from ._solver import solver_for
from ._validate import Floats
from .equilibrium import Game, PureStrategy, solve_game
from .model import Trampoline, require_lossless, require_pair

__all__ = ["Game", "PureStrategy", "payoff_matrix", "solve_game"]


def payoff_matrix(
    bed: Trampoline,
    legs1: ArrayLike,
    legs2: ArrayLike | None = None,
    *,
    heights: ArrayLike = (2, 2),
    velocities: ArrayLike = (0, 0),
    max_steps: int | None = None,
) -> Floats:
    """Player 1's gain ΔE₁/E₁(0) in one bounce: a row for each of `legs1`, a column for `legs2`.

    The players start at `heights` (m) with upward `velocities` (m/s). A rigid leg (m) lowers the
    point that meets the string. `legs2` defaults to `legs1`; `max_steps` is as in `simulate`.

    >>> tl.payoff_matrix(tl.Trampoline(), [0, 0.2]).round(3) + 0
    array([[ 0.   ,  0.156],
           [-0.156,  0.   ]])
    """
    require_pair(bed, "the game")
    require_lossless(bed, "payoff_matrix", "that game is not zero-sum. See jumpers.war")
    heights = valid.vector("heights", heights, 2, above=0)
    velocities = valid.vector("velocities", velocities, 2)
    solver, before = solver_for(bed), bed.energy_height(heights, velocities)[0]
    solver.require_resolvable("heights and velocities", heights, velocities)
    solver.require_measurable("player 1's heights and velocities", before)
    first = _legs("legs1", legs1, 1, heights[0])
    if legs2 is None:
        second = _legs("legs1, which legs2 defaults to,", legs1, 2, heights[1])
    else:
        second = _legs("legs2", legs2, 2, heights[1])
    shape = (len(first), len(second))
    valid.fits_in_memory(f"a {shape[0]} × {shape[1]} game", 128 * shape[0] * shape[1])

    legs = np.stack(np.meshgrid(first, second, indexing="ij"), axis=-1).reshape(-1, 2)
    start = heights - legs, np.broadcast_to(velocities, legs.shape)
    ends = solver.at_flight(*start, max_steps, lambda i: f"legs {legs[i]} m")
    after = bed.energy_height(*ends)
    return (after[:, 0].reshape(shape) + first[:, None]) / before - 1


def _legs(name: str, legs: ArrayLike, player: int, drop: float) -> Floats:
    lengths = valid.vector(name, legs, at_least=0)
    if lengths.max() > drop:
        raise ValueError(
            f"{name} must be no longer than the drop of player {player} in heights, {drop:g} m, "
            f"got {lengths.max():g}"
        )
    return lengths
