"""Exploring with no goal from the user: practise on goals nearby, and roam for the road map."""

import math

import numpy as np

from marl_arm.learning.plan import Plan, Sight, Status
from marl_arm.robot.arm import Arm
from marl_arm.robot.lanes import Vector, moved

#: The ticks in one bout of practice or of roaming.
BOUT = 4
#: Once the team has this many ticks of experience, only one bout in `CYCLE` is practice.
WARM_UP = 24
CYCLE = 8
#: After this many ticks, roaming only fills the road map: its moves add little to the values.
YOUTH = 100
#: A joint that gains no ground for this many bouts has met an obstacle, and turns back.
BALKS = 4
#: How far a practice goal is from the tip, as a share of reach.
NEAREST, FURTHEST = 0.03, 0.5


class Practice:
    """Plans one arm's exploring. Unless it is given a goal, it draws them blindly."""

    def __init__(
        self, arm: Arm, step: float, rng: np.random.Generator, goal: Vector | None = None
    ) -> None:
        self._goal = goal
        self._rng = rng
        self._reach = arm.reach
        strides = BOUT * step * arm.units * (arm.levers > 0)
        self._joints = np.column_stack([strides, *arm.working_range()]).tolist()
        self._velocities = [self._speed() * rng.choice([-1, 1]).item() for _ in arm.joints]
        self._bouts = 0
        self._last, self._balked = [0.0] * len(arm.joints), [0] * len(arm.joints)

    def review(self, sight: Sight, experience: int) -> Plan:
        """Plan the next bout, given the ticks that all arms and teachers have put in so far."""
        self._bouts += 1
        until, goal = sight.tick + BOUT, self._goal or self._goal_near(sight)
        if experience < WARM_UP or self._bouts % CYCLE == 0:
            return Plan(Status.EXPLORING, until, pace=1.0, goal=goal)
        waypoint = list(map(self._roam, range(len(sight.planned)), sight.planned))
        return Plan(
            Status.EXPLORING, until, waypoint=waypoint, goal=goal, teaches=experience < YOUTH
        )

    def _goal_near(self, sight: Sight) -> Vector:
        direction = self._rng.standard_normal(len(sight.tip)).tolist()
        distance = self._reach * NEAREST * (FURTHEST / NEAREST) ** self._rng.random()
        return moved(sight.tip, direction, distance / math.hypot(*direction))

    def _roam(self, joint: int, q: float) -> float:
        """Bounce a joint between its limits at its own speed, which covers postures evenly."""
        (stride, low, high), velocity = self._joints[joint], self._velocities[joint]
        gained = (q - self._last[joint]) * velocity > 0.1 * stride
        self._last[joint], self._balked[joint] = q, 0 if gained else self._balked[joint] + 1
        if (high - q if velocity > 0 else q - low) < 0.1 * stride or self._balked[joint] > BALKS:
            self._balked[joint] = 0
            velocity = self._velocities[joint] = math.copysign(self._speed(), -velocity)
        return min(max(q + velocity * stride, min(low, q)), max(high, q))

    def _speed(self) -> float:
        return 0.4 + 0.6 * self._rng.random()
