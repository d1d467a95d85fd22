"""Prints, as lines of JSON, each arm's status and what each says that it knows."""

import json
import sys

from rclpy.node import Node
from std_msgs.msg import String, UInt8MultiArray

from marl_arm.ros.knowledge import unpack
from marl_arm.ros.node import LATCHED
from marl_arm.ros.runtime import StopRequest, ros_runtime


def say(arm, kind, value):
    print(json.dumps([arm, kind, value]), flush=True)


def on_knowledge(message):
    header, _ = unpack(message)
    say(header["name"], "knows", [header["versions"], header["map"]])


if __name__ == "__main__":
    stop = StopRequest()
    with ros_runtime() as runtime:
        node = runtime.add(Node, "watcher")
        node.create_subscription(UInt8MultiArray, "/lab/fleet_knowledge", on_knowledge, 10)
        for arm in sys.argv[1:]:
            node.create_subscription(
                String, f"{arm}/status", lambda m, a=arm: say(a, "status", m.data), LATCHED
            )
        runtime.spin_until(lambda: stop.made)
