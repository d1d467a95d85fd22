"""The learned body over ROS: the observer fits it, and publishes it on `model` as a URDF."""

import math
from collections import deque
from collections.abc import Callable
from statistics import median

from builtin_interfaces.msg import Time
from std_msgs.msg import String

from marl_arm.learning.body import model_of
from marl_arm.learning.memory import Memory
from marl_arm.learning.observers import Observers
from marl_arm.robot.arm import Arm
from marl_arm.robot.lanes import ONE, Vector
from marl_arm.ros.node import LATCHED, GraphNode
from marl_arm.ros.points import PointReader
from marl_arm.ros.tip_sensor import TipSensor


def follow_model(node: GraphNode, callback: Callable[[Arm], None]) -> None:
    """Call back with each geometry that is learned."""
    node.create_subscription(String, "model", lambda text: callback(model_of(text.data)), LATCHED)


class BodyLink:
    """The observer's end. It fits a little after each command has gone, so no tick waits."""

    def __init__(
        self, node: GraphNode, points: PointReader, memory: Memory, observer: Observers
    ) -> None:
        self._node, self._memory, self._observer = node, memory, observer
        self._sensor = TipSensor(node, points)
        setup = node.setup
        self._most = setup.max_correction
        self._gaps: deque[float] = deque([0.0], maxlen=5)
        self._note = ""
        self._models = node.create_publisher(String, "model", LATCHED)
        if setup.has_camera or not setup.simulated:
            import scipy.optimize  # noqa: F401  (later, the import would cost several ticks)
        if memory.body.error is not None:
            self._adopt()

    def sense(self, stamp: Time, q: Vector, fresh: bool) -> None:
        """Take in what has been measured since the last tick, if the posture is `fresh` too."""
        trail = self._sensor.trail
        for tips, age in self._sensor.measurements(stamp, q):
            if not fresh:
                continue
            if self._most < math.inf:
                posture = trail.at(age + self._memory.body.lag)
                pairs = zip(tips, self._node.arm.tip_lanes(posture, ONE), strict=True)
                self._gaps.append(math.hypot(*(a - b for a, b in pairs if a == a)))
                if self._gaps[-1] > self._most:
                    continue
            self._observer.sensing.add(tips, trail, age)

    def work(self) -> None:
        """Fit a little."""
        body = self._memory.body
        if body.work():
            self._memory.remodel()
            self._adopt()
        if body.notice:
            miss = f", to {1000 * body.error:.2f} mm" if body.error is not None else ""
            self._node.get_logger().info(body.notice + miss)
            body.notice = ""

    def retry(self) -> None:
        """Give a sensor that was at fault another chance."""
        self._memory.body.clear_fault()
        self._gaps.extend([0.0] * 5)

    def fault(self) -> str:
        """Say if the sensor cannot be believed."""
        if median(self._gaps) > self._most:
            return (
                "measured_tip is far from the URDF's tip; check its units, frame and stamps, or "
                "raise max_correction"
            )
        return self._memory.body.fault

    def note(self, now: float) -> str:
        """Say what the user should know."""
        note = (
            self._sensor.trouble(now, needed=self._memory.body.model is not self._node.arm)
            or self._memory.body.concern
        )
        if note != self._note and note and self._node.setup.simulated:
            self._node.get_logger().info(note)  # On a real arm, the bulletin logs it.
        self._note = note
        return note

    def _adopt(self) -> None:
        body, setup = self._memory.body, self._node.setup
        assert body.model is not None
        self._observer.remodel(body.model.narrowed(setup.rules.limit_margin))
        self._models.publish(String(data=body.urdf()))
