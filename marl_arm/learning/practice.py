"""Exploring with no goal from the user: practise on goals nearby, and roam for the road map."""

import numpy as np

from marl_arm.learning.plan import Plan, Sight, Status
from marl_arm.robot.arm import Arm

#: The ticks in one bout of practice or of roaming.
BOUT = 4
#: After this many bouts of pure practice, only one bout in `CYCLE` is practice.
WARM_UP = 10
CYCLE = 8


class Practice:
    """Plans one arm's exploring. It draws goals blindly, without asking the arm's model."""

    def __init__(self, arm: Arm, step: float, rng: np.random.Generator) -> None:
        self._rng = rng
        self._reach = arm.reach
        self._stride = BOUT * step * arm.units * (arm.levers > 0)
        self._step = step
        self._low, self._high = arm.working_range()
        self._velocity = rng.choice([-1.0, 1.0], len(arm.joints)) * self._speeds()
        self._bouts = 0

    def review(self, sight: Sight) -> Plan:
        """Plan the next bout."""
        self._bouts += 1
        plan = Plan(Status.EXPLORING, sight.tick + BOUT, goal=self._goal_near(sight))
        if self._bouts <= WARM_UP or self._bouts % CYCLE == 0:
            return plan._replace(pace=1.0)
        return plan._replace(waypoint=self._roam(np.array(sight.planned)))

    def _goal_near(self, sight: Sight) -> list[float]:
        direction = self._rng.standard_normal(3)
        distance = self._reach * np.exp(self._rng.uniform(np.log(0.03), np.log(0.5)))
        return list(sight.tip + direction * distance / np.linalg.norm(direction))

    def _roam(self, q: np.ndarray) -> list[float]:
        """Bounce each joint between its limits at its own speed, which covers postures evenly."""
        at_end = np.where(
            self._velocity > 0,
            q >= self._high - 0.1 * self._stride,
            q <= self._low + 0.1 * self._stride,
        )
        self._velocity = np.where(at_end, -np.sign(self._velocity) * self._speeds(), self._velocity)
        ahead = q + self._velocity * self._stride
        return list(ahead.clip(np.minimum(self._low, q), np.maximum(self._high, q)))

    def _speeds(self) -> np.ndarray:
        return self._rng.uniform(0.4, 1.0, len(self._stride))
