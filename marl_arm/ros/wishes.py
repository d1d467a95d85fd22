"""What the user has asked for: motion or none, a goal, exploring."""

import math
import time
from collections.abc import Callable
from functools import partial

from geometry_msgs.msg import Point, PointStamped, PoseStamped
from std_msgs.msg import Header
from std_srvs.srv import SetBool

from marl_arm.errors import InputError
from marl_arm.robot.lanes import Vector
from marl_arm.ros.clock import uptime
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

    def __init__(self, node: GraphNode, points: PointReader, tips: Callable[[], Vector]) -> None:
        self._node, self._points, self._tip = node, points, tips
        self.permit = self._new_permit() if node.setup.simulated else 0
        self.goal = node.setup.first_goal
        self.explore_ticks: float = node.setup.explore_ticks
        self.on_enable: Callable[[], None] = lambda: None
        self.on_goal: Callable[[], None] = lambda: None
        self.fault, self.enabled_at = "", uptime()
        for tip, topic in enumerate(node.setup.tip_topics):
            node.create_subscription(
                PointStamped, f"{topic}goal", partial(self._on_point, tip), RELIABLE
            )
            node.create_subscription(
                PoseStamped, f"{topic}goal_pose", partial(self._on_pose, tip), RELIABLE
            )
        if len(node.arm.tips) > 1:
            node.create_subscription(PointStamped, "goal", self._on_whose, RELIABLE)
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

    def _on_whose(self, _: PointStamped) -> None:
        self._node.complain("goal ignored: this arm has several tips; use tip_1/goal and so on")

    def _on_point(self, tip: int, message: PointStamped) -> None:
        self._take(tip, message.header, message.point, 3)

    def _on_pose(self, tip: int, message: PoseStamped) -> None:
        """RViz's 2D tool always gives z = 0, which is the floor. Keep the height instead."""
        self._take(tip, message.header, message.pose.position, 3 if message.pose.position.z else 2)

    def _take(self, tip: int, header: Header, point: Point, axes: int) -> None:
        """Set one tip's goal. Tips that have none yet are to stay where they are."""
        try:
            if not self.permit:
                raise InputError(_DISABLED)
            known = self.goal or self._tip()
            if not known and (axes < 3 or len(self._node.arm.tips) > 1):
                raise InputError("the arm's state has not come yet")
            goal = list(known)
            goal[3 * tip : 3 * tip + axes] = self._points.read("the goal", header, point)[:axes]
            self.goal = goal
            self.on_goal()
        except InputError as error:
            self.goal = None
            self._node.complain(f"goal refused, so there is none now: {error}")

    def _on_enable(self, request: SetBool.Request, response: SetBool.Response) -> SetBool.Response:
        if request.data:
            self.permit, self.fault = self.permit or self._new_permit(), ""
            self.enabled_at = uptime()
            self.on_enable()
        else:
            self.disable()
        response.success, response.message = True, "enabled" if request.data else "disabled"
        return response

    def _on_explore(self, request: SetBool.Request, response: SetBool.Response) -> SetBool.Response:
        if request.data and not self.permit:
            response.message = _DISABLED
            return response
        self.explore_ticks = math.inf if request.data else 0
        if request.data:
            self.goal = None  # or the arm would go back to it when told to stop
        response.success = True
        response.message = "exploring until told to stop" if request.data else "not exploring"
        return response
