"""A goal that can be dragged in RViz: an interactive-marker server, on visualization_msgs alone."""

import math
import time

from geometry_msgs.msg import Point, PointStamped, Pose, Quaternion, Vector3
from rclpy.qos import QoSProfile
from std_msgs.msg import ColorRGBA
from visualization_msgs.msg import (
    InteractiveMarker,
    InteractiveMarkerControl,
    InteractiveMarkerFeedback,
    InteractiveMarkerPose,
    InteractiveMarkerUpdate,
    Marker,
)
from visualization_msgs.srv import GetInteractiveMarkers

from marl_arm.robot.lanes import Vector
from marl_arm.ros.node import RELIABLE, GraphNode

NAME = "goal"
#: The handle is left to the user's hand for this many seconds after it last moved.
HELD = 1.0
#: Orientations that put a control's x axis along x, y and z.
_HALF = math.sqrt(0.5)
_AXES = (Quaternion(w=1.0), Quaternion(z=_HALF, w=_HALF), Quaternion(y=-_HALF, w=_HALF))


class GoalMarker:
    """Publishes a goal for each drag. When let go it follows the goal, or else the tip."""

    def __init__(self, node: GraphNode, topic: str) -> None:
        self._base, self._reach = node.setup.base_frame, node.setup.real_arm.reach
        self._marker = self._handle()
        self._marker.scale /= math.sqrt(len(node.arm.tips))
        self._sequence, self._dragged = 0, -math.inf
        self._goals = node.create_publisher(PointStamped, f"{topic}goal", RELIABLE)
        qos = QoSProfile(depth=100)
        self._updates = node.create_publisher(
            InteractiveMarkerUpdate, f"{topic}goal_marker/update", qos
        )
        node.create_subscription(
            InteractiveMarkerFeedback, f"{topic}goal_marker/feedback", self._on_drag, RELIABLE
        )
        node.create_service(
            GetInteractiveMarkers, f"{topic}goal_marker/get_interactive_markers", self._on_get
        )

    def follow(self, point: Vector) -> None:
        """Put the handle on a point, unless the user has hold of it."""
        at = self._marker.pose.position
        moved = math.dist(point, (at.x, at.y, at.z)) > 1e-3 * self._reach
        if moved and time.monotonic() - self._dragged > HELD:
            self._move(Point(x=point[0], y=point[1], z=point[2]))

    def _on_drag(self, feedback: InteractiveMarkerFeedback) -> None:
        if feedback.marker_name != NAME:
            return
        self._dragged = time.monotonic()
        if feedback.event_type == InteractiveMarkerFeedback.POSE_UPDATE:
            self._goals.publish(PointStamped(header=feedback.header, point=feedback.pose.position))
            if feedback.header.frame_id == self._base:
                self._move(feedback.pose.position)

    def _move(self, position: Point) -> None:
        self._marker.pose = Pose(position=position)
        self._sequence += 1
        pose = InteractiveMarkerPose(header=self._marker.header, pose=self._marker.pose, name=NAME)
        kind = InteractiveMarkerUpdate.UPDATE
        self._updates.publish(
            InteractiveMarkerUpdate(seq_num=self._sequence, type=kind, poses=[pose])
        )

    def _on_get(
        self, _: GetInteractiveMarkers.Request, response: GetInteractiveMarkers.Response
    ) -> GetInteractiveMarkers.Response:
        response.sequence_number, response.markers = self._sequence, [self._marker]
        return response

    def _handle(self) -> InteractiveMarker:
        """A ball that moves in the view's plane, and an arrow for each axis."""
        size, control = 0.07 * self._reach, InteractiveMarkerControl
        colour, scale = ColorRGBA(r=1.0, g=1.0, b=1.0, a=0.35), Vector3(x=size, y=size, z=size)
        ball = Marker(type=Marker.SPHERE, color=colour, scale=scale)
        controls = [
            control(name=name, orientation=axis, interaction_mode=control.MOVE_AXIS)
            for name, axis in zip("xyz", _AXES, strict=True)
        ]
        controls.append(
            control(
                name="free", interaction_mode=control.MOVE_3D, always_visible=True, markers=[ball]
            )
        )
        marker = InteractiveMarker(name=NAME, scale=0.22 * self._reach, controls=controls)
        marker.header.frame_id = self._base
        return marker
