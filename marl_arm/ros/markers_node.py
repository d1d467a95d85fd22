"""Markers for RViz: the goal and its handle, the tip's trail, the error and the status."""

from collections import deque
from typing import Any

from geometry_msgs.msg import Point, Vector3
from std_msgs.msg import ColorRGBA
from visualization_msgs.msg import Marker, MarkerArray

from marl_arm.learning.plan import Status
from marl_arm.robot.arm import Arm
from marl_arm.robot.lanes import ONE, Vector, moved
from marl_arm.ros.body_link import follow_model
from marl_arm.ros.bulletin import BulletinReader, View
from marl_arm.ros.goal_marker import GoalMarker
from marl_arm.ros.joint_reader import JointReader
from marl_arm.ros.node import RELIABLE, GraphNode

RATE = 20.0
TRAIL = 100
GREEN = ColorRGBA(r=0.1, g=0.8, b=0.3, a=0.6)
GREY = ColorRGBA(r=0.7, g=0.7, b=0.7, a=0.5)
RED = ColorRGBA(r=0.9, g=0.15, b=0.15, a=0.8)
ORANGE = ColorRGBA(r=0.95, g=0.55, b=0.1, a=0.9)
WHITE = ColorRGBA(r=1.0, g=1.0, b=1.0, a=1.0)
CYAN = ColorRGBA(r=0.1, g=0.9, b=0.9, a=0.9)
IDLE = (Status.WAITING, Status.DISABLED, Status.FAULT)
GOAL_COLOURS = {Status.EXPLORING.value: GREY, Status.BLOCKED.value: RED}


class MarkersNode(GraphNode):
    """Draws what the observer publishes, at sizes that suit the arm."""

    def __init__(self, name: str = "markers", **options: Any) -> None:
        super().__init__(name, **options)
        self._views: deque[View] = deque(maxlen=TRAIL)
        self._reader = BulletinReader(self, self._views.append)
        self._markers = self.create_publisher(MarkerArray, "markers", RELIABLE)
        self._handles = [GoalMarker(self, topic) for topic in self.setup.tip_topics]
        self._model: Arm | None = None
        self._joints: JointReader | None = None
        follow_model(self, self._on_model)
        self.every(1 / RATE, self._draw)

    def _on_model(self, model: Arm) -> None:
        self._model, self._joints = model, self._joints or JointReader(self)

    def _body_markers(self) -> list[Marker]:
        """Draw the learned geometry: its links, and each joint's axis."""
        if self._model is None or self._joints is None or not self._joints.q:
            return []
        links = self._marker("learned_links", Marker.LINE_STRIP, 0.012, CYAN)
        links.points = [_point(point) for point in self._model.skeleton(self._joints.q)]
        axes, half = (
            self._marker("learned_axes", Marker.LINE_LIST, 0.006, WHITE),
            0.08 * self._model.reach,
        )
        frames = self._model.frames(self._joints.q, ONE)[:-1]
        axes.points = [_point(moved(f[9:], f[6:9], end)) for f in frames for end in (-half, half)]
        return [links, axes]

    def _draw(self) -> None:
        status, tip = self._reader.status, self._reader.tip
        view = self._views[-1] if self._views and status not in IDLE else None
        if tip and status != Status.EXPLORING:
            for number, handle in enumerate(self._handles):
                handle.follow((view.goal if view else tip)[3 * number : 3 * number + 3])
        if not self._markers.get_subscription_count():
            return
        text = self._marker(
            "status", Marker.TEXT_VIEW_FACING, 0.08, RED if status == Status.FAULT else WHITE
        )
        text.text, text.pose.position = (
            status,
            _point(moved(self.arm.shoulder, (-0.6, -0.4, 0.8), 0.8 * self.setup.real_arm.reach)),
        )
        markers = [m for tip in range(len(self._handles)) for m in self._tip_markers(tip, view)]
        self._markers.publish(MarkerArray(markers=[*markers, *self._body_markers(), text]))

    def _tip_markers(self, tip: int, view: View | None) -> list[Marker]:
        status, lanes = self._reader.status, slice(3 * tip, 3 * tip + 3)
        goal = self._marker("goal", Marker.SPHERE, 0.05, GOAL_COLOURS.get(status, GREEN))
        error = self._marker("error", Marker.LINE_LIST, 0.006, RED)
        trail = self._marker("trail", Marker.LINE_STRIP, 0.006, ORANGE)
        if view and len(self._views) > 1:
            goal.pose.position = _point(view.goal[lanes])
            error.points = [_point(view.tip[lanes]), _point(view.goal[lanes])]
            trail.points = [_point(past.tip[lanes]) for past in self._views]
        else:
            goal.action = error.action = trail.action = Marker.DELETE
        goal.id = error.id = trail.id = tip
        return [goal, error, trail]

    def _marker(self, name: str, kind: int, size: float, colour: ColorRGBA) -> Marker:
        size *= self.setup.real_arm.reach
        marker = Marker(ns=name, type=kind, color=colour, scale=Vector3(x=size, y=size, z=size))
        marker.header.frame_id = self.setup.base_frame
        return marker


def _point(vector: Vector) -> Point:
    return Point(x=vector[0], y=vector[1], z=vector[2])
