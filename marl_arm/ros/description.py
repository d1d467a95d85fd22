"""Taking the robot from a driver's `robot_description` topic."""

import atexit
import os
import tempfile

from marl_arm.errors import RosError
from marl_arm.ros.runtime import ros_runtime

PATIENCE = 10.0


def fetch_description(topic: str) -> str:
    """Wait for the URDF, and return the path of a file that holds it until this process ends."""
    with ros_runtime() as runtime:
        from rclpy.exceptions import InvalidTopicNameException
        from rclpy.node import Node
        from rclpy.qos import DurabilityPolicy, QoSProfile
        from std_msgs.msg import String

        node, texts = runtime.add(Node, f"marl_arm_description_{os.getpid()}"), set()
        latched = QoSProfile(depth=10, durability=DurabilityPolicy.TRANSIENT_LOCAL)
        try:
            node.create_subscription(
                String, topic, lambda message: texts.add(message.data), latched
            )
        except InvalidTopicNameException:
            raise RosError(f"'{topic}' is not a valid topic name") from None
        if not runtime.spin_until(lambda: texts, PATIENCE):
            raise RosError(
                f"no robot was given, and none came on {topic} in {PATIENCE:g} s; start the "
                "driver, or name the robot's file"
            )
        if runtime.spin_until(lambda: len(texts) > 1, 0.5):
            raise RosError(f"{topic} holds more than one robot; name the robot's file")
    with tempfile.NamedTemporaryFile(
        "w", encoding="utf-8", prefix="robot_description_", suffix=".urdf", delete=False
    ) as file:
        file.write(texts.pop())
    atexit.register(os.unlink, file.name)
    return file.name
