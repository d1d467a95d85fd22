"""A team on a lagging arm behind the guard, with the rules for a real arm, and without ROS."""

import sys
from collections import deque
from pathlib import Path

import numpy as np

from marl_arm import Arm, Team
from marl_arm.learning.plan import Status
from marl_arm.ros.setup import TRAINING_TICKS
from marl_arm.safety.guard import Guard
from marl_arm.safety.rules import Rules

RATE = 20.0
REAL_ARMS = {
    "ur5": ("ur_description/urdf/ur5_robot.urdf", "tool0"),
    "panda": ("panda_description/urdf/panda.urdf", "panda_hand_tcp"),
    "so101": ("so_arm_description/urdf/so101.urdf", "gripper_frame_link"),
}


def real_arm(name: str) -> Arm:
    """Load an arm with its meshes from example-robot-data."""
    path, tip = REAL_ARMS[name]
    return Arm.from_urdf(real_file(path), tip)


def real_file(path: str) -> Path:
    """Locate one of example-robot-data's files."""
    for folder in sys.path:
        if (file := Path(folder, "cmeel.prefix/share/example-robot-data/robots", path)).exists():
            return file
    raise ModuleNotFoundError("this needs example-robot-data: pip install '.[bench]'")


class GuardedRun:
    """The arm covers a share `follow` of its gap in each tick, `delay` ticks late."""

    def __init__(
        self,
        arm: Arm,
        rules: Rules,
        seed: int,
        trained: bool = True,
        delay: int = 1,
        follow: float = 0.6,
        noise: float = 0.0,
    ) -> None:
        self.arm, self.rng = arm.narrowed(rules.limit_margin), np.random.default_rng(seed)
        self.motion, self.clearance = rules.motion(arm, 0.1, RATE), rules.clearance_of(arm)
        team = Team(arm, seed).learn(TRAINING_TICKS * trained)
        is_free = self.clearance.is_free if self.clearance else None
        self.crew = team.guarded_crew(self.arm, self.motion, is_free)
        self.crew.guard = Guard(self.arm, self.motion, self.clearance).command
        self._delay, self._follow, self._noise = delay, follow, noise * arm.reach
        self.place(self.free_posture())

    def place(self, q: np.ndarray) -> None:
        """Set the posture in which the run starts."""
        self.q, self._queue = q, deque([q] * self._delay)
        self.commands, self.postures = [q], [q]

    def free_posture(self) -> np.ndarray:
        """Draw a posture that the guard would allow."""
        while True:
            [q] = self.arm.random_postures(self.rng, 1)
            if self.clearance is None or self.clearance.is_free(q):
                return q

    def tick(self, goal: list[float] | None) -> Status:
        """Run a tick toward a goal or, with none, explore."""
        tip = self.rng.normal(self.arm.tips_flat(self.q), self._noise).tolist()
        self._queue.append(np.array(self.crew.tick(self.q.tolist(), goal, tip, goal is None)))
        self.commands.append(self._queue[-1])
        self.q = self.q + self._follow * (self._queue.popleft() - self.q)
        self.postures.append(self.q)
        return self.crew.observer.status()

    def visit(self, goal: np.ndarray, patience: int = 3000) -> tuple[Status, float]:
        """Go on until one status has stood for a second. Return it, and the error over reach."""
        steady = 0
        for _ in range(patience):
            status = self.tick(goal.tolist())
            steady = 0 if status is Status.REACHING else steady + 1
            if steady >= RATE:
                break
        return status, float(np.linalg.norm(self.arm.tip(self.q) - goal)) / self.arm.reach
