"""Markers for RViz: the goal, the tip's trail and the error."""

from collections import deque
from typing import Any

from geometry_msgs.msg import Point, Vector3
from std_msgs.msg import ColorRGBA
from visualization_msgs.msg import Marker, MarkerArray

from marl_arm.learning.plan import Status
from marl_arm.robot.lanes import Vector
from marl_arm.ros.bulletin import BulletinReader, View
from marl_arm.ros.node import RELIABLE, GraphNode

RATE = 20.0
TRAIL = 100
GREEN = ColorRGBA(r=0.1, g=0.8, b=0.3, a=0.6)
GREY = ColorRGBA(r=0.7, g=0.7, b=0.7, a=0.5)
RED = ColorRGBA(r=0.9, g=0.15, b=0.15, a=0.8)
ORANGE = ColorRGBA(r=0.95, g=0.55, b=0.1, a=0.9)
GOAL_COLOURS = {Status.EXPLORING.value: GREY, Status.BLOCKED.value: RED}


class MarkersNode(GraphNode):
    """Draws what the observer publishes, at sizes that suit the arm."""

    def __init__(self, name: str = "markers", **options: Any) -> None:
        super().__init__(name, **options)
        self._views: deque[View] = deque(maxlen=TRAIL)
        self._reader = BulletinReader(self, self._views.append)
        self._markers = self.create_publisher(MarkerArray, "markers", RELIABLE)
        self.every(1 / RATE, self._draw)

    def _draw(self) -> None:
        if len(self._views) < 2 or not self._markers.get_subscription_count():
            return
        view = self._views[-1]
        goal = self._marker("goal", Marker.SPHERE, 0.07, GOAL_COLOURS.get(view.status, GREEN))
        goal.pose.position = _point(view.goal)
        error = self._marker("error", Marker.LINE_LIST, 0.006, RED)
        error.points = [_point(view.tip), _point(view.goal)]
        trail = self._marker("trail", Marker.LINE_STRIP, 0.006, ORANGE)
        trail.points = [_point(past.tip) for past in self._views]
        if self._reader.status in (Status.WAITING, Status.DISABLED):
            goal.action = error.action = Marker.DELETE
        self._markers.publish(MarkerArray(markers=[goal, error, trail]))

    def _marker(self, name: str, kind: int, size: float, colour: ColorRGBA) -> Marker:
        size *= self.arm.reach
        marker = Marker(ns=name, type=kind, color=colour, scale=Vector3(x=size, y=size, z=size))
        marker.header.frame_id = self.arm.base_link
        return marker


def _point(vector: Vector) -> Point:
    return Point(x=vector[0], y=vector[1], z=vector[2])
