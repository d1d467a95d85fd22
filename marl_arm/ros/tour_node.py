"""A user of the graph that sends it goals in turn, and keeps score."""

from collections.abc import Callable
from typing import Any

from geometry_msgs.msg import Point, PointStamped
from sensor_msgs.msg import JointState

from marl_arm.ros.bulletin import BulletinReader, View
from marl_arm.ros.node import RELIABLE, SENSOR, GraphNode, positions


class TourNode(GraphNode):
    """Shows each tick to `guide`, and publishes the goal that it returns, if any."""

    def __init__(
        self, guide: Callable[[View, list[float]], list[float] | None], **options: Any
    ) -> None:
        super().__init__("tour", **options)
        self._guide = guide
        self._states: list[JointState] = []
        self.reader = BulletinReader(self, self._on_view)
        self._goals = self.create_publisher(PointStamped, "goal", RELIABLE)
        self.create_subscription(JointState, "joint_states", self._on_state, SENSOR)

    def _on_state(self, message: JointState) -> None:
        self._states = [*self._states[-3:], message]

    def _on_view(self, view: View) -> None:
        state = next((s for s in self._states if s.header.stamp == view.stamp), None)
        q = state and positions(state, self.arm.joint_names)
        if q and (goal := self._guide(view, q)):
            self.send(goal)

    def send(self, goal: list[float]) -> None:
        """Publish a goal."""
        self._goals.publish(PointStamped(point=Point(x=goal[0], y=goal[1], z=goal[2])))
