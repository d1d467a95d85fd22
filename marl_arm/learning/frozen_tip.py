"""Noticing a tip sensor that repeats itself while the arm moves."""

import math

from marl_arm.robot.arm import Arm
from marl_arm.robot.lanes import ONE, Vector

#: The sensor stands within the first share of reach, while the model's tip goes beyond the second.
STILL, MOVED = 0.005, 0.05
#: With no model, the sensor repeats itself exactly while the posture changes by this much.
TURNED = 0.5
#: It must show in this many measurements, so that a sensor may be late.
PATIENCE = 5


class FrozenTip:
    """Compares each measurement with the first one that was at the same place."""

    def __init__(self) -> None:
        self._q: Vector = ()
        self._tip: Vector = (math.inf,) * 3
        self._count = 0

    def shown_by(self, q: Vector, tip: Vector, model: Arm | None) -> bool:
        """Take a measurement, and say whether the sensor is frozen."""
        if math.dist(tip, self._tip) > (STILL * model.reach if model else 0.0):
            self._q, self._tip, self._count = tuple(q), tuple(tip), 0
        elif model is None:
            self._count += math.dist(q, self._q) > TURNED
        else:
            expected = math.dist(model.tip_lanes(q, ONE), model.tip_lanes(self._q, ONE))
            self._count += expected > MOVED * model.reach
        return self._count >= PATIENCE
