"""A live view in the browser: one more node on the same topics."""

from typing import Any

from geometry_msgs.msg import Point, PointStamped
from sensor_msgs.msg import JointState

from marl_arm.learning.plan import Status
from marl_arm.robot.arm import Arm
from marl_arm.ros.body_link import follow_model
from marl_arm.ros.bulletin import BulletinReader, View
from marl_arm.ros.joint_reader import JointReader
from marl_arm.ros.node import RELIABLE, GraphNode
from marl_arm.ros.web_page import WebPage
from marl_arm.ros.wire import Data

RATE = 15.0


class WebNode(GraphNode):
    """With a real arm it has no publishers at all, unless `web_control` asks for them."""

    def __init__(self, name: str = "web_view", **options: Any) -> None:
        super().__init__(name, **options)
        setup = self.setup
        may_move = setup.simulated or setup.parameters.web_control
        self._page = WebPage(setup.real_arm, setup.parameters.web_port, may_move, setup.simulated)
        self._model = setup.real_arm
        self._view: View | None = None
        self._values: dict[str, list[float]] = {}
        self._joints, self._reader = JointReader(self), BulletinReader(self, self._on_view)
        topics = setup.tip_topics if may_move else []
        self._goals = [self.create_publisher(PointStamped, f"{t}goal", RELIABLE) for t in topics]
        self._locks = (
            self.create_publisher(JointState, "impair", RELIABLE) if setup.simulated else None
        )
        self.listen("action_values", self._on_values)
        follow_model(self, self._on_model)
        self.every(1 / RATE, self._update)
        self.get_logger().info(f"the live view is at {self._page.url}")

    def on_stop(self) -> None:
        """Stop serving the page."""
        self._page.close()

    def _on_view(self, view: View) -> None:
        self._view = view
        self._page.add_error(view.distance)

    def _on_model(self, model: Arm) -> None:
        self._model = model

    def _on_values(self, data: Data) -> None:
        joint, *values = data
        self._values[self.arm.joint_names[int(joint)]] = values

    def _update(self) -> None:
        while not self._page.requests.empty():
            kind, which, value = self._page.requests.get()
            if kind == "goal":
                x, y, z = map(float, value)
                self._goals[which].publish(PointStamped(point=Point(x=x, y=y, z=z)))
            elif self._locks is not None:
                self._locks.publish(JointState(name=[which], velocity=[0.0 if value else -1.0]))
        status, tips = self._reader.status, self._reader.tip
        if self._joints.q and tips:
            idle = status in (Status.WAITING, Status.DISABLED, Status.FAULT)
            goals = tips if idle or self._view is None else self._view.goal
            self._page.show(self._model, self._joints.q, tips, goals, status)
            self._page.show_values(
                {n: self._values[n] for n in self.arm.joint_names if n in self._values}
            )
