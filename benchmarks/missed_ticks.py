"""Whether the graph keeps up at 20 Hz while it fits the geometry of an unknown 6-joint arm."""

import os
import time

import numpy as np
from rclpy.node import Node
from sensor_msgs.msg import JointState
from trajectory_msgs.msg import JointTrajectory

from benchmarks.processes import node_command, running
from marl_arm.ros.graph import discovery_environment, graph_nodes
from marl_arm.ros.node import COMMANDS
from marl_arm.ros.parameters import Parameters
from marl_arm.ros.runtime import ros_runtime
from marl_arm.ros.setup import Setup

TICKS = 1200
VALUES = {"robot": "six_joint_arm.xacro", "model": "none", "mismatch": "moved_camera"}


def main() -> None:
    """Explore in real time with a process for each node, and count the states with no command."""
    os.environ.update(discovery_environment(network=False))
    setup = Setup.load(Parameters.read(VALUES | {"explore": 1e6}))
    namespace, states, commands = f"/missed_{os.getpid()}", [], []
    nodes = (node_command(spec, namespace) for spec in graph_nodes(setup))
    with ros_runtime() as runtime, running(nodes):
        user = runtime.add(Node, "user", namespace=namespace)
        for kind, topic, times in (
            (JointState, "joint_states", states),
            (JointTrajectory, "joint_trajectory", commands),
        ):
            user.create_subscription(
                kind, topic, lambda _, times=times: times.append(time.monotonic()), COMMANDS
            )
        runtime.spin_until(lambda: states and commands, 60)  # either topic may be found first
        commands.clear()
        runtime.spin_until(lambda: len(commands) > TICKS, 300)
    asked = sum(commands[0] < moment < commands[TICKS] for moment in states)
    gap = 1e3 * np.diff(commands).max()
    print(f"{TICKS:,} commands for {asked:,} states; the longest gap between two is {gap:.0f} ms")


if __name__ == "__main__":
    main()
