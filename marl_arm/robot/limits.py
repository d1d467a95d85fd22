"""The limits on each tick's command. The agents plan within them, and the guard enforces them."""

import math
from typing import NamedTuple

from marl_arm.robot.arm import Arm
from marl_arm.robot.lanes import Lane, Ops, Vector


class Motion(NamedTuple):
    """How briskly an arm may move. A prismatic joint gets 0.2 m for each radian."""

    #: How far a target may be from the measured position.
    lead: float
    #: How far a target may be from the one before.
    step: float
    #: The ticks from rest to a full step. At one, acceleration is not limited.
    ramp: float = 1.0


def step_at_rate(arm: Arm, rate: float, share: float = 1.0, speed: float = math.inf) -> float:
    """Return the step that keeps each joint under `speed` and a share of its velocity limit."""
    return min(speed, *(share * joint.velocity / joint.unit for joint in arm.joints)) / rate


class CommandLimits:
    """Works out where each joint's next target may lie."""

    def __init__(self, arm: Arm, motion: Motion, xp: Ops) -> None:
        self._xp, self._ramp = xp, motion.ramp
        self.joints = [
            (j.lower, j.upper, motion.lead * j.unit, motion.step * j.unit) for j in arm.joints
        ]

    def ranges(self, q: Vector, sent: Vector, before: Vector) -> tuple[list[Lane], list[Lane]]:
        """Return the lowest and the highest targets, given the measurement and the last two.

        Where limits conflict, the later wins: position, step, lead, acceleration. So a joint that
        is outside its position limits is led back, and never thrown back.
        """
        clip, ramp, lows, highs = self._xp.clip, self._ramp, [], []
        for at, last, previous, (lower, upper, lead, step) in zip(
            q, sent, before, self.joints, strict=True
        ):
            if ramp > 1:
                # Closing a share of the room in each tick never needs more than a gentle brake.
                lower, upper = last + (lower - last) / ramp, last + (upper - last) / ramp
            back, on, behind, ahead = last - step, last + step, at - lead, at + lead
            low = clip(clip(lower, back, on), behind, ahead)
            high = clip(clip(upper, back, on), behind, ahead)
            if ramp > 1:
                coast = 2 * last - previous
                back, on = clip(coast - step / ramp, back, on), clip(coast + step / ramp, back, on)
                low, high = clip(low, back, on), clip(high, back, on)
            lows.append(low)
            highs.append(high)
        return lows, highs
