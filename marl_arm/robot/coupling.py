"""How the commanded joints drive the hinges."""

import numpy as np

from marl_arm.robot.arm import Arm


class Coupling:
    """From the commanded joints to the hinges, of which mimic joints make more."""

    def __init__(self, arm: Arm) -> None:
        self.matrix = np.zeros((len(arm.hinges), len(arm.joints)))
        for row, hinge in enumerate(arm.hinges):
            self.matrix[row, hinge.driver] = hinge.multiplier
        self._offsets = np.array([hinge.offset for hinge in arm.hinges])

    def hinges(self, q: np.ndarray) -> np.ndarray:
        """Return the hinges' positions."""
        return np.asarray(q @ self.matrix.T + self._offsets)
