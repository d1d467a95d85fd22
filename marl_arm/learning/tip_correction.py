"""Closing the loop on a measured tip that is noisy, late and sometimes wrong."""

import math
from collections import deque
from statistics import median

from marl_arm.robot.arm import Arm
from marl_arm.robot.lanes import ONE, ZERO, Vector, difference, moved

#: Each measurement moves the correction this share of the way.
BLEND = 0.4
#: A sensor that disagrees by more than this share of reach is not believed.
MOST = 0.15


class TipCorrection:
    """The model's tip, plus how far the sensor has lately seen the real one from it.

    The encoders then give the quick part of the feedback and the sensor the true part, so a slow
    sensor cannot make the arm oscillate.
    """

    def __init__(self, arm: Arm, tip: int) -> None:
        self._arm, self._lanes = arm, slice(3 * tip, 3 * tip + 3)
        self._recent: deque[Vector] = deque(maxlen=3)
        self._offset: Vector = ZERO
        #: How far off the sensor is, in metres, while that is too far to believe.
        self.doubt = 0.0

    def add(self, q: Vector, tip: Vector) -> None:
        """Take a measurement, with the posture in which it was made. A lone outlier is lost."""
        self._recent.append(difference(tip, self._arm.tip_lanes(q, ONE)[self._lanes]))
        middle = [median(values) for values in zip(*self._recent, strict=True)]
        self.doubt = math.hypot(*middle) if math.hypot(*middle) > MOST * self._arm.reach else 0.0
        if self.doubt:
            return
        blend = BLEND if len(self._recent) > 1 else 1.0
        self._offset = moved(self._offset, difference(middle, self._offset), blend)

    def tip(self, q: Vector) -> Vector:
        """Return the corrected tip."""
        return moved(self._arm.tip_lanes(q, ONE)[self._lanes], self._offset, 1.0)
