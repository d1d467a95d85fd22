"""Seeing one arm to its goal: when to leave it to the agents, take a detour, or hold.

    approach ──stall──► detour to a remembered posture ──► approach …
        │  └──stall, and no detour is left──► settle with ever smaller steps ──► hold
        └──arrived──► hold

Distances here are shares of the arm's reach.
"""

import math
from collections.abc import Sequence
from operator import sub, truediv

import numpy as np

from marl_arm.learning.detours import Detours
from marl_arm.learning.execution import PATIENCE
from marl_arm.learning.plan import TOLERANCE, Plan, Sight, Status
from marl_arm.learning.road_map import RoadMap
from marl_arm.robot.arm import Arm
from marl_arm.robot.lanes import ONE, Vector

#: The agents stop here, so that the arm is still.
ARRIVED = 2e-4
#: A joint limit that keeps the tip further off than this is worth a detour.
PRECISE = 1e-3
#: An approach has stalled if it gains less than this share of the distance in `WINDOW` ticks.
STALL = 0.03
WINDOW = 3
#: While a window gains this share, the agents spare joint travel.
EASY = 0.05
#: Near the goal, joints repeat this share of their last move, which speeds a slow approach.
CARRY = 0.7
NEAR = 0.15
#: Very near it, an approach that only crawls gets this share instead.
CRAWL_CARRY = 0.88
VERY_NEAR = 0.05
#: A goal that moves this far at once is a new one: it cuts a detour short, and may get a shortcut.
LEAP = 0.1
#: A detour is looked at again after this many ticks, in case something is in its way.
LEG = 24
#: A holding arm starts again when it is pushed this much further off.
DISTURBED = 0.005
#: Settling cuts the pace at each stall, or after this many windows, until it is too slow to matter.
MOST_WINDOWS = 12
SLOWEST_PACE = 0.01


