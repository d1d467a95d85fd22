"""The limits that every command must keep, whoever chose it."""

import math
from collections.abc import Sequence

from marl_arm.robot.arm import Arm


def step_at_rate(arm: Arm, max_step: float, rate: float) -> float:
    """Return the largest step, in radians, that keeps every joint within its velocity limit."""
    return min(max_step, *(joint.velocity / joint.unit / rate for joint in arm.joints))


class CommandLimits:
    """Keeps targets within the position limits, and within `max_step` of the measured posture."""

    def __init__(self, arm: Arm, max_step: float) -> None:
        self._bounds = [(joint.lower, joint.upper, max_step * joint.unit) for joint in arm.joints]

    def apply(self, targets: Sequence[float], q: Sequence[float]) -> list[float] | None:
        """Return the nearest allowed targets, or None if a value is not finite."""
        if not math.isfinite(sum(targets) + sum(q)):
            return None
        allowed = []
        for target, position, (lower, upper, lead) in zip(targets, q, self._bounds, strict=True):
            target = lower if target < lower else upper if target > upper else target
            low, high = position - lead, position + lead
            allowed.append(low if target < low else high if target > high else target)
        return allowed
