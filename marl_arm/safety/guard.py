"""The guard: it turns whatever is asked into a stream of commands that keeps every limit."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from marl_arm.robot.arm import Arm
from marl_arm.robot.lanes import ONE
from marl_arm.robot.limits import CommandLimits, Motion

if TYPE_CHECKING:
    from marl_arm.safety.clearance import Clearance

#: A start this many radians outside a limit, or this share of reach inside something, is a mistake.
FAR_OUT, DEEP = 0.4, 0.1


class Guard:
    """Keeps position, speed and acceleration limits and, given a `clearance`, avoids collisions.

    Attributes:
        sent: The last command, or None before the first and after `release`.
    """

    def __init__(self, arm: Arm, motion: Motion, clearance: "Clearance | None" = None) -> None:
        # The lead is twice the team's own, since the guard's measurement may be a tick older.
        self._limits = CommandLimits(arm, motion._replace(lead=2 * motion.lead), ONE)
        self._brakes = (motion.step / motion.ramp * arm.units).tolist()
        self._arm, self._clearance, self._avoidance = arm, clearance, None
        if clearance is not None:
            from marl_arm.safety.avoidance import Avoidance

            self._avoidance = Avoidance(clearance, motion.step * arm.units, motion.ramp)
        self.sent: list[float] | None = None
        self._before: list[float] = []

    @property
    def moving(self) -> bool:
        """Whether the last command differed from the one before."""
        return self.sent is not None and self.sent != self._before

    @property
    def obstacle(self) -> str:
        """The two things that were about to meet when a move was last bent or stopped."""
        return self._avoidance.obstacle if self._avoidance else ""

    def impossible(self, q: Sequence[float]) -> str:
        """Say why the arm cannot really be in a posture, or return an empty text."""
        for joint, position in zip(self._arm.joints, q, strict=True):
            if (
                not joint.lower - FAR_OUT * joint.unit
                <= position
                <= joint.upper + FAR_OUT * joint.unit
            ):
                return f"{joint.name} reads {position:.3g}, far past its limits; check joint_map"
        if self._clearance is not None and len(self._clearance.margins):
            distances = self._clearance.distances(np.array(q), range(len(self._clearance.margins)))
            if distances.min() < -DEEP * self._arm.reach:
                pair = self._clearance.describe(int(distances.argmin()))
                return f"{pair} overlap by {-distances.min():.2g} m; check floor and workspace"
        return ""

    def release(self) -> None:
        """Make the next command start from the measured posture."""
        self.sent = None

    def command(self, targets: Sequence[float], q: Sequence[float]) -> list[float]:
        """Return the allowed command that is nearest to finite targets."""
        if self.sent is None:
            self.sent = self._before = list(q)
        sent, ranges = self.sent, self._limits.ranges(q, self.sent, self._before)
        allowed = list(map(ONE.clip, targets, *ranges))
        if self._avoidance is not None:
            start = np.array(sent)
            low, high = ranges - start
            move = self._avoidance.bend(start, allowed - start, low, high)
            if move is None:
                return self.brake()
            allowed = (start + move).tolist()
        self.sent, self._before = allowed, sent
        return allowed

    def brake(self) -> list[float]:
        """Slow down along the last move, as hard as is allowed."""
        sent = self.sent or []
        moves = [a - b for a, b in zip(sent, self._before, strict=True)]
        ticks = max(abs(move) / brake for move, brake in zip(moves, self._brakes, strict=True))
        share = 1 - 1 / ticks if ticks > 1 + 1e-9 else 0.0
        self.sent, self._before = [a + share * m for a, m in zip(sent, moves, strict=True)], sent
        return self.sent
