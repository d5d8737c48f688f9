"""Balls on a trampoline, solved exactly (Srinivasan, Wang & Sheets, 2013). SI units, y up."""

from .equilibrium import Game, PureStrategy, solve_game
from .game import payoff_matrix
from .mat import equivalent_string
from .model import Trampoline
from .motion import Run, StopNeverCame, simulate
from .orbits import Orbit, periodic_orbit
from .stability import floquet_multipliers, lyapunov_spectrum, monodromy, tangent_maps
from .transfer import energy_transfer, landing_state

__all__ = [
    "Game",
    "Orbit",
    "PureStrategy",
    "Run",
    "StopNeverCame",
    "Trampoline",
    "energy_transfer",
    "equivalent_string",
    "floquet_multipliers",
    "landing_state",
    "lyapunov_spectrum",
    "monodromy",
    "payoff_matrix",
    "periodic_orbit",
    "simulate",
    "solve_game",
    "tangent_maps",
]
