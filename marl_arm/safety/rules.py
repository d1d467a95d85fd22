"""What the guard allows, and the objects that follow from it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from marl_arm.robot.arm import Arm
from marl_arm.robot.limits import Motion, step_at_rate

if TYPE_CHECKING:
    from marl_arm.safety.clearance import Clearance

#: Commands stay this far under a speed limit, which leaves room for jitter in their timing.
HEADROOM = 0.95


@dataclass(frozen=True)
class Rules:
    """The defaults are those for a real arm. config/marl_arm.yaml describes each."""

    limit_margin: float = 0.05
    speed_share: float = 0.2
    max_speed: float = 0.5
    max_acceleration: float = 2.0
    collisions: bool = True
    floor: float = 0.0
    workspace: Sequence[float] = ()
    clearance: float | None = None
    timeout: float = 0.2
    max_tracking_error: float = 0.25

    def motion(self, arm: Arm, max_step: float, rate: float) -> Motion:
        """Turn the speed and acceleration limits into steps."""
        headroom = HEADROOM if self.max_speed < math.inf else 1.0
        step = min(max_step, headroom * step_at_rate(arm, rate, self.speed_share, self.max_speed))
        return Motion(max_step, step, max(1.0, step * rate**2 / (HEADROOM * self.max_acceleration)))

    def clearance_of(self, arm: Arm) -> "Clearance | None":
        """Load the collision model, if collisions are checked."""
        if not self.collisions:
            return None
        from marl_arm.safety.clearance import Clearance  # Pinocchio takes 50 MB

        margin = self.clearance or 0.002 + 0.01 * arm.reach
        return Clearance(
            arm, margin, self.floor if self.floor > -math.inf else None, self.workspace
        )


#: The simulated arm keeps only the URDF's own limits, as under the reach protocol.
SIMULATION = Rules(
    0.0, 1.0, math.inf, math.inf, False, timeout=math.inf, max_tracking_error=math.inf
)
