"""The three kinds of command that drivers take."""

from array import array
from collections.abc import Sequence

from rclpy.duration import Duration
from sensor_msgs.msg import JointState
from std_msgs.msg import Float64MultiArray
from trajectory_msgs.msg import JointTrajectory, JointTrajectoryPoint

from marl_arm.ros.clock import uptime
from marl_arm.ros.joint_map import DriverJoint
from marl_arm.ros.node import COMMANDS, GraphNode


class Output:
    """Publishes postures in the driver's names, signs, offsets and order.

    A trajectory has a zero stamp, one point and positions only. That is what every
    joint_trajectory_controller accepts, whatever its clock says.
    """

    def __init__(self, node: GraphNode) -> None:
        setup, self._node = node.setup, node
        own = [joint.name for joint in setup.driver_joints]
        names = list(setup.parameters.command_order) or own
        joints = [*setup.driver_joints, *(DriverJoint(name) for name in names if name not in own)]
        sources = {name: (at, sign, offset) for at, (name, sign, offset) in enumerate(joints)}
        self._sources = [sources[name] for name in names]
        self._kind = setup.parameters.output or "trajectory"
        if self._kind == "trajectory":
            duration = Duration(seconds=setup.horizon * setup.period).to_msg()
            self._point = JointTrajectoryPoint(time_from_start=duration)
            self._message = JointTrajectory(joint_names=names, points=[self._point])
        else:
            self._message = Float64MultiArray() if self._kind == "array" else JointState(name=names)
        self.publisher = node.create_publisher(type(self._message), setup.command_topic, COMMANDS)
        self.topic: str = self.publisher.topic_name

    def send(self, q: Sequence[float], extras: Sequence[float], expiry: float) -> bool:
        """Send a posture unless it is too late, and say which. Other joints stay at `extras`."""
        values = (*q, *extras)
        positions = array("d", [sign * values[at] + offset for at, sign, offset in self._sources])
        if self._kind == "trajectory":
            self._point.positions = positions
        elif self._kind == "array":
            self._message.data = positions
        else:
            self._message.position = positions
            self._message.header.stamp = self._node.get_clock().now().to_msg()
        if in_time := uptime() <= expiry:
            self.publisher.publish(self._message)
        return in_time

    def trouble(self) -> str:
        """Say why a command would go astray, or return an empty text."""
        if not self.publisher.get_subscription_count():
            return f"nothing listens for {type(self._message).__name__} on {self.topic}"
        return ""

    def rival(self) -> str:
        """Name another node that publishes commands, or return an empty text."""
        if self._node.count_publishers(self.topic) < 2:
            return ""
        names = {info.node_name for info in self._node.get_publishers_info_by_topic(self.topic)}
        others = ", ".join(sorted(names - {self._node.get_name()})) or self._node.get_name()
        return f"a rival publisher on {self.topic}: {others}"
