"""A user's node for tests, and a running graph in either layout."""

import os
from contextlib import ExitStack, contextmanager
from itertools import count

import pytest

pytest.importorskip("rclpy")

from diagnostic_msgs.msg import DiagnosticArray
from geometry_msgs.msg import Point, PointStamped, Vector3Stamped
from rclpy.node import Node
from sensor_msgs.msg import JointState
from std_msgs.msg import Float64, Header, String
from std_srvs.srv import SetBool, Trigger
from trajectory_msgs.msg import JointTrajectory
from visualization_msgs.msg import MarkerArray

from benchmarks.processes import node_command, running
from marl_arm.ros.graph import graph_nodes
from marl_arm.ros.node import LATCHED
from marl_arm.ros.one_process import start_nodes
from marl_arm.ros.parameters import Parameters
from marl_arm.ros.runtime import ros_runtime
from marl_arm.ros.setup import Setup

_numbers = count()
PATIENCE = 30


def new_namespace():
    return f"/test_{os.getpid()}_{next(_numbers)}"


class User(Node):
    """Records the public topics, sends goals and calls services."""

    def __init__(self, runtime, **options):
        super().__init__("user", **options)
        self.runtime = runtime
        self.statuses = self.record(String, "status", LATCHED)
        self.errors = self.record(Vector3Stamped, "error")
        self.rewards = self.record(Float64, "reward")
        self.states = self.record(JointState, "joint_states")
        self.commands = self.record(JointTrajectory, "joint_trajectory")
        self.markers = self.record(MarkerArray, "markers")
        self.diagnostics = self.record(DiagnosticArray, "diagnostics")
        self._goals = self.create_publisher(PointStamped, "goal", 10)
        # Fast DDS drops the reply to a client that it has only just heard of.
        self._callers = {
            name: self.create_client(Trigger if name == "save_policy" else SetBool, name)
            for name in ("enable", "explore", "save_policy")
        }

    def record(self, kind, topic, qos=1000):
        messages = []
        self.create_subscription(kind, topic, messages.append, qos)
        return messages

    @property
    def status(self):
        return self.statuses[-1].data if self.statuses else None

    @property
    def q(self):
        return list(self.states[-1].position)

    def wait(self, condition):
        assert self.runtime.spin_until(condition, PATIENCE), f"timed out; status {self.status}"

    def wait_status(self, status):
        self.wait(lambda: self.status == status)

    def wait_states(self, count):
        wanted = len(self.states) + count
        self.wait(lambda: len(self.states) >= wanted)

    def send_goal(self, goal, frame=""):
        self.wait(self._goals.get_subscription_count)
        x, y, z = map(float, goal)
        self._goals.publish(PointStamped(header=Header(frame_id=frame), point=Point(x=x, y=y, z=z)))

    def go(self, goal, ending="reached", frame=""):
        seen = len(self.statuses)
        self.send_goal(goal, frame)
        self.wait(lambda: "reaching" in [status.data for status in self.statuses[seen:]])
        self.wait_status(ending)
        self.wait_states(5)

    def call(self, service, value=None):
        kind = Trigger if value is None else SetBool
        client = self._callers[service]
        self.wait(client.service_is_ready)
        call = client.call_async(kind.Request() if value is None else kind.Request(data=value))
        self.wait(call.done)
        return call.result()


@contextmanager
def user_of(namespace):
    with ros_runtime() as runtime:
        yield runtime.add(User, runtime, namespace=namespace)


@contextmanager
def graph(layout="one process", **parameters):
    """Yield a user of a fresh simulation. `user.processes` holds each node's process, if any."""
    setup, namespace = Setup.load(Parameters.read(parameters)), new_namespace()
    specs = graph_nodes(setup)
    with user_of(namespace) as user, ExitStack() as stack:
        if layout == "one process":
            start_nodes(user.runtime, specs, setup, namespace)
        else:
            user.processes = {}
            for spec in sorted(specs, key=lambda spec: spec.name == "arm_sim"):
                if spec.name == "arm_sim":  # last, so that the user hears the first command
                    user.wait(lambda: user.count_publishers("joint_trajectory"))
                    user.wait_status("waiting")
                commands = [node_command(spec, namespace)]
                [user.processes[spec.name]] = stack.enter_context(running(commands))
        yield user
