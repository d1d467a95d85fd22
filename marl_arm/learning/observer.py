"""The error observer: the paper's coordinator, which watches the tip and rewards the team."""

import math
from operator import ne
from typing import Any

import numpy as np

from marl_arm.learning.execution import Execution
from marl_arm.learning.learners import learner_named
from marl_arm.learning.memory import Memory
from marl_arm.learning.passes import Order
from marl_arm.learning.plan import Plan, Sight, Status
from marl_arm.learning.road_map import RoadMap
from marl_arm.robot.arm import Arm
from marl_arm.robot.lanes import (
    MANY,
    ONE,
    ZERO,
    Lane,
    Vector,
    difference,
    from_lanes,
    length,
    moved,
)
from marl_arm.robot.limits import Motion

#: The first lanes of the plans. The goals follow, and then the waypoint.
_TIMING, _MOTION = slice(0, 3), slice(3, 7)


class Observer:
    """Opens each tick for a limb of one arm, or of a batch of `arms`. It chooses no action.

    Args:
        lesson: The one goal to practise on, in place of the learner's own choice.
    """

    def __init__(
        self,
        arm: Arm,
        memory: Memory,
        road_map: RoadMap,
        motion: Motion,
        arms: int | None = None,
        lesson: Vector | None = None,
    ) -> None:
        self._lesson = lesson
        self._arm, self._memory, self._motion = arm, memory, motion
        self._step = step = motion.step
        self._learner = learner_named(memory.settings.learner)
        self._road_map, self.learns_one_goal = road_map, self._learner.learns_one_goal
        self._zero = ZERO * len(arm.tips)
        self._goals = slice(_MOTION.stop, _MOTION.stop + len(self._zero))
        self._waypoint = slice(self._goals.stop, None)
        self.xp = ONE if arms is None else MANY
        count = arms or 1
        self._navigators = [self._learner.navigator(arm, road_map, step) for _ in range(count)]
        self._practices: dict[int, Any] = {}
        self.plans = [Plan(Status.WAITING)] * count
        #: How many of the plans teach.
        self._teaching = count
        #: The plans again, as lanes.
        self._lanes = self.xp.zeros(self._goals.stop + len(arm.joints), count)
        self._still = [0.0] * len(arm.joints)
        self._tick = 0
        self.tip: Vector = self._zero
        self.restart()

    def restart(self) -> None:
        """Forget the commands under way and the plans: the next posture is a fresh start."""
        self._execution = Execution(self._arm, self._motion, self.xp)
        self._mode = (False, False)
        self._asked: Vector = self._zero
        self.goal: Vector = self._zero
        self.error: Vector = self._zero
        self._distance: Lane = 0.0

    def remodel(self, model: Arm) -> None:
        """Plan afresh on another geometry. The commands under way stay known."""
        self._arm, self._mode = model, (False, False)
        self._navigators = [
            self._learner.navigator(model, self._road_map, self._step) for _ in self.plans
        ]
        self._practices.clear()

    def begin(self, q: Vector, goal: Vector | None, tip: Vector | None, explore: bool) -> Order:
        """Open a tick. With no goal, the arm practises if it is exploring, and holds if not."""
        xp = self.xp
        self._tick += 1
        self.tip = tip = self._arm.tip_lanes(q, xp) if tip is None else tip
        jumped = self._execution.observe(q)
        learn, last_error = self._mode[0] and self._teaching > 0, self.error
        reward = self._learner.reward(
            self._distance, length(difference(self.goal, tip), xp), self._arm.reach, xp
        )
        reward = xp.where(jumped | self._memory.body.doubted, math.nan, reward)
        mode = (explore, goal is not None)
        if goal is not None:
            self._aim(goal)
        self._review(q, goal, mode, jumped | (mode != self._mode))
        if goal is None:
            self._aim(self._lanes[self._goals] if explore else tip)
        self._mode = mode
        pace, carry, thrift, steering = self._lanes[_MOTION]
        window = self._execution.window(self._drift(carry, steering), pace + steering > 0)
        self._order = Order(
            self._tick,
            explore,
            learn,
            reward,
            pace * self._step,
            thrift,
            moved(self._zero, self.error, self._execution.gain),
            last_error,
            q,
            *window,
        )
        return self._order

    def end(self, sent: Vector) -> None:
        """Close the tick with the targets that really went to the arm."""
        self._execution.record(sent)
        if self._order.explore and not self.learns_one_goal:
            postures, tips = from_lanes(self._order.q), from_lanes(self.tip)
            self._road_map.remember(np.atleast_2d(postures), np.atleast_2d(tips))

    def anticipate(self, goal: Vector) -> None:
        """Between two ticks of one arm, prepare for a goal. That saves time and changes no move."""
        if goal != self._asked and self._execution.started:
            self._navigators[0].anticipate(
                goal, self._execution.planned(0), self._execution.locked(0)
            )

    def impaired(self, arm: int = 0) -> dict[str, str]:
        """Name the joints that were found `locked` or `slow`, as of the last tick."""
        findings = self._execution.health.findings(arm)
        return {self._arm.joint_names[joint]: word for joint, word in findings.items()}

    def _aim(self, goal: Vector) -> None:
        self.goal, self.error = goal, difference(goal, self.tip)
        self._distance = length(self.error, self.xp)

    def _drift(self, carry: Lane, steering: Lane) -> Vector:
        """Return each joint's move before its agent acts."""
        xp = self.xp
        drift = self._execution.repeat(carry) if xp.any(carry) else self._still
        if xp.any(steering):
            toward = self._execution.toward(self._lanes[self._waypoint])
            drift = [a + steering * b for a, b in zip(drift, toward, strict=True)]
        return drift

    def _review(self, q: Vector, goal: Vector | None, mode: tuple[bool, bool], fresh: Lane) -> None:
        """Make a new plan for each arm whose plan has run out."""
        xp, tick = self.xp, self._tick
        until, near, far = self._lanes[_TIMING]
        due = fresh | (tick >= until)
        if goal is not None:
            due = due | (self._distance <= near) | (self._distance > far)
            due = due | (sum(map(ne, goal, self._asked)) > 0)
            self._asked = goal
        if not xp.any(due):
            return
        for arm in xp.which(fresh):
            self._navigators[arm].forget()
        for arm in xp.which(due):
            tip, planned = xp.pick(self.tip, arm), self._execution.planned(arm)
            sight = Sight(
                tick,
                xp.pick(q, arm),
                planned,
                tip,
                xp.pick(goal or self.tip, arm),
                self._execution.locked(arm),
            )
            self._adopt(arm, self._plan(arm, sight, *mode))

    def _plan(self, arm: int, sight: Sight, explore: bool, has_goal: bool) -> Plan:
        if not explore:
            return self._navigators[arm].review(sight) if has_goal else Plan(Status.WAITING)
        if has_goal:
            return Plan(Status.EXPLORING, pace=1.0)
        if arm not in self._practices:
            self._practices[arm] = self._learner.practice(
                self._arm, self._step, self._memory.rng, self._lesson
            )
        return self._practices[arm].review(sight, self._memory.experience)

    def _adopt(self, arm: int, plan: Plan) -> None:
        self._teaching += plan.teaches - self.plans[arm].teaches
        self.plans[arm] = plan
        put, lanes = self.xp.put, self._lanes
        put(lanes, _TIMING, arm, (plan.until, plan.near, plan.far))
        put(lanes, _MOTION, arm, (plan.pace, plan.carry, plan.thrift, plan.waypoint is not None))
        if plan.goal is not None:
            put(lanes, self._goals, arm, plan.goal)
        if plan.waypoint is not None:
            put(lanes, self._waypoint, arm, plan.waypoint)
