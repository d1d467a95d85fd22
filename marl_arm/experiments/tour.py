"""A tour: goals visited one after another on a running arm, each reached and then held."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from marl_arm.experiments.protocol import MAX_STEP, TICKS
from marl_arm.learning.plan import TOLERANCE, Status
from marl_arm.robot.arm import Arm
from marl_arm.robot.lanes import Vector

MAX_GOALS = 100_000
HOLD_SECONDS = 1.0


@dataclass(frozen=True)
class Visit:
    """How one goal went. Lengths are in metres."""

    goal: list[float]
    status: str
    #: Whether the tip stayed within 1% of reach for the whole hold.
    held: bool
    #: From the goal's arrival to the start of the hold.
    seconds: float
    #: The largest distance to the goal during the hold.
    error: float
    #: The length of the tip's path in the second half of the hold.
    chatter: float


class Tour:
    """Is shown each tick, and says when to send which goal. The first counts as already sent."""

    def __init__(self, arm: Arm, goals: Sequence[list[float]], rate: float, step: float) -> None:
        self.visits: list[Visit] = []
        self._reach, self._goals, self._rate = arm.reach, goals, rate
        self._hold_ticks = max(2, round(HOLD_SECONDS * rate))
        low, high = arm.working_range()
        widest = np.max((high - low) / arm.units)
        # Twice the protocol's allowance, since a servo lags, and never under 20 s.
        self._patience = max(2 * TICKS * MAX_STEP / step, 20 * rate, 3 * widest / step)
        self._ticks = 0
        self._tips: list[Vector] = []

    @property
    def done(self) -> bool:
        """Whether every goal has been visited."""
        return len(self.visits) == len(self._goals)

    @property
    def goal(self) -> list[float]:
        """The goal that is being visited."""
        return self._goals[len(self.visits)]

    def see(self, status: str, tip: Vector, goal: Vector) -> list[float] | None:
        """Take one tick. Return the next goal when it is time to send it."""
        if self.done or status == Status.EXPLORING:
            return None
        self._ticks += 1
        ours = math.dist(goal, self.goal) < 1e-6 * self._reach
        if (ours and status in (Status.REACHED, Status.BLOCKED)) or self._ticks > self._patience:
            self._tips.append(tip)
        else:
            self._tips.clear()
        if len(self._tips) < self._hold_ticks:
            return None
        self.visits.append(self._score(status))
        self._ticks, self._tips = 0, []
        return None if self.done else self.goal

    def summary(self) -> dict[str, float | None]:
        """Sum up the visits so far."""
        held = [visit for visit in self.visits if visit.held]
        return {
            "goals": len(self.visits),
            "held": len(held),
            "median_seconds": float(np.median([v.seconds for v in held])) if held else None,
            "median_error": float(np.median([v.error for v in held])) if held else None,
            "max_chatter": max((visit.chatter for visit in held), default=None),
        }

    def _score(self, status: str) -> Visit:
        goal = self.goal
        tips: np.ndarray = np.array(self._tips)
        error = float(np.linalg.norm((tips - goal).reshape(-1, 3), axis=1).max())
        chatter = float(np.linalg.norm(np.diff(tips[len(tips) // 2 :], axis=0), axis=1).sum())
        seconds = (self._ticks - self._hold_ticks) / self._rate
        return Visit(goal, status, error <= TOLERANCE * self._reach, seconds, error, chatter)
