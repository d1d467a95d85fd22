"""The first paper's routine: epochs from one start toward one goal, with no road map."""

import math

import numpy as np

from marl_arm.learning.plan import TOLERANCE, Plan, Sight, Status
from marl_arm.learning.road_map import RoadMap
from marl_arm.robot.arm import Arm
from marl_arm.robot.lanes import Vector

EPOCH = 500
#: Table I's start, and Table II's pseudoinverse solution, whose tip is the goal.
START = np.radians([0.0, 20.0, 30.0, 40.0])
SOLUTION = np.radians([0.0, 24.1, 53.7, 59.8])


def _from_home(arm: Arm, angles: np.ndarray) -> np.ndarray:
    """Apply the paper's angles to any arm, counting back from the tip."""
    offsets = np.resize(angles[::-1], len(arm.joints))[::-1] * arm.units * (arm.levers > 0)
    return (arm.home + offsets).clip(arm.lower, arm.upper)


class Epochs:
    """Plans one arm's exploring. Between epochs it drives back to the start, learning nothing."""

    def __init__(
        self, arm: Arm, step: float, rng: np.random.Generator, goal: Vector | None = None
    ) -> None:
        self._start, self._steps = _from_home(arm, START), step * arm.units
        self._goal = goal or self.default_goal(arm)
        self._returning, self._ticks = False, 0

    @staticmethod
    def default_goal(arm: Arm) -> list[float]:
        """Return the goal that is learned unless the user gives one."""
        return list(arm.tip(_from_home(arm, SOLUTION)).tolist())

    def review(self, sight: Sight) -> Plan:
        """Start an epoch, or the way back to its start."""
        ticks = math.ceil(np.max(np.abs(self._start - sight.planned) / self._steps) - 1e-9)
        # A servo that lags gets more time for as long as it gains ground.
        self._returning = ticks > 0 and (not self._returning or ticks < self._ticks)
        self._ticks = ticks
        if self._returning:
            waypoint = self._start.tolist()
            return Plan(Status.EXPLORING, sight.tick + ticks, waypoint=waypoint, goal=self._goal)
        return Plan(Status.EXPLORING, sight.tick + EPOCH, pace=1.0, goal=self._goal)


class Unguided:
    """Leaves reaching to the agents alone: no detours, and no holding."""

    def __init__(self, arm: Arm, road_map: RoadMap, step: float) -> None:
        self._tolerance = TOLERANCE * arm.reach

    def forget(self) -> None:
        """There is nothing to forget."""

    def review(self, sight: Sight) -> Plan:
        """Only keep the status true."""
        if math.dist(sight.goal, sight.tip) <= self._tolerance:
            return Plan(Status.REACHED, far=self._tolerance, pace=1.0)
        return Plan(Status.REACHING, near=self._tolerance, pace=1.0)
