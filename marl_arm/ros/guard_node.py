"""The command guard: the one door through which targets reach the arm."""

from array import array
from typing import Any

from rclpy.duration import Duration
from sensor_msgs.msg import JointState
from std_msgs.msg import Float64MultiArray
from trajectory_msgs.msg import JointTrajectory, JointTrajectoryPoint

from marl_arm.robot.limits import CommandLimits
from marl_arm.ros import wire
from marl_arm.ros.node import COMMANDS, SENSOR, GraphNode, positions


class GuardNode(GraphNode):
    """Limits the agents' targets, sends them as a trajectory, and tells the observer what went."""

    def __init__(self, name: str = "command_guard", **options: Any) -> None:
        super().__init__(name, **options)
        # Twice the team's own bound, since this node's measurement may be a tick older.
        self._limits = CommandLimits(self.arm, 2 * self.setup.team.max_step)
        self._state: JointState | None = None
        self._point = JointTrajectoryPoint(
            time_from_start=Duration(seconds=self.setup.period).to_msg()
        )
        self._command = JointTrajectory(joint_names=self.arm.joint_names, points=[self._point])
        self._commands = self.create_publisher(JointTrajectory, "joint_trajectory", COMMANDS)
        self._send_receipt = self.sender("sent")
        self.listen("targets", self._on_targets)
        self.create_subscription(JointState, "joint_states", self._on_state, SENSOR)

    def _on_state(self, message: JointState) -> None:
        self._state = message

    def _on_targets(self, message: Float64MultiArray) -> None:
        live, _, targets = wire.unpack_decision(message.data)
        q = self._state and positions(self._state, self.arm.joint_names)
        if not q or len(targets) != len(q):
            return
        sent = self._limits.apply(targets, q) if live else None
        if sent:
            self._point.positions = array("d", sent)
            self._commands.publish(self._command)
        elif not self._commands.get_subscription_count():
            return
        self._send_receipt(wire.pack_receipt(message.data[0], sent or ()))
