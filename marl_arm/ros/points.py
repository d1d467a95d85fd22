"""Points from users, checked and brought into the base frame."""

from importlib.util import find_spec
from typing import Any

import numpy as np
from geometry_msgs.msg import Point
from rclpy.time import Time
from std_msgs.msg import Header

from marl_arm.checks import vectors
from marl_arm.errors import InputError, listing
from marl_arm.ros.node import GraphNode


class PointReader:
    """Knows the frames that the URDF fixes to the base and, where it is installed, asks tf2."""

    def __init__(self, node: GraphNode) -> None:
        self._base, prefix = node.setup.base_frame, node.setup.parameters.frame_prefix
        frames = node.arm.urdf.fixed_frames(node.arm.base_link)
        self._frames = {prefix + link: transform for link, transform in frames.items()} | frames
        self._tf2: Any = None
        if find_spec("tf2_ros"):
            import tf2_ros

            self._tf2, self._buffer = tf2_ros, tf2_ros.Buffer()
            self._listener = tf2_ros.TransformListener(self._buffer, node)

    def read(self, what: str, header: Header, point: Point) -> list[float]:
        """Return a point in the base frame, or refuse it with the reason."""
        values = vectors(what, [point.x, point.y, point.z], 3)
        frame = header.frame_id.removeprefix("/") or self._base
        if frame not in self._frames:
            values = self._by_tf2(what, frame, values)
        elif frame != self._base:
            values = self._frames[frame][:3] @ [*values, 1.0]
        return list(vectors(what, values, 3).tolist())

    def _by_tf2(self, what: str, frame: str, point: np.ndarray) -> np.ndarray:
        if self._tf2 is None or not self._buffer.can_transform(self._base, frame, Time()):
            why = "tf2 does not link it to the base" if self._tf2 else "tf2_ros is not installed"
            raise InputError(
                f"{what} is in frame '{frame}', but {why}; use {listing(self._frames)}"
            )
        latest = self._buffer.lookup_transform(self._base, frame, Time()).transform
        turn, shift = latest.rotation, latest.translation
        axis = np.array([turn.x, turn.y, turn.z])
        turned = point + 2 * np.cross(axis, np.cross(axis, point) + turn.w * point)
        return np.asarray(turned + np.array([shift.x, shift.y, shift.z]))
