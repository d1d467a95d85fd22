"""Simulated arms, behind the one interface that the simulator node drives."""

from abc import ABC, abstractmethod

import numpy as np

from marl_arm.robot.arm import Arm


class Plant(ABC):
    """Joints that follow position targets.

    Attributes:
        q, velocity, effort: The joints' state, in the arm's joint order.
        impairment: A speed that each joint cannot pass, to simulate a fault. Zero locks it.
    """

    def __init__(self, arm: Arm) -> None:
        self.arm = arm
        self.place(arm.home)
        self.velocity = np.zeros_like(self.q)
        self.effort = np.zeros_like(self.q)
        self.impairment = np.full_like(self.q, np.inf)

    def place(self, q: np.ndarray) -> None:
        """Put the arm in a posture, before it has moved."""
        self.q, self._setpoint, self._target = q.copy(), q.copy(), q.copy()

    @abstractmethod
    def command(self, target: np.ndarray, duration: float) -> None:
        """Set a target, to be reached in `duration` seconds."""

    @abstractmethod
    def advance(self, seconds: float) -> None:
        """Let time pass."""


class IdealPlant(Plant):
    """An arm without mass: it is at its target by the next measurement."""

    def command(self, target: np.ndarray, duration: float) -> None:
        self._target = target.clip(self.arm.lower, self.arm.upper)

    def advance(self, seconds: float) -> None:
        most = self.impairment * max(seconds, 1e-12)
        self.q = self._target.clip(self.q - most, self.q + most)
