"""Choosing a remembered posture to head for: for a new goal, or when an approach has stalled."""

import math
from typing import NamedTuple

import numpy as np

from marl_arm.learning.plan import TOLERANCE, Sight
from marl_arm.learning.road_map import RoadMap
from marl_arm.robot.arm import Arm

MOST_TRIES = 6
#: How many remembered postures are weighed: more with each stall, and fewer for a new goal.
CANDIDATES = 64
SHORTCUT_CANDIDATES = 32
#: Joints sit out a shortcut, or a detour, if their lever is under this share of the longest.
SHORT_LEVER, TINY_LEVER = 0.15, 0.03
#: Costs are in ticks. A tip that is a whole reach off costs as much as this many radians.
RADIANS_PER_REACH = 4.5
#: A posture that has stalled costs as much as a tip that is this many reaches off.
STALLED_BEFORE = 1.5
#: A shortcut may cost this much more than the distance. The agents take over part of the way.
HANDY, SHORTCUT_SHARE = 1.7, 0.7
#: Postures are alike within this many radians, each joint weighted by its lever over reach.
ALIKE = 1.4


class Stall(NamedTuple):
    """Where an approach ended, as a share of reach from the goal."""

    distance: float
    q: np.ndarray
    pinned: np.ndarray


class Detours:
    """The search for one goal: the stalls so far, and the next posture to try."""

    def __init__(self, arm: Arm, road_map: RoadMap, step: float) -> None:
        self._arm, self._map, self._steps = arm, road_map, step * arm.units
        self._ticks_per_reach = RADIANS_PER_REACH / step
        self._weights = arm.levers / arm.reach
        self._stalls: list[Stall] = []

    def clear(self) -> None:
        """Start the search for another goal."""
        self._stalls.clear()

    def pinned(self, q: np.ndarray) -> np.ndarray:
        """Say of each joint whether it moves the tip and is at a limit."""
        room = np.minimum(q - self._arm.lower, self._arm.upper - q)
        return np.asarray((room < 0.01 * self._steps) & (self._arm.levers > 0))

    def shortcut(self, sight: Sight, distance: float) -> np.ndarray | None:
        """For a new goal: return the way toward a remembered posture, if one is handy."""
        if not len(self._map):
            return None
        q = np.array(sight.planned)
        postures, gaps = self._map.near(
            sight.goal, q, SHORTCUT_CANDIDATES, SHORT_LEVER, sight.locked
        )
        ticks = np.abs(postures - q) / self._steps
        cost = ticks.max(axis=1) + 0.5 * ticks.sum(axis=1) + self._ticks_per_reach * gaps
        if cost.min() > HANDY * self._ticks_per_reach * distance:
            return None
        return np.asarray(q + SHORTCUT_SHARE * (postures[cost.argmin()] - q))

    def after_stall(self, sight: Sight, distance: float) -> np.ndarray | None:
        """Note a stall. Return a posture near the goal and unlike those that stalled, if any."""
        q = np.array(sight.planned)
        self._stalls.append(Stall(distance, q, self.pinned(q)))
        best, tries = min(stall.distance for stall in self._stalls), len(self._stalls)
        if not len(self._map) or tries > MOST_TRIES:
            return None
        postures, gaps = self._map.near(sight.goal, q, CANDIDATES * tries, TINY_LEVER, sight.locked)
        beyond = math.dist(sight.goal, self._arm.shoulder) / self._arm.reach - 1
        if gaps.min() > best - (5 if beyond > 0 else 1) * TOLERANCE and self._proven(best, beyond):
            return None
        if gaps.min() < best - TOLERANCE and (beyond > 0 or tries == MOST_TRIES):
            return np.asarray(postures[gaps.argmin()])
        cost = np.max(np.abs(postures - q) / self._steps, axis=1) + self._ticks_per_reach * gaps
        cost += STALLED_BEFORE * self._ticks_per_reach * self._likeness(postures)
        # A sparse map has few postures near any goal, so more of it counts as promising.
        promising = np.flatnonzero(gaps <= best + 0.2 + 100 / len(self._map))
        return postures[promising[cost[promising].argmin()]] if len(promising) else None

    def better_than(self, distance: float) -> np.ndarray | None:
        """Return the stall that came nearest to the goal, if it is worth going back to."""
        best = min(self._stalls, key=lambda stall: stall.distance, default=None)
        return best.q if best and best.distance < distance - 0.2 * TOLERANCE else None

    def _likeness(self, postures: np.ndarray) -> np.ndarray:
        """Say how like the stalls each posture is: as a whole, and in the joints at a limit."""
        likeness = np.zeros(len(postures))
        for stall in self._stalls:
            apart = postures - stall.q
            likeness += np.exp(-np.sum((apart * self._weights / ALIKE) ** 2, axis=1))
            if stall.pinned.any():
                likeness += 0.5 * np.exp(-np.sum((apart[:, stall.pinned] / ALIKE) ** 2, axis=1))
        return likeness

    def _proven(self, best: float, beyond: float) -> bool:
        """Say whether no detour could come nearer.

        That is so at full stretch, and when approaches that no limit stopped end nearest: one for
        a goal beyond reach, or two for any other.
        """
        free = [s for s in self._stalls if not s.pinned.any() and s.distance < best + TOLERANCE]
        return (beyond > 0 and best < beyond + 5 * TOLERANCE) or len(free) > (beyond <= 0)
