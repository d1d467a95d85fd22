"""A bare rclpy relay with the graph's shape: as many nodes, hops and bytes, but no work."""

import sys
from array import array
from collections.abc import Callable
from typing import Any

from rclpy.node import Node
from rclpy.serialization import serialize_message
from sensor_msgs.msg import JointState
from std_msgs.msg import Float64MultiArray
from trajectory_msgs.msg import JointTrajectory, JointTrajectoryPoint

from marl_arm.ros.node import COMMANDS, RELIABLE, SENSOR
from marl_arm.ros.runtime import StopRequest, ros_runtime
from marl_arm.ros.wire import frame_size


def route(joints: int) -> list[int]:
    """List the node that takes each hop: 0 is the observer, and the last is the guard."""
    down = list(range(1, joints + 1))
    return [0, *down, *down[-2::-1], *down[1:], joints + 1]


class Relay(Node):
    """Answers each of its messages with a ready-made one on the next topic.

    A `raw` relay passes bytes between its nodes, as the graph does, and builds no message there.
    """

    def __init__(self, index: int, joints: int, raw: bool, **options: Any) -> None:
        super().__init__(f"relay_{index}", **options)
        takers = route(joints)
        for hop in (hop for hop, taker in enumerate(takers) if taker == index):
            if hop == len(takers) - 1:
                point = JointTrajectoryPoint(positions=[0.0] * joints)
                names = [f"joint_{i}" for i in range(joints)]
                command = JointTrajectory(joint_names=names, points=[point])
                forward = self._forwarder("joint_trajectory", command, COMMANDS, raw=False)
            else:
                size = frame_size(joints) if hop < joints else 11
                data = Float64MultiArray(data=array("d", [0.0] * size))
                forward = self._forwarder(f"hop_{hop + 1}", data, RELIABLE, raw)
            if hop == 0:
                self.create_subscription(JointState, "joint_states", forward, SENSOR)
            else:
                self.create_subscription(
                    Float64MultiArray, f"hop_{hop}", forward, RELIABLE, raw=raw
                )

    def _forwarder(self, topic: str, message: Any, qos: Any, raw: bool) -> Callable[[Any], None]:
        publish = self.create_publisher(type(message), topic, qos).publish
        ready = serialize_message(message) if raw else message
        return lambda _: publish(ready)


if __name__ == "__main__":
    stop = StopRequest()
    with ros_runtime() as runtime:
        runtime.add(Relay, *map(int, sys.argv[1:4]), namespace=sys.argv[4])
        runtime.spin_until(lambda: stop.made)
