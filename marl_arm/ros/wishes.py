"""What the user has asked for: motion or none, a goal, exploring."""

import math
import time
from collections.abc import Callable

from geometry_msgs.msg import Point, PointStamped, PoseStamped
from std_msgs.msg import Header
from std_srvs.srv import SetBool

from marl_arm.errors import InputError
from marl_arm.robot.lanes import Vector
from marl_arm.ros.node import RELIABLE, GraphNode
from marl_arm.ros.points import PointReader

_DISABLED = "the arm is disabled; call the enable service first"


class Wishes:
    """The `goal` topics, and the `enable` and `explore` services.

    They live in one node, so that a goal sent after `enable` is kept and one sent before is not.

    Attributes:
        permit: Zero while disabled, and a new number each time that motion is allowed again.
        fault: Why the arm was disabled, if the user did not ask for it.
    """

    def __init__(self, node: GraphNode, points: PointReader, tip: Callable[[], Vector]) -> None:
        self._node, self._points, self._tip = node, points, tip
        self.permit = self._new_permit() if node.setup.simulated else 0
        self.goal = node.setup.first_goal
        self.explore_ticks: float = node.setup.explore_ticks
        self.fault, self.enabled_at = "", time.monotonic()
        node.create_subscription(PointStamped, "goal", self._on_point, RELIABLE)
        node.create_subscription(PoseStamped, "goal_pose", self._on_pose, RELIABLE)
        node.create_service(SetBool, "enable", self._on_enable)
        node.create_service(SetBool, "explore", self._on_explore)

    def disable(self, fault: str = "") -> None:
        """Forbid motion, and drop the goal and the exploring."""
        self.permit, self.goal, self.explore_ticks = 0, None, 0
        self.fault = fault or self.fault

    @staticmethod
    def _new_permit() -> int:
        """Use the time, so that a restarted observer cannot repeat a permit that was refused."""
        return time.time_ns() // 1000

    def _on_point(self, message: PointStamped) -> None:
        self._take(message.header, message.point)

    def _on_pose(self, message: PoseStamped) -> None:
        """RViz's 2D tool always gives z = 0, which is the floor. Keep the height instead."""
        height = (self.goal or self._tip())[2]
        self._take(message.header, message.pose.position)
        if self.goal and message.pose.position.z == 0:
            self.goal = [*self.goal[:2], height]

    def _take(self, header: Header, point: Point) -> None:
        try:
            if not self.permit:
                raise InputError(_DISABLED)
            self.goal = self._points.read("the goal", header, point)
        except InputError as error:
            self.goal = None
            self._node.complain(f"goal refused, so there is none now: {error}")

    def _on_enable(self, request: SetBool.Request, response: SetBool.Response) -> SetBool.Response:
        if request.data:
            self.permit, self.fault = self.permit or self._new_permit(), ""
            self.enabled_at = time.monotonic()
        else:
            self.disable()
        response.success, response.message = True, "enabled" if request.data else "disabled"
        return response

    def _on_explore(self, request: SetBool.Request, response: SetBool.Response) -> SetBool.Response:
        if request.data and not self.permit:
            response.message = _DISABLED
            return response
        self.explore_ticks = math.inf if request.data else 0
        response.success = True
        response.message = "exploring until told to stop" if request.data else "not exploring"
        return response
