"""The equilibrium of any zero-sum matrix game."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from . import _interior
from . import _validate as valid
from ._validate import Floats

__all__ = ["Game", "PureStrategy", "solve_game"]

LP_TOLERANCE = 1e-10  # the tightest that HiGHS accepts
LP_RANGE = 1e9  # the largest entry that it is given, for a game whose stakes are 1
MAX_GAP = 1e-8  # of the payoffs' range; a solution with a larger gap is not returned
EXACT = 1e-13  # of the stakes; with a smaller gap, the search ends
MAX_STRATEGIES = 2000  # this size can take a minute or two
LARGE = 100_000  # entries; beyond this the simplex method can take minutes, deaf to Ctrl-C


@dataclass(frozen=True)
class PureStrategy:
    """One player's safest single choice, with the other's best reply and the resulting payoff.

    >>> tl.solve_game([[3, -1], [-2, 1]]).maximin
    PureStrategy(row=0, column=1, value=-1.0)
    """

    row: int
    """Player 1's choice, counted from 0."""
    column: int
    """Player 2's choice, counted from 0."""
    value: float
    """Player 1's payoff there, in the matrix's units."""


@dataclass(frozen=True, eq=False, repr=False)
class Game:
    """The solution of a zero-sum game, from `solve_game`. Player 1 picks the row and maximises.

    >>> game = tl.solve_game([[3, -1], [-2, 1]])
    >>> game.maximin.value, round(game.value, 4), game.minimax.value
    (-1.0, 0.1429, 1.0)
    """

    value: float
    """Player 1's expected payoff at the equilibrium, in the matrix's units."""
    p1: Floats
    """Player 1's probability for each row, shape (rows,)."""
    p2: Floats
    """Player 2's probability for each column, shape (columns,)."""
    gap: float
    """A bound on what either player could still gain by changing strategy, in the same units."""
    maximin: PureStrategy
    """The outcome if player 1 must choose first."""
    minimax: PureStrategy
    """The outcome if player 2 must choose first."""

    def __repr__(self) -> str:
        return (
            f"Game(value {self.value:.6g}, playing {np.count_nonzero(self.p1)} of {len(self.p1)} "
            f"rows and {np.count_nonzero(self.p2)} of {len(self.p2)} columns, gap {self.gap:.0e})"
        )


def solve_game(payoff: ArrayLike) -> Game:
    """Solve any zero-sum matrix game, in pure strategies and in mixed ones.

    `payoff`, of shape (rows, columns) and in any unit, is what player 2 pays to player 1.
    Where there are several equilibria, this is one of them.

    >>> game = tl.solve_game([[0, -1, 2], [1, 0, -3], [-2, 3, 0]])
    >>> game.p1.round(3)
    array([0.5  , 0.333, 0.167])
    """
    matrix = valid.array("payoff", payoff, largest=1e290)
    if matrix.ndim != 2 or not matrix.size or min(matrix.shape) > MAX_STRATEGIES:
        raise ValueError(
            f"payoff must be a matrix whose shorter side is 1 to {MAX_STRATEGIES} long, "
            f"got shape {matrix.shape}"
        )
    row, column = int(matrix.min(axis=1).argmax()), int(matrix.max(axis=0).argmin())
    maximin = PureStrategy(row, int(matrix[row].argmin()), float(matrix[row].min()))
    minimax = PureStrategy(int(matrix[:, column].argmax()), column, float(matrix[:, column].max()))
    if maximin.value == minimax.value:
        p1, p2 = np.zeros(matrix.shape[0]), np.zeros(matrix.shape[1])
        p1[row] = p2[column] = 1
        return Game(maximin.value, p1, p2, 0.0, maximin, minimax)

    # The solver's tolerances are absolute. The value lies between the two pure ones, so their
    # difference is the scale that matters, but the largest entry must stay within reach too.
    centred = matrix - (maximin.value + minimax.value) / 2
    reach = np.abs(centred).max()
    spread = minimax.value - maximin.value

    def solve(scale: float) -> tuple[float, Floats, Floats]:
        p1, p2 = _mixed_strategies(np.clip(centred, -LP_RANGE * scale, LP_RANGE * scale) / scale)
        return max(float((centred @ p2).max() - (p1 @ centred).min()), 0.0), p1, p2

    gap, p1, p2 = solve(max(spread, reach / LP_RANGE))
    if gap > MAX_GAP * spread and reach > LP_RANGE * spread:  # huge entries hid the ones in play
        gap, p1, p2 = min((gap, p1, p2), solve(spread), key=lambda solution: solution[0])
    if not gap <= MAX_GAP * reach:
        raise RuntimeError(f"the linear program missed the equilibrium of payoff by {gap:.3g}")
    return Game(float(p1 @ matrix @ p2), p1, p2, gap, maximin, minimax)


def _mixed_strategies(matrix: Floats) -> tuple[Floats, Floats]:
    """The best that the quicker method finds or, if that falls short, the best of both."""
    p1, p2 = (np.full(n, 1 / n) for n in matrix.shape)
    least = np.inf
    methods = [_simplex, _interior.approaches]
    for method in reversed(methods) if matrix.size > LARGE else methods:
        for guess in method(matrix):
            p, q = (np.maximum(weights, 0) for weights in guess)
            if not (0 < p.sum() < np.inf and 0 < q.sum() < np.inf):
                continue
            p, q = p / p.sum(), q / q.sum()
            gap = (matrix @ q).max() - (p @ matrix).min()
            if gap < least:
                least, p1, p2 = gap, p, q
            if least <= EXACT:
                break
        if least <= MAX_GAP:
            break
    return p1, p2


def _simplex(matrix: Floats) -> Iterator[tuple[Floats, Floats]]:
    """The paper's Eqs 11–14: maximise u, with p·column ≥ u for all columns. Its dual gives p2.

    It yields nothing where HiGHS gives up, as it can on a matrix that is nearly of low rank.
    """
    try:
        from scipy.optimize import linprog  # slow to import, and most callers never need it
    except ImportError:  # as in a browser
        return

    rows, columns = matrix.shape
    result = linprog(
        np.append(np.zeros(rows), -1),
        A_ub=np.column_stack([-matrix.T, np.ones(columns)]),
        b_ub=np.zeros(columns),
        A_eq=[np.append(np.ones(rows), 0)],
        b_eq=[1],
        bounds=[(0, None)] * rows + [(None, None)],  # the value may be negative
        method="highs",
        options={
            "presolve": False,
            "primal_feasibility_tolerance": LP_TOLERANCE,
            "dual_feasibility_tolerance": LP_TOLERANCE,
        },
    )
    if result.success:
        yield result.x[:-1], -result.ineqlin.marginals
