"""Triangular fuzzy sets."""

from marl_arm.robot.lanes import Lane, Ops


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

    def memberships(self, value: Lane, xp: Ops) -> list[Lane]:
        """Return the membership of every set."""
        maximum, slope = xp.maximum, self._per_unit
        return [maximum(1 - abs(value - peak) * slope, 0.0) for peak in self.peaks]
