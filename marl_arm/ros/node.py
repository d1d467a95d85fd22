"""What all nodes of the graph have in common."""

import time
from collections.abc import Callable
from typing import Any

from rcl_interfaces.msg import ParameterDescriptor
from rclpy.clock import Clock, ClockType
from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy
from std_msgs.msg import Float64MultiArray

from marl_arm.errors import InputError, suggestion
from marl_arm.ros.cdr import deserialize, serialize
from marl_arm.ros.parameters import Parameters, flag
from marl_arm.ros.setup import Setup
from marl_arm.ros.wire import Data

RELIABLE = QoSProfile(depth=10)
COMMANDS = QoSProfile(depth=1)
#: Hears reliable and best-effort publishers alike.
SENSOR = QoSProfile(depth=10, reliability=ReliabilityPolicy.BEST_EFFORT)
LATCHED = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)


class GraphNode(Node):
    """A node that declares the graph's parameters and loads what they name.

    Nodes that share a process can share one `setup`, which saves reading the files again.
    """

    def __init__(self, name: str, setup: Setup | None = None, **options: Any) -> None:
        super().__init__(name, **options)
        defaults = Parameters().for_ros()
        values = {
            key: self.declare_fixed(key, defaults[key], description)
            for key, description in Parameters.descriptions().items()
        }
        for key in self._parameter_overrides:
            if key not in (*values, "simulated") and not self.has_parameter(key):
                raise InputError(f"unknown parameter '{key}'; {suggestion(key, values)}")
        simulated = self.declare_fixed("simulated", False, "Whether the arm is the simulator")
        self.setup = setup or Setup.load(Parameters.read(values), flag("simulated", simulated))
        self.arm = self.setup.arm
        self._complaints: dict[str, float] = {}
        self._steady = Clock(clock_type=ClockType.STEADY_TIME)

    def declare_fixed(self, name: str, default: object, description: str) -> Any:
        """Declare a read-only parameter of any type, so that 50 and 50.0 both serve."""
        descriptor = ParameterDescriptor(
            description=description, read_only=True, dynamic_typing=True
        )
        return self.declare_parameter(name, default, descriptor).value

    def on_stop(self) -> None:
        """Do what must be done before the process ends."""

    def every(self, seconds: float, callback: Callable[[], object]) -> None:
        """Call back on the steady clock, which runs whether or not simulated time does."""
        self.create_timer(seconds, callback, clock=self._steady)

    def sender(self, topic: str) -> Callable[[Data], None]:
        """Return a function that publishes one of a tick's passes."""
        publish = self.create_publisher(Float64MultiArray, topic, RELIABLE).publish
        return lambda data: publish(serialize(data))

    def listen(self, topic: str, callback: Callable[[Data], None]) -> None:
        """Subscribe to one of a tick's passes."""

        def receive(message: bytes) -> None:
            if data := deserialize(message):
                callback(data)
            else:
                self.complain(f"ignoring a message on {topic} that is empty or has a layout")

        self.create_subscription(Float64MultiArray, topic, receive, RELIABLE, raw=True)

    def complain(self, text: str) -> None:
        """Log a warning, unless the same one was logged in the last two seconds."""
        now = time.monotonic()
        self._complaints = {said: at for said, at in self._complaints.items() if now - at < 2.0}
        if text not in self._complaints:
            self._complaints[text] = now
            self.get_logger().warning(text)