class Navigator:
    """Plans for one arm and the goal that it was given."""

    def __init__(self, arm: Arm, road_map: RoadMap, step: float) -> None:
        self._arm = arm
        self._steps = (step * arm.units).tolist()
        self._detours = Detours(arm, road_map, step)
        self._speed = min(1.0, step / 0.1)
        self._plan = Plan(Status.WAITING)

    def forget(self) -> None:
        """Make the next review start afresh."""
        self._plan = Plan(Status.WAITING)

    def anticipate(self, goal: Vector, planned: Vector, locked: Sequence[int]) -> None:
        """Search the road map now, if the next review will. `Detours` keeps the result."""
        fresh = self._plan.status is Status.WAITING
        if fresh or math.dist(goal, self._goal) > LEAP * self._arm.reach:
            self._detours.shortcut(goal, planned, locked)

    def review(self, sight: Sight) -> Plan:
        """Return the plan from this tick on."""
        self._plan = self._next(sight, math.dist(sight.goal, sight.tip) / self._arm.reach)
        return self._plan

    def _next(self, sight: Sight, distance: float) -> Plan:
        plan, reach = self._plan, self._arm.reach
        fresh = plan.status is Status.WAITING
        shift = math.inf if fresh else math.dist(sight.goal, self._goal) / reach
        # The further off a goal is, the more it may jitter and still be the same goal.
        same_goal = shift <= min(max(0.1 * distance, 0.2 * TOLERANCE), 0.05)
        if plan.status is Status.REACHED and distance <= TOLERANCE:
            return self._stay_on_goal(sight, distance, shift)
        if plan.status is Status.BLOCKED and same_goal and distance > TOLERANCE:
            pushed = math.dist(sight.tip, self._mark) > DISTURBED * reach
            return self._approach(sight) if pushed else plan
        if distance <= TOLERANCE and 0.2 * TOLERANCE < shift <= LEAP and plan.waypoint is None:
            return self._stay_on_goal(sight, distance, shift)  # it keeps up with a moving goal
        if not same_goal or plan.status is Status.REACHED:
            self._start_search(sight)
        if plan.waypoint is not None and shift <= LEAP:
            return self._go_on(sight, plan, plan.waypoint)
        if distance <= ARRIVED and not self._unsettled(sight, distance):  # not just passing through
            return self._hold(sight, distance)
        if min(shift, distance) > LEAP and (
            way := self._detours.shortcut(sight.goal, sight.planned, sight.locked)
        ):
            return self._detour(sight, way)
        if plan.status is not Status.REACHING or shift > LEAP:
            return self._approach(sight, thrift=True)
        if sight.tick < plan.until:
            return plan._replace(pace=self._pace)
        # Both distances are to the goal as it is now, so following a moving goal is progress.
        before = math.dist(sight.goal, self._mark) / reach
        needed = min(STALL * before, 0.01 * self._speed)
        if self._settling:
            # Near the closest point to a far goal, the distance hardly changes as the tip moves.
            needed *= 0.1 * self._pace / max(1.0, 3 * distance)
        self._windows += self._settling
        if before - distance > needed and self._windows < MOST_WINDOWS:
            easy = distance < (1 - EASY * self._speed) * before
            return self._approach(sight, self._carry(before, distance), easy)
        if plan.thrift:
            return self._approach(sight)
        return self._stalled(sight, distance)

    def _carry(self, before: float, distance: float) -> float:
        if 0.6 * before < distance < VERY_NEAR:
            return CRAWL_CARRY
        return CARRY if 0.1 * before < distance < NEAR or self._settling else 0.0

    def _stay_on_goal(self, sight: Sight, distance: float, shift: float) -> Plan:
        """Within the tolerance, follow the goal or undo a push for a few ticks at a time."""
        plan, reach = self._plan, self._arm.reach
        if shift > ARRIVED or distance * reach > plan.far:
            self._goal = sight.goal
            return Plan(Status.REACHED, sight.tick + 5 * WINDOW, far=TOLERANCE * reach, pace=1.0)
        return self._hold(sight, distance) if sight.tick >= plan.until else plan

    def _start_search(self, sight: Sight) -> None:
        self._goal = sight.goal
        self._detours.clear()
        self._settling = False
        self._pace, self._windows = 1.0, 0

    def _approach(self, sight: Sight, carry: float = 0.0, thrift: bool = False) -> Plan:
        self._mark, self._waited = sight.tip, False
        near = ARRIVED * self._arm.reach
        return Plan(
            Status.REACHING, sight.tick + WINDOW, near, pace=self._pace, carry=carry, thrift=thrift
        )

    def _stalled(self, sight: Sight, distance: float) -> Plan:
        if not self._settling:
            if not self._waited and self._unsettled(sight, distance):
                # Commands are under way, or a servo sags. Let that show before judging.
                self._waited = True
                return self._plan._replace(until=sight.tick + 2 * PATIENCE, carry=0.0)
            pinned = self._detours.pinned(np.array(sight.planned)).any()
            if distance > (PRECISE if pinned else TOLERANCE):
                waypoint = self._detours.after_stall(sight, distance)
                if waypoint is not None:
                    return self._detour(sight, waypoint.tolist())
            self._settling = True
            if (best := self._detours.better_than(distance)) is not None:
                return self._detour(sight, best.tolist())
        self._pace, self._windows = self._pace / 4, 0
        return self._hold(sight, distance) if self._pace < SLOWEST_PACE else self._approach(sight)

    def _unsettled(self, sight: Sight, distance: float) -> bool:
        """Say whether the arm is not where its commands put it, by enough to matter."""
        if sight.planned == sight.q:
            return False
        now, later = (self._arm.tip_lanes(q, ONE) for q in (sight.q, sight.planned))
        return distance > TOLERANCE or math.dist(now, later) > PRECISE * self._arm.reach

    def _detour(self, sight: Sight, waypoint: Vector) -> Plan:
        self._ticks_left = self._ticks_to(sight, waypoint)
        until = sight.tick + min(self._ticks_left, LEG)
        return Plan(Status.REACHING, until, waypoint=waypoint)

    def _go_on(self, sight: Sight, plan: Plan, waypoint: Vector) -> Plan:
        """Stay on a detour until it is over. Give it up if it gains no ground."""
        if sight.tick < plan.until:
            return plan
        if 1 < self._ticks_to(sight, waypoint) < self._ticks_left:
            return self._detour(sight, waypoint)
        return self._approach(sight, thrift=not self._settling)

    def _ticks_to(self, sight: Sight, waypoint: Vector) -> int:
        gaps = map(abs, map(sub, waypoint, sight.planned))
        return math.ceil(max(map(truediv, gaps, self._steps)))

    def _hold(self, sight: Sight, distance: float) -> Plan:
        self._mark = sight.tip
        reach, far = self._arm.reach, distance + DISTURBED
        if distance <= TOLERANCE:
            return Plan(Status.REACHED, far=min(far, TOLERANCE) * reach)
        self._pace = 4 * SLOWEST_PACE
        return Plan(Status.BLOCKED, near=TOLERANCE * reach, far=far * reach)
