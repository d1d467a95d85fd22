"""Choosing where to go when the agents' approach has stalled."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from marl_arm.learning.plan import TOLERANCE
from marl_arm.learning.road_map import RoadMap
from marl_arm.robot.arm import Arm

MOST_TRIES = 6
CANDIDATES = 144
#: Costs are in ticks: of a tip that is a whole reach off, and of a posture that has stalled.
TICKS_PER_REACH = 40.0
STALLED_BEFORE = 60.0
#: Postures are alike within this many radians, each joint weighted by its lever over reach.
ALIKE = 1.2


class Stall(NamedTuple):
    """Where an approach ended, as a share of reach from the goal."""

    distance: float
    q: np.ndarray
    pinned: bool


class Detours:
    """The search for one goal: the stalls so far, and the next posture to try."""

    def __init__(self, arm: Arm, road_map: RoadMap, steps: np.ndarray) -> None:
        self._arm, self._map, self._steps = arm, road_map, steps
        self._stalls: list[Stall] = []

    def clear(self) -> None:
        """Start the search for another goal."""
        self._stalls.clear()

    def pinned(self, q: np.ndarray) -> bool:
        """Say whether a joint that moves the tip is at a limit."""
        room = np.minimum(q - self._arm.lower, self._arm.upper - q)
        return bool(np.any((room < 0.01 * self._steps) & (self._arm.levers > 0)))

    def after_stall(
        self, q: np.ndarray, goal: Sequence[float], distance: float
    ) -> np.ndarray | None:
        """Note a stall. Return a posture near the goal and unlike those that stalled, if any."""
        self._stalls.append(Stall(distance, q, self.pinned(q)))
        best = min(stall.distance for stall in self._stalls)
        if not len(self._map) or len(self._stalls) > MOST_TRIES:
            return None
        postures, gaps = self._map.near(goal, q, CANDIDATES)
        beyond = math.dist(goal, self._arm.shoulder) / self._arm.reach - 1
        if gaps.min() < best - TOLERANCE:
            if beyond > 0 or len(self._stalls) == MOST_TRIES:
                return np.asarray(postures[gaps.argmin()])
        elif self._proven(best, beyond):
            return None
        cost = np.max(np.abs(postures - q) / self._steps, axis=1) + TICKS_PER_REACH * gaps
        weights = self._arm.levers / self._arm.reach
        for stall in self._stalls:
            apart = np.linalg.norm((postures - stall.q) * weights, axis=1)
            cost += STALLED_BEFORE * np.exp(-((apart / ALIKE) ** 2))
        # A sparse map has few postures near any goal, so more of it counts as promising.
        bar = np.hypot(best, 0.2 + 100 / len(self._map))
        promising = np.flatnonzero(gaps <= bar)
        return postures[promising[cost[promising].argmin()]] if len(promising) else None

    def better_than(self, distance: float) -> np.ndarray | None:
        """Return the stall that came nearest to the goal, if it is worth going back to."""
        best = min(self._stalls, key=lambda stall: stall.distance, default=None)
        return best.q if best and best.distance < distance - 0.2 * TOLERANCE else None

    def _proven(self, best: float, beyond: float) -> bool:
        """Say whether the tip is at full stretch, or two free approaches ended equally near."""
        free = [s for s in self._stalls if not s.pinned and s.distance < best + TOLERANCE]
        return (beyond > 0 and best < beyond + 5 * TOLERANCE) or len(free) > 1
