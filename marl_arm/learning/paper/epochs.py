"""The first paper's routine: epochs from one start toward one goal, with no road map."""

import math
from collections.abc import Sequence

import numpy as np

from marl_arm.learning.plan import TOLERANCE, Plan, Sight, Status
from marl_arm.learning.road_map import RoadMap
from marl_arm.robot.arm import Arm
from marl_arm.robot.lanes import Vector

EPOCH = 500
#: Table I's start, and Table II's pseudoinverse solution. Other arms take their goal from that.
START = np.radians([0.0, 20.0, 30.0, 40.0])
SOLUTION = np.radians([0.0, 24.1, 53.7, 59.8])


def from_home(arm: Arm, angles: np.ndarray) -> np.ndarray:
    """Apply the paper's angles to any arm, counting back from the tip."""
    sizes = (len(limb.arm.joints) for limb in arm.limbs)
    offsets = (
        np.concatenate([np.resize(angles[::-1], size)[::-1] for size in sizes])
        * arm.units
        * (arm.levers > 0)
    )
    return (arm.home + offsets).clip(arm.lower, arm.upper)


class WayToStart:
    """Drives an arm to the posture in which every epoch starts."""

    def __init__(self, arm: Arm, step: float) -> None:
        self._start, self._steps = from_home(arm, START), step * arm.units
        self._ticks = math.inf

    def plan(self, sight: Sight, status: Status) -> Plan | None:
        """Return the next leg, or None on arrival. A late servo gets time while it gains ground."""
        ticks = math.ceil(np.max(np.abs(self._start - sight.planned) / self._steps) - 1e-9)
        going = 0 < ticks < self._ticks
        self._ticks = ticks if going else math.inf
        return Plan(status, sight.tick + ticks, waypoint=self._start.tolist()) if going else None


class Epochs:
    """Plans one arm's exploring. Between epochs it drives back to the start, learning nothing."""

    def __init__(
        self, arm: Arm, step: float, rng: np.random.Generator, goal: Vector | None = None
    ) -> None:
        self._way, self._goal = WayToStart(arm, step), goal or self.default_goal(arm)

    @staticmethod
    def default_goal(arm: Arm) -> list[float]:
        """Return the default goal: on the paper's arm, 4 cm left of the start."""
        if arm.name == "paper_arm" and len(arm.joints) == len(START):
            return list((arm.tip(START) - [arm.reach / 3, 0, 0]).tolist())
        return list(arm.tips_flat(from_home(arm, SOLUTION)).tolist())

    def review(self, sight: Sight, experience: int) -> Plan:
        """Start an epoch, or the way back to its start."""
        epoch = Plan(Status.EXPLORING, sight.tick + EPOCH, pace=1.0)
        return (self._way.plan(sight, Status.EXPLORING) or epoch)._replace(goal=self._goal)


class Unguided:
    """Goes to the start that the agents learned from, and leaves the rest to them."""

    def __init__(self, arm: Arm, road_map: RoadMap, step: float) -> None:
        self._tolerance, self._way = TOLERANCE * arm.reach, WayToStart(arm, step)
        self.forget()

    def forget(self) -> None:
        """Go by way of the start again."""
        self._leg: Plan | None = Plan(Status.REACHING, until=0)

    def anticipate(self, goal: Vector, planned: Vector, locked: Sequence[int]) -> None:
        """Prepare nothing: the way is the same for every goal."""

    def review(self, sight: Sight) -> Plan:
        """Once at the start, only keep the status true."""
        if self._leg and sight.tick >= self._leg.until:
            self._leg = self._way.plan(sight, Status.REACHING)
        if self._leg:
            return self._leg
        if math.dist(sight.goal, sight.tip) <= self._tolerance:
            return Plan(Status.REACHED, far=self._tolerance, pace=1.0)
        return Plan(Status.REACHING, near=self._tolerance, pace=1.0)
