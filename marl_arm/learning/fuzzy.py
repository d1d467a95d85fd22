"""Triangular fuzzy sets."""

import numpy as np

from marl_arm.robot.lanes import Lane, Ops

_SIDES = np.array([[0], [1]])


class Partition:
    """Evenly spaced triangular sets, each falling to zero at its neighbours' peaks.

    A value belongs to two neighbouring sets at most, with memberships that add up to one.
    """

    def __init__(self, low: float, high: float, count: int) -> None:
        self.count = count
        self.peaks = [low + (high - low) * index / (count - 1) for index in range(count)]
        self._low = low
        self._per_unit = (count - 1) / (high - low)

    def locate(self, value: Lane, xp: Ops) -> tuple[Lane, Lane]:
        """Return the lower of the two sets that hold a value, and its membership of the upper."""
        place = (value - self._low) * self._per_unit
        index = xp.truncate(xp.minimum(place, self.count - 1.5))
        return index, place - index

    def memberships(self, value: Lane, xp: Ops, first: int = 0) -> list[Lane]:
        """Return the membership of every set from the `first` on."""
        memberships = []
        for peak in self.peaks[first:]:
            memberships.append(xp.maximum(1 - abs(value - peak) * self._per_unit, 0.0))
        return memberships


class Ring:
    """Triangular sets evenly spaced round a circle, with the first peak at angle zero.

    Neighbours share `overlap` of a triangle's base, which is at most a half.
    """

    def __init__(self, count: int, overlap: float) -> None:
        self.count = count
        #: Half of a triangle's base, in spacings.
        self._half = 0.5 / (1 - overlap)

    def fuzzify(self, angles: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return the two sets beside each angle and its memberships, scaled to add up to one."""
        place = angles * (self.count / (2 * np.pi))
        lower = np.floor(place)
        heights = np.maximum(self._half - np.abs(place - lower - _SIDES), 0.0)
        return (lower.astype(np.intp) + _SIDES) % self.count, heights / (heights[0] + heights[1])
