"""Choosing a remembered posture to head for: for a new goal, or when an approach has stalled."""

import math
from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from marl_arm.learning.plan import TOLERANCE, Sight
from marl_arm.learning.road_map import RoadMap
from marl_arm.robot.arm import Arm
from marl_arm.robot.lanes import ONE, Vector

MOST_TRIES = 6
#: How many remembered postures are weighed: more with each stall, and fewer for a new goal.
CANDIDATES = 64
SHORTCUT_CANDIDATES = 32
#: Joints sit out a shortcut, or a detour, if their lever is under this share of the longest.
SHORT_LEVER, TINY_LEVER = 0.15, 0.03
#: Under a guard: how many postures, and ways to them, are checked for collisions.
MOST_CHECKS, MOST_WAYS = 64, 12
#: Costs are in ticks. A tip that is a whole reach off costs as much as this many radians.
RADIANS_PER_REACH = 4.5
#: A posture that has stalled costs as much as a tip that is this many reaches off.
STALLED_BEFORE = 1.5
#: A shortcut may cost this much more than the distance. The agents take over part of the way.
HANDY, SHORTCUT_SHARE = 1.5, 0.7
#: Postures are alike within this many radians, each joint weighted by its lever over reach.
ALIKE = 1.4


def beyond_reach(limb: Arm, goal: Sequence[float]) -> float:
    """Bound how near a limb can come to its goals, as a share of reach. It is zero in reach."""
    over = (
        math.dist(goal[i : i + 3], limb.shoulder) / limb.reach - 1 for i in range(0, len(goal), 3)
    )
    return math.hypot(*(max(0.0, share) for share in over))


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
        #: The last shortcut, and all that it depends on.
        self._way: Vector | None = None
        self._asked: Vector = ()

    def clear(self) -> None:
        """Start the search for another goal."""
        self._stalls.clear()

    def pinned(self, q: np.ndarray) -> np.ndarray:
        """Say of each joint whether it moves the tip and is at a limit."""
        room = np.minimum(q - self._arm.lower, self._arm.upper - q)
        return np.asarray((room < 0.2 * self._steps) & (self._arm.levers > 0))

    def shortcut(self, goal: Vector, planned: Vector, locked: Sequence[int]) -> Vector | None:
        """For a new goal: return the way toward a remembered posture, if one is handy."""
        question = (*goal, *planned, *locked, self._map.digest)
        if question != self._asked:
            self._asked = question
            self._way = self._find_shortcut(goal, planned, locked) if len(self._map) else None
        return self._way

    def after_stall(self, sight: Sight, distance: float) -> np.ndarray | None:
        """Note a stall. Return a posture near the goal and unlike those that stalled, if any."""
        q = np.array(sight.planned)
        self._stalls.append(Stall(distance, q, self.pinned(q)))
        best, tries = min(stall.distance for stall in self._stalls), len(self._stalls)
        if not len(self._map) or tries > MOST_TRIES:
            return None
        postures, gaps = self._map.near(sight.goal, q, CANDIDATES * tries, TINY_LEVER, sight.locked)
        beyond = beyond_reach(self._arm, sight.goal)
        if gaps.min() > best - (5 if beyond > 0 else 1) * TOLERANCE and self._proven(best, beyond):
            return None
        if gaps.min() < best - TOLERANCE and (beyond > 0 or tries == MOST_TRIES):
            return self._cheapest(q, postures, np.where(gaps < best, gaps, np.inf))
        cost = np.max(np.abs(postures - q) / self._steps, axis=1) + self._ticks_per_reach * gaps
        cost += STALLED_BEFORE * self._ticks_per_reach * self._likeness(postures)
        # A sparse map has few postures near any goal, so more of it counts as promising.
        cost[gaps > best + 0.2 + 100 / len(self._map)] = np.inf
        return self._cheapest(q, postures, cost)

    def better_than(self, distance: float) -> np.ndarray | None:
        """Return the stall that came nearest to the goal, if it is worth going back to."""
        best = min(self._stalls, key=lambda stall: stall.distance, default=None)
        return best.q if best and best.distance < distance - 0.2 * TOLERANCE else None

    def _find_shortcut(self, goal: Vector, planned: Vector, locked: Sequence[int]) -> Vector | None:
        q, distance = np.array(planned), math.dist(goal, self._arm.tip_lanes(planned, ONE))
        postures, gaps = self._map.near(goal, q, SHORTCUT_CANDIDATES, SHORT_LEVER, locked)
        ticks = np.abs(postures - q) / self._steps
        cost = ticks.max(axis=1) + 0.5 * ticks.sum(axis=1) + self._ticks_per_reach * gaps
        cost[cost > HANDY * self._ticks_per_reach * distance / self._arm.reach] = np.inf
        posture = self._cheapest(q, postures, cost)
        return None if posture is None else (q + SHORTCUT_SHARE * (posture - q)).tolist()

    def _cheapest(self, q: np.ndarray, postures: np.ndarray, cost: np.ndarray) -> np.ndarray | None:
        """Pick a posture of finite cost. Under a guard it must be free, and best has a free way."""
        is_free = self._map.is_free
        if is_free is None:
            return postures[cost.argmin()] if cost.min() < np.inf else None
        ranked = (
            postures[index] for index in np.argsort(cost)[:MOST_CHECKS] if cost[index] < np.inf
        )
        fallback = None
        for posture in islice(filter(is_free, ranked), MOST_WAYS):
            if all(is_free(q + share * (posture - q)) for share in (0.5, 0.25, 0.75)):
                return posture
            fallback = posture if fallback is None else fallback
        return fallback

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
        free = [] if self._map.is_free else free  # any of them may have met an obstacle
        return (beyond > 0 and best < beyond + 5 * TOLERANCE) or len(free) > (beyond <= 0)
