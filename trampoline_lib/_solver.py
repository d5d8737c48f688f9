"""The only caller of the trampoline's kernels. It owns the compiled bed, and the budgets.

A kernel does bounded work in each call, so that Ctrl-C gets through. The loops are here.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from . import _validate as valid
from ._cores import on_every_core
from ._jit import SLOWDOWN
from ._kernels import guards, hull, legs, march, pair, replay
from ._kernels.layout import LOST, MAX_ORDER, Bed, Rows, State, new_rows, new_state
from ._kernels.legs import Timing
from ._log import Log
from ._validate import Bools, Floats

STOPS = {march.TIME_UP: "t_end", march.EVENTS_DONE: "max_events", march.FLIGHT: "until_flight"}
LONGEST_RUN = 1e14  # in units of the bounce's time scale; later, the clock cannot resolve a bounce
HIGHEST_DROP = 1e16  # in units of the string's sag; higher, round-off in a flight spoils a landing
LOWEST_DROP = 1e-9  # likewise; lower, round-off in the bounce is a visible share of the energy
CHUNK = 2048  # starts per task: about a millisecond, which is long enough to repay a thread
UNKNOWN = np.empty(0, bool)  # contacts that the kernel is to work out


class StopNeverCame(RuntimeError):
    """A run without `t_end` used up its `max_steps` before its stop came.

    >>> try:
    ...     tl.simulate(tl.Trampoline([70]), [-0.1], until_flight=True, max_steps=1000)
    ... except tl.StopNeverCame:
    ...     print("too little energy to leave the string")
    too little energy to leave the string
    """


class Stops(NamedTuple):
    """The arguments of `simulate` that end a run."""

    t_end: float | None = None
    max_events: int | None = None
    until_flight: bool = False
    max_steps: int | None = None


class Stance(NamedTuple):
    """A moment of jumpers with legs, from which any number of futures may be followed."""

    clock: Floats
    y: Floats  # of the feet
    v: Floats
    contact: Bools
    legs: Any

    @property
    def energy_lost(self) -> float:
        return float(self.clock[LOST])

    def tucked(self, jumper: int, stroke: float) -> "Stance":
        y, own = self.y.copy(), self.legs.copy()
        if stroke > 0:
            y[jumper] += stroke
            own["tuck"][jumper], own["stage"][jumper] = stroke, legs.TUCKED
        return Stance(self.clock, y, self.v, self.contact, own)


LegRows = tuple[Floats, Floats, Floats, Bools, Floats]  # the feet's rows, and notes on the legs


@lru_cache(maxsize=32)
def solver_for(bed: Any) -> "Solver":
    """The solver of a `Trampoline`."""
    return Solver(bed.masses, bed.x, bed.length, bed.tension, bed.gravity, bed.loss)


class Solver:
    """One bed's motion. Each call has a state to itself, so threads may share a solver."""

    def __init__(
        self,
        masses: Sequence[float],
        x: Floats,
        length: float,
        tension: float,
        gravity: float,
        loss: float,
    ) -> None:
        self.n = len(masses)
        self.x = np.concatenate([[0.0], x, [length]])  # with the ends
        self.tau = math.sqrt(sum(masses) * length / (4 * tension))  # a typical 1/ω
        self.sag = gravity * self.tau**2
        per_mass = 1 / np.array([math.inf, *masses, math.inf])
        modes = (
            pair.normal_modes(self.x, per_mass, tension)
            if self.n == 2 and not loss
            else np.empty((0, 4))
        )
        self.bed = Bed(self.x, per_mass, tension, gravity, loss or None, self.tau, modes)
        self.spare_states: list[State] = []  # making one costs more than a short run
        self.no_rows = new_rows(0, self.n)
        self.cost = SLOWDOWN * (4 if loss else 1)  # of a step, beside a compiled and lossless one
        self.steps_per_call = max(500_000 // (self.n * self.cost), 1)  # a few tenths of a second

    def budget(self, max_steps: int | None) -> int:
        """How long to wait for a stop. A step costs more with more balls, so the default falls."""
        if max_steps is None:
            return max(4_000_000 // self.n, 20_000) // self.cost
        return valid.count("max_steps", max_steps, at_least=1)

    def require_resolvable(self, names: str, y: Floats, v: Floats) -> None:
        """Refuse motion so large that double precision cannot resolve the string's deflection."""
        sag, g = self.sag, self.bed.gravity
        drop = max(
            (height if height > 0 else height * height / (2 * sag)) + speed * speed / (2 * g)
            for height, speed in zip(y.tolist(), v.tolist())
        )
        if drop > HIGHEST_DROP * sag:
            raise ValueError(
                f"{names} amount to a drop of {drop:.3g} m, but this bed sags only {sag:.3g} m; "
                f"the drop may be at most {HIGHEST_DROP:g} times the sag"
            )

    def require_measurable(self, names: str, drop: float) -> None:
        """Refuse an energy so small that a gain relative to it would be round-off."""
        if drop < LOWEST_DROP * self.sag:
            raise ValueError(
                f"{names} amount to a drop of {drop:.3g} m, but this bed sags {self.sag:.3g} m; "
                f"the drop must be at least {LOWEST_DROP:g} times the sag"
            )

    def drape(self, y: Floats) -> tuple[Floats, Bools]:
        """The string's height at its ends and under every ball, and which of those are corners."""
        size = len(self.x)
        heights = np.zeros((*y.shape[:-1], size))
        heights[..., 1:-1] = y
        corners = np.empty(heights.shape, bool)
        rows, marks = heights.reshape(-1, size), corners.reshape(-1, size)
        for first in range(0, len(rows), self.steps_per_call):
            part = slice(first, first + self.steps_per_call)
            hull.drape(self.x, rows[part], marks[part], np.zeros(size, np.uint32))
        return heights, corners

    def run(
        self, y0: Floats, v0: Floats, contact0: Bools | None, stops: Stops, record: bool
    ) -> tuple[Rows, int, str, float]:
        """A run's rows, its number of events, the stop that ended it, and the energy lost."""
        if (
            record
            and stops.max_events is not None
            and stops.t_end is None
            and not stops.until_flight
        ):
            log = Log(self.n, stops.max_events + 1, f"max_events = {stops.max_events}")
        else:
            log = Log(self.n, 256 if record else 2)
        state = self._state()
        march.start(self.bed, state, y0, v0, UNKNOWN if contact0 is None else contact0, log.block)
        log.used = 1
        if self.bed.loss and (self.bed.loss * v0[state.contact[1:-1]] >= 1).any():
            raise ValueError(
                f"v0 on the string must be {self._speed_limit()}, got {valid.shown(v0)}"
            )
        reason, n_events = self._follow(state, stops, log if record else None)
        if reason == march.TIME_UP or (n_events and not record):
            log.add(state)
        lost = float(state.clock[LOST])
        self.spare_states.append(state)
        return log.finish(), n_events, STOPS[reason], lost

    def sample(self, rows: Rows, times: Floats) -> tuple[Floats, Floats]:
        """The heights and velocities at ascending times within a run."""
        row = np.searchsorted(rows.t, times, side="right") - 1
        # Within a phase, each sample carries on from the one before.
        fresh = np.diff(row, prepend=-1) > 0
        durations = np.where(fresh, times - rows.t[row], np.diff(times, prepend=0.0))
        y, v = rows.y[row], rows.v[row]
        state, done = new_state(self.n), 0
        while done < len(row):
            done += march.march_each(
                self.bed, state, y[done:], v[done:], durations[done:], fresh[done:],
                False, self.steps_per_call, self.no_rows,
            )  # fmt: skip
        return y, v

    def at_flight(
        self, y0: Floats, v0: Floats, max_steps: int | None, describe: Callable[[int], str]
    ) -> tuple[Floats, Floats]:
        """The heights and velocities when all next fly, for every row of starts, on every core.

        `describe` names a row in the caller's terms, for the error if its flight never comes.
        """
        y, v, budget = np.empty(y0.shape), np.empty(y0.shape), self.budget(max_steps)

        def fly(rows: range) -> range:
            """Finish what one kernel call can, and return the rest."""
            part = slice(rows.start, rows.stop)
            y[part], v[part] = y0[part], v0[part]
            done = march.march_each(
                self.bed, new_state(self.n), y[part], v[part], np.full(len(rows), np.inf),
                np.ones(len(rows), bool), True, min(self.steps_per_call, budget), self.no_rows,
            )  # fmt: skip
            return rows[done:]

        def wait_for(i: int) -> None:
            """Give a slow start the whole budget, on the thread that hears Ctrl-C."""
            try:
                ends = self.run(y0[i], v0[i], None, Stops(None, None, True, budget), False)[0]
            except StopNeverCame:
                raise StopNeverCame(
                    f"at {describe(i)}, the balls were never both in flight within {budget} steps. "
                    "With so little energy they may never be; raise max_steps to wait longer"
                ) from None
            y[i], v[i] = ends.y[-1], ends.v[-1]

        chunks = [range(len(y))[start : start + CHUNK] for start in range(0, len(y), CHUNK)]
        with closing(on_every_core(fly, chunks)) as unfinished:
            for rows in unfinished:
                while rows:
                    wait_for(rows[0])
                    rows = fly(rows[1:])
        return y, v

    def apexes(self, rows: Rows, ball: int) -> Floats:
        """A row of (t, y) for each top of one ball's motion."""
        slack = guards.ROUND_OFF * (np.abs(rows.v[:, ball]).max() + self.sag / self.tau)
        state, work = new_state(self.n), np.empty(MAX_ORDER + 1)
        place = np.array([0, rows.v[0, ball] > slack], np.int64)
        room, found, total = np.empty((4096, 2)), [np.empty((0, 2))], 0
        while place[replay.ROW] < len(rows.t) - 1:
            count = replay.find_apexes(
                self.bed, state, rows, place, self.steps_per_call, ball, slack, room, work
            )
            found.append(room[:count].copy())
            total += count
            valid.fits_in_memory("the apexes of this run", 32 * total, "run in shorter pieces")
        return np.concatenate(found)

    def peak_forces(self, rows: Rows, at_start: Floats) -> Floats:
        """The greatest push on each ball, given the pushes at the start."""
        state, work, place = new_state(self.n), np.empty(MAX_ORDER + 1), np.zeros(2, np.int64)
        peaks = at_start.copy()
        while place[replay.ROW] < len(rows.t) - 1:
            replay.find_peak_forces(self.bed, state, rows, place, self.steps_per_call, peaks, work)
        return peaks

    def stretching(self, rows: Rows, marks: Sequence[int]) -> Iterator[Floats]:
        """The logarithms of how much 2N orthogonal directions have grown, by each marked row."""
        size, weightless = 2 * self.n, self.bed._replace(gravity=0.0)
        state, place = new_state(self.n), np.zeros(2, np.int64)
        vectors, growth = np.eye(size), np.zeros(size)
        steps = max(self.steps_per_call // size, 1)
        for mark in marks:
            while place[replay.ROW] < mark:
                replay.stretch(
                    weightless, state, rows, place, steps, mark, vectors.reshape(size, 2, self.n)
                )
                axes, triangle = np.linalg.qr(vectors.T)
                vectors[:] = axes.T
                growth = growth + np.log(np.abs(triangle.diagonal()))
            yield growth

    def stance(self, y0: Floats, v0: Floats, strokes: Floats | None) -> Stance:
        """Jumpers at the start, with straight legs. Without `strokes`, `bounce` stops to ask."""
        contact = self.run(y0, v0, None, Stops(0.0), False)[0].contact[0]
        own = np.zeros(self.n, legs.LEG)
        own["stroke"] = legs.ASK if strokes is None else strokes
        own["rising"] = (v0 > 0) | ((v0 == 0) & ~contact)
        return Stance(np.zeros(3), y0, v0, contact, own)

    def bounce(
        self, stance: Stance, timing: Timing, t_end: float, blocks: list[LegRows] | None
    ) -> tuple[Stance, int, bool]:
        """Follow jumpers to `t_end`, or until one must choose or is out. Say who, and which."""
        state, own, n = self._state(), stance.legs.copy(), self.n
        state.clock[:], state.y[1:-1], state.v[1:-1], state.contact[1:-1] = stance[:4]
        reason, calls, size = legs.PAUSED, 0, 0
        while reason == legs.PAUSED:
            if t_end == math.inf and calls * self.steps_per_call > self.budget(None):
                raise StopNeverCame("gave up waiting for either jumper to come to a top")
            room = 0 if blocks is None else min(64 << min(calls, 20), 2**20 // n)
            rows, notes = new_rows(room, n) if room else self.no_rows, np.empty((room, n, 3))
            reason, who, used = legs.bounce(
                self.bed, state, own, timing, t_end, self.steps_per_call, rows, notes, self.no_rows
            )
            calls, size = calls + 1, size + 2 * used * (8 + 41 * n)
            if blocks is not None:
                blocks.append(
                    (rows.t[:used], rows.y[:used], rows.v[:used], rows.contact[:used], notes[:used])
                )
                # A tenth of the forecast, since the jumpers may yet come to rest.
                ahead = t_end / state.clock[0] / 10 if size > 2**26 and t_end < math.inf else 1
                valid.fits_in_memory("this bout", size * max(ahead, 1), "shorten t_end")
        if reason == legs.TOO_FAST:
            raise ValueError(
                f"jumper {who}'s stroke takes her feet too fast at t = {state.clock[0]:.4g} s: "
                f"on the string they must be {self._speed_limit()}"
            )
        feet = state.y[1:-1].copy(), state.v[1:-1].copy(), state.contact[1:-1].copy()
        stance = Stance(state.clock.copy(), *feet, own)
        self.spare_states.append(state)
        return stance, who, reason == legs.OUT

    def _state(self) -> State:
        try:
            return self.spare_states.pop()
        except IndexError:
            return new_state(self.n)

    def _speed_limit(self) -> str:
        return f"slower than 1/loss = {1 / self.bed.loss:.4g} m/s upward, or the bed would pull"

    def _energy(self, state: State) -> float:
        y, v, stretch = state.y[1:-1], state.v[1:-1], np.diff(self.drape(state.y[1:-1])[0])
        own = (v * v / 2 + self.bed.gravity * y) / self.bed.per_mass[1:-1]
        return own.sum() + self.bed.tension / 2 * (stretch * stretch / np.diff(self.x)).sum()

    def _follow(self, state: State, stops: Stops, log: Log | None) -> tuple[int, int]:
        """Call the kernel until a stop comes. Return which one, and the number of events."""
        t_end, max_events, until_flight, _ = stops
        budget = self.budget(stops.max_steps)
        n_events = waited = stalled = 0
        while n_events != max_events:
            steps = self.steps_per_call
            if t_end is None:
                if waited >= budget:
                    raise StopNeverCame(_never_came(stops, budget, state.clock[0]))
                steps = min(steps, budget - waited)
                if self.bed.loss and max_events is None:
                    steps = min(steps, 1000)
                    if self._energy(state) < 0:  # and loss only lowers it
                        raise StopNeverCame(
                            f"until_flight can never come: by t = {state.clock[0]:.6g} s the balls "
                            "had too little energy for all to fly. Give simulate a t_end"
                        )
            events = steps if max_events is None else min(steps, max_events - n_events)
            rows, first = self.no_rows, 0
            if log is not None:
                events, rows, first = min(events, log.room()), log.block, log.used
            began = state.clock[0]
            reason, seen, used, idle = march.march(
                self.bed, state, math.inf if t_end is None else t_end,
                events, until_flight, steps, rows, first,
            )  # fmt: skip
            n_events += seen
            if log is not None:
                log.used += seen
            if reason in (march.TIME_UP, march.FLIGHT):
                return reason, n_events

            waited = idle if seen and max_events is not None else waited + used
            stalled = stalled + used if state.clock[0] == began else 0
            if stalled > 1000 + 100 * self.n:
                raise RuntimeError(
                    f"time has stopped advancing at t = {began} s; please report this"
                )
            if log and t_end and max_events is None and not until_flight and n_events > 100_000:
                # A tenth of the forecast, since the rate of events may yet fall.
                log.require_room(n_events * t_end / state.clock[0] / 10, f"to t_end = {t_end:g}")
        return march.EVENTS_DONE, n_events


def _never_came(stops: Stops, budget: int, t: float) -> str:
    if stops.max_events is None:
        what = "until_flight: the balls were never all in flight"
    else:
        what = f"max_events{' or until_flight' * stops.until_flight}: no ball landed or took off"
    return (
        f"gave up waiting for {what} within {budget} steps (t = {t:.6g} s). "
        "It may never happen; raise max_steps to wait longer, or give simulate a t_end"
    )
