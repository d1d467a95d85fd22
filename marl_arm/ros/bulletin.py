"""How things stand, on `status`, `diagnostics`, `tip`, `error` and `reward`: both ends."""

import math
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from builtin_interfaces.msg import Time
from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue
from geometry_msgs.msg import PointStamped, Vector3Stamped
from std_msgs.msg import Float64, String

from marl_arm.learning.plan import Status
from marl_arm.robot.lanes import Vector, moved
from marl_arm.ros.node import LATCHED, RELIABLE, GraphNode


class Bulletin:
    """The observer's publishers."""

    def __init__(self, node: GraphNode) -> None:
        self._status = Status.WAITING
        self._statuses = node.create_publisher(String, "status", LATCHED)
        topics = node.setup.tip_topics
        self._tips = [node.create_publisher(PointStamped, f"{t}tip", RELIABLE) for t in topics]
        self._errors = [
            node.create_publisher(Vector3Stamped, f"{t}error", RELIABLE) for t in topics
        ]
        self._rewards = node.create_publisher(Float64, "reward", RELIABLE)
        self._tip, self._error, self._reward = PointStamped(), Vector3Stamped(), Float64()
        self._tip.header.frame_id = node.setup.base_frame
        self._error.header = self._tip.header
        self._node = node
        self._diagnostics = node.create_publisher(
            DiagnosticArray, node.setup.diagnostics_topic, RELIABLE
        )
        self._reason = ""
        self._impaired: dict[str, str] = {}
        node.every(1.0, self._repeat)
        self._repeat()

    def announce(self, status: Status, reason: str = "") -> None:
        """Publish the status and the reason for it, if they have changed."""
        if status is not self._status or reason != self._reason:
            if status is Status.FAULT:
                self._node.get_logger().error(f"holding: {reason}")
            elif reason and not self._node.setup.simulated:
                self._node.complain(reason)
            self._status, self._reason = status, reason
            self._repeat()

    def report_joints(self, impaired: dict[str, str]) -> None:
        """Say which joints are locked or slow, if that has changed."""
        if impaired != self._impaired:
            for name in {**self._impaired, **impaired}:
                if impaired.get(name) != self._impaired.get(name):
                    self._node.get_logger().warning(f"{name} is {impaired.get(name, 'well again')}")
            self._impaired = impaired
            self._repeat()

    def post(self, stamp: Time, tip: Vector, error: Vector = (), reward: float = math.nan) -> None:
        """Publish the tip, and the error and the reward of a tick that had a goal."""
        self._tip.header.stamp = stamp
        point, vector = self._tip.point, self._error.vector
        for number, (tips, errors) in enumerate(zip(self._tips, self._errors, strict=True)):
            point.x, point.y, point.z = map(float, tip[3 * number : 3 * number + 3])
            tips.publish(self._tip)
            if error:
                vector.x, vector.y, vector.z = map(float, error[3 * number : 3 * number + 3])
                errors.publish(self._error)
        if not math.isnan(reward):
            self._reward.data = reward
            self._rewards.publish(self._reward)

    def _repeat(self) -> None:
        self._statuses.publish(String(data=self._status.value))
        self._diagnostics.publish(diagnosis(self._node, self._status, self._reason, self._impaired))


def diagnosis(
    node: GraphNode, status: Status | None, reason: str, joints: dict[str, str]
) -> DiagnosticArray:
    """Describe how a node stands."""
    level = DiagnosticStatus.WARN if joints or reason else DiagnosticStatus.OK
    entry = DiagnosticStatus(
        level=DiagnosticStatus.ERROR if status is Status.FAULT else level,
        name=node.get_fully_qualified_name(),
        hardware_id=node.arm.name,
        message=reason or (status.value if status else "ok"),
        values=[KeyValue(key=name, value=word) for name, word in joints.items()],
    )
    report = DiagnosticArray(status=[entry])
    report.header.stamp = node.get_clock().now().to_msg()
    return report


class View(NamedTuple):
    """One tick that had a goal, as any node can see it."""

    stamp: Time
    status: str
    tip: Vector
    goal: Vector

    @property
    def distance(self) -> float:
        """From the tip to the goal, in metres; of several tips, the worst."""
        return max(
            math.dist(self.tip[i : i + 3], self.goal[i : i + 3]) for i in range(0, len(self.tip), 3)
        )


class BulletinReader:
    """Joins each tick's `tip` and `error` messages, in whichever order they arrive.

    Attributes:
        tip: The tips, with or without a goal; empty until all have been heard.
    """

    def __init__(self, node: GraphNode, callback: Callable[[View], None]) -> None:
        self.status = Status.WAITING.value
        self._callback, self._count = callback, len(node.setup.tip_topics)
        #: The last stamp and value of each tip, and then of each error.
        self._heard: list[tuple[Time | None, Vector]] = [(None, ())] * (2 * self._count)
        node.create_subscription(String, "status", self._on_status, LATCHED)
        for number, topic in enumerate(node.setup.tip_topics):
            node.create_subscription(
                PointStamped, f"{topic}tip", partial(self._on_part, number), RELIABLE
            )
            on_error = partial(self._on_part, self._count + number)
            node.create_subscription(Vector3Stamped, f"{topic}error", on_error, RELIABLE)

    @property
    def tip(self) -> Vector:
        lanes = [x for _, tip in self._heard[: self._count] for x in tip]
        return lanes if len(lanes) == 3 * self._count else ()

    def _on_status(self, message: String) -> None:
        self.status = message.data

    def _on_part(self, place: int, message: PointStamped | Vector3Stamped) -> None:
        stamp, value = (
            message.header.stamp,
            message.point if place < self._count else message.vector,
        )
        self._heard[place] = stamp, (value.x, value.y, value.z)
        if all(heard == stamp for heard, _ in self._heard):
            tip, error = self.tip, [x for _, part in self._heard[self._count :] for x in part]
            self._heard = [(None, part) for _, part in self._heard]
            self._callback(View(stamp, self.status, tip, moved(tip, error, 1.0)))
