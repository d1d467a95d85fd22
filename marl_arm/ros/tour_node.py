"""A user of the graph that sends it goals in turn, and keeps score."""

from collections.abc import Callable
from typing import Any

from geometry_msgs.msg import Point, PointStamped

from marl_arm.ros.bulletin import BulletinReader, View
from marl_arm.ros.joint_reader import JointReader
from marl_arm.ros.node import RELIABLE, GraphNode


class TourNode(GraphNode):
    """Shows each tick to `guide`, and publishes the goal that it returns, if any."""

    def __init__(
        self, guide: Callable[[View, list[float]], list[float] | None], **options: Any
    ) -> None:
        super().__init__("tour", **options)
        self._guide = guide
        self._states: list[tuple[Any, list[float]]] = []
        self.reader = BulletinReader(self, self._on_view)
        self._goals = [
            self.create_publisher(PointStamped, f"{t}goal", RELIABLE) for t in self.setup.tip_topics
        ]
        self._joints = JointReader(self, self._on_state)

    def _on_state(self, _: float) -> None:
        self._states = [*self._states[-3:], (self._joints.stamp, self._joints.q)]

    def _on_view(self, view: View) -> None:
        q = next((q for stamp, q in self._states if stamp == view.stamp), self._joints.q)
        if q and (goal := self._guide(view, q)):
            self.send(goal)

    def send(self, goal: list[float]) -> None:
        """Publish a goal."""
        for number, publisher in enumerate(self._goals):
            x, y, z = goal[3 * number : 3 * number + 3]
            publisher.publish(PointStamped(point=Point(x=x, y=y, z=z)))
