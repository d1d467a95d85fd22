"""Closing the loop on a measured tip that is noisy, late, and sometimes wrong or missing."""

from marl_arm.robot.lanes import Lane, Ops, Vector

#: Each measurement moves the correction this share of the way.
BLEND = 0.4
#: Within this share of reach a measurement is believed at once, and beyond it only if it repeats.
GATE, REPEATS = 0.02, 3
#: The very same value again counts as this share of a repeat.
ECHO = 0.25


class TipCorrection:
    """How far a sensor has lately seen one tip from the model's, on one arm or on a batch.

    Acting on the model's tip plus this, the encoders give the quick part of the feedback and the
    sensor the true part. So a slow sensor cannot make the arm oscillate.
    """

    def __init__(self, reach: float, xp: Ops) -> None:
        self._gate, self._xp = (GATE * reach) ** 2, xp
        self.offset: Vector = (0.0, 0.0, 0.0)
        self._last: Vector = self.offset
        self._measured: Vector = self.offset
        self._modelled: Vector = self.offset
        self._repeats: Lane = 0

    def add(self, measured: Vector, modelled: Vector) -> None:
        """Take a measurement, or NaN, with the model's tip for the posture of its moment."""
        where, total = self._xp.where, measured[0] + measured[1] + measured[2]
        # A slow sensor's last word may be passed again. If the arm has moved on, it is void.
        same = _square(measured, self._measured) == 0
        missing = (total != total) | (same & (_square(modelled, self._modelled) > 0))
        self._measured, self._modelled = measured, modelled
        gap = [
            where(missing, o, a - b)
            for a, b, o in zip(measured, modelled, self.offset, strict=True)
        ]
        usual = _square(gap, self.offset) <= self._gate
        # Outliers are scattered, but a real change shows about the same gap again and again.
        again = _square(gap, self._last) <= 25 * self._gate
        repeats = self._repeats * again + where(same, ECHO, 1.0)
        self._repeats = where(missing, self._repeats, where(usual, 0, repeats))
        self._last = [where(missing, last, new) for last, new in zip(self._last, gap, strict=True)]
        share = where(usual, BLEND, 1.0 * (self._repeats >= REPEATS))
        self.offset = [old + share * (new - old) for old, new in zip(self.offset, gap, strict=True)]


def _square(a: Vector, b: Vector) -> Lane:
    return (a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2 + (a[2] - b[2]) ** 2
