"""The graph on a mock driver, with a user who watches both."""

import json
import sys
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

import numpy as np
import pytest

pytest.importorskip("rclpy")

from diagnostic_msgs.msg import DiagnosticArray
from geometry_msgs.msg import PointStamped
from sensor_msgs.msg import JointState
from std_msgs.msg import Float64MultiArray, String
from trajectory_msgs.msg import JointTrajectory

from benchmarks.processes import node_command, running
from marl_arm import Arm
from marl_arm.ros.graph import graph_nodes
from marl_arm.ros.node import SENSOR
from marl_arm.ros.one_process import start_nodes
from marl_arm.ros.parameters import Parameters
from marl_arm.ros.runtime import ros_runtime
from marl_arm.ros.setup import Setup
from support.graph import User, new_namespace

ROBOT = "six_joint_arm.xacro"
ARM = Arm.from_urdf(ROBOT)
START = np.array([1.0, 0.4, 1.1, -0.6, 0.5, 2.0])
NEAR = ARM.tip(START + np.array([0.2, -0.1, 0.1, 0, 0, 0]))
FAR = ARM.tip(START + np.array([-2.6, 0, 0, 0, 0, 0]))
#: The default limits of speed and acceleration, per tick at 20 Hz.
STEP, CHANGE = 0.5 / 20, 2.0 / 20**2
KINDS = {"trajectory": JointTrajectory, "array": Float64MultiArray, "joint_state": JointState}


class Operator(User):
    def __init__(self, runtime, output, **options):
        super().__init__(runtime, **options)
        self.states = self.record(JointState, "driver/state", SENSOR)
        self.commands, self.command_times = [], []
        self.create_subscription(KINDS[output], "driver/command", self._on_command, 1000)
        self.rejections = self.record(String, "mock/rejected")
        self.hearing = self.record(String, "mock/hearing")
        self.diagnostics = self.record(DiagnosticArray, "/diagnostics")
        self.tips = self.record(PointStamped, "tip")
        self._settings = self.create_publisher(String, "mock/set", 10)

    def _on_command(self, message):
        self.commands.append(message)
        self.command_times.append(time.monotonic())

    @property
    def sent(self):
        def values(message):
            if isinstance(message, JointTrajectory):
                return message.points[0].positions
            return message.position if isinstance(message, JointState) else message.data

        return np.array([values(message) for message in self.commands])

    def set(self, **changes):
        self.wait(self._settings.get_subscription_count)
        self._settings.publish(String(data=json.dumps(changes)))

    def wait_ticks(self, count):
        wanted = len(self.tips) + count
        self.wait(lambda: len(self.tips) >= wanted)

    def wait_commands(self, count):
        wanted = len(self.commands) + count
        self.wait(lambda: len(self.commands) >= wanted)

    def wait_reason(self, text):
        def said():
            entries = [report.status[0] for report in self.diagnostics]
            ours = [entry for entry in entries if entry.name.startswith(self.get_namespace() + "/")]
            return any(text in entry.message for entry in ours)

        self.wait(said)

    def enable(self):
        # The guard may discover the driver before the driver discovers the guard.
        self.wait(lambda: self.hearing and self.status in ("disabled", "fault"))
        assert self.call("enable", True).success
        self.wait_status("waiting")

    def set_off(self, goal=FAR):
        """Enable, and get the arm up to speed."""
        self.enable()
        self.send_goal(goal)
        self.wait_commands(15)

    def assert_holds(self):
        """No command follows the hold, whatever the user asks for, and the arm stands still."""
        self.wait_status("fault")
        self.runtime.spin_until(lambda: False, 0.3)
        count = len(self.commands)
        self.send_goal(NEAR)
        self.runtime.spin_until(lambda: False, 0.5)
        assert (len(self.commands), self.status) == (count, "fault")


def assert_gentle(sent):
    assert np.abs(np.diff(sent, axis=0)).max() <= STEP
    assert np.abs(np.diff(sent, 2, axis=0)).max() <= CHANGE


@contextmanager
def mock_driver(namespace, **options):
    """Yield the operator of a mock driver. At the end, no command may have been rejected."""
    options = {"names": ARM.joint_names, "start": START.tolist()} | options
    script = Path(__file__).with_name("mock_driver.py")
    with (
        running([[sys.executable, script, namespace, json.dumps(options)]]),
        ros_runtime() as runtime,
    ):
        user = runtime.add(
            Operator, runtime, options.get("output", "trajectory"), namespace=namespace
        )
        user.wait(lambda: user.count_publishers("mock/rejected"))
        yield user
        assert not user.rejections


@contextmanager
def driving(policy, mock=None, separate=(), **parameters):
    """Yield the operator of a graph on a mock driver. Nodes in `separate` get their own process.

    The timeout is longer than the default, so that a busy test machine does not trip it.
    """
    topics = {"state_topic": "driver/state", "command_topic": "driver/command"}
    values = {"robot": ROBOT, "policy": str(policy), "timeout": 1.0} | topics | parameters
    setup, namespace = Setup.load(Parameters.read(values), simulated=False), new_namespace()
    specs, mock = (
        graph_nodes(setup),
        {"output": setup.parameters.output or "trajectory"} | (mock or {}),
    )
    with mock_driver(namespace, **mock) as user, ExitStack() as stack:
        apart = [spec for spec in specs if spec.name in separate]
        processes = stack.enter_context(running(node_command(spec, namespace) for spec in apart))
        user.processes = dict(zip((spec.name for spec in apart), processes, strict=True))
        start_nodes(user.runtime, [spec for spec in specs if spec not in apart], setup, namespace)
        yield user
