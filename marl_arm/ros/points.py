"""Points from users, checked and brought into the base frame."""

from geometry_msgs.msg import PointStamped

from marl_arm.checks import vectors
from marl_arm.errors import InputError, listing
from marl_arm.robot.arm import Arm


class PointReader:
    """Knows the frames that the URDF fixes to the base."""

    def __init__(self, arm: Arm) -> None:
        self._base = arm.base_link
        self._frames = arm.urdf.fixed_frames(arm.base_link)

    def read(self, what: str, message: PointStamped) -> list[float]:
        """Return a point in the base frame, or refuse it with the reason."""
        point = vectors(what, [message.point.x, message.point.y, message.point.z], 3)
        frame = message.header.frame_id.removeprefix("/") or self._base
        if frame not in self._frames:
            raise InputError(
                f"{what} is in frame '{frame}', which is not fixed to the base; use "
                f"{listing(self._frames)}"
            )
        if frame != self._base:
            point = self._frames[frame][:3] @ [*point, 1.0]
        return list(point.tolist())
