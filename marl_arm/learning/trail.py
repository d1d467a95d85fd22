"""An arm's last postures, among which a late measurement of the tip finds its own."""

import math
from collections import deque

from marl_arm.robot.lanes import Vector, difference, moved

#: The most ticks by which a measured tip may be older than it is said to be.
MAX_LAG = 4


def straddle(age: float, count: int) -> tuple[int, float]:
    """Of `count` postures, newest first, name the one just after an age, and how far after.

    An age beyond either end lies on the line through the last two there.
    """
    index = min(max(math.floor(age), 0), count - 2)
    return index, age - index


class Trail:
    """One posture for each tick, of one arm or of a batch."""

    def __init__(self, ticks: int = 0) -> None:
        self._postures: deque[Vector] = deque(maxlen=ticks + MAX_LAG + 1)

    def add(self, q: Vector) -> None:
        """Take this tick's posture. The arm counts as having stood in the first one."""
        if not self._postures:
            self._postures.extend([q] * MAX_LAG)
        self._postures.appendleft(q)

    def at(self, age: float) -> Vector:
        """Return the posture of so many ticks ago."""
        if not age:
            return self._postures[0]
        index, share = straddle(min(age, len(self._postures) - 1), len(self._postures))
        later, earlier = self._postures[index], self._postures[index + 1]
        return moved(later, difference(earlier, later), share)
