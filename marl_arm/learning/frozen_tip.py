"""Noticing a tip sensor that repeats itself while the arm moves."""

import math

from marl_arm.learning.trail import MAX_LAG
from marl_arm.robot.lanes import Vector

#: The sensor stands within the first share of reach, while the model's tip goes beyond the second.
STILL, MOVED = 0.005, 0.05
#: With no model, the sensor repeats itself exactly while the posture changes by this much.
TURNED = 0.5


class FrozenTip:
    """Compares each measurement of one tip with the first one that was at the same place.

    Args:
        reach: The model's, or None if there is no model.
    """

    def __init__(self, reach: float | None) -> None:
        self._still, self._moved = (STILL * reach, MOVED * reach) if reach else (0.0, TURNED)
        self._tip: Vector = (math.inf,) * 3
        self._witness: Vector = ()
        self._count = 0

    def shown_by(self, tip: Vector, witness: Vector) -> bool:
        """Say whether the sensor is frozen. The witness is the model's tip, or else the posture."""
        if math.dist(tip, self._tip) > self._still:
            self._tip, self._witness, self._count = tip, witness, 0
        else:
            self._count += math.dist(witness, self._witness) > self._moved
        return self._count > MAX_LAG
