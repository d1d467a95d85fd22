"""The error observer, as a node: it opens each tick, and publishes the error and the reward."""

import math
import time
from typing import Any

from geometry_msgs.msg import PointStamped
from sensor_msgs.msg import JointState
from std_msgs.msg import Empty, Float64MultiArray
from std_srvs.srv import SetBool

from marl_arm.errors import InputError
from marl_arm.learning.memory import Memory
from marl_arm.learning.observer import Observer
from marl_arm.learning.passes import Order
from marl_arm.learning.plan import Status
from marl_arm.robot.kinematics import BASE_FRAME
from marl_arm.ros import wire
from marl_arm.ros.bulletin import Bulletin
from marl_arm.ros.graph import agent_name
from marl_arm.ros.knowledge import PolicySaver
from marl_arm.ros.node import RELIABLE, SENSOR, GraphNode, positions
from marl_arm.ros.points import PointReader

#: A tick that has no answer after this many seconds is given up.
TIMEOUT = 1.0
#: A `measured_tip` older than this many seconds is not used.
TIP_AGE = 0.5
_DISABLED = "the arm is disabled; call the enable service first"


class ObserverNode(GraphNode):
    """Runs one tick at a time: the next opens only once the guard has answered the last.

    Until the whole graph answers, and while there is nothing to do, ticks only probe the graph.
    """

    def __init__(self, name: str = "error_observer", **options: Any) -> None:
        super().__init__(name, **options)
        setup = self.setup
        memory = Memory(self.arm, setup.team)
        if setup.policy:
            memory.restore(setup.policy)
        self._observer = Observer(self.arm, memory, setup.step, lesson=setup.lesson)
        self._points = PointReader(self.arm)
        self._lockstep, self._period = setup.parameters.lockstep, setup.period
        self._goal: list[float] | None = setup.first_goal
        self._explore_ticks: float = setup.explore_ticks
        self._seen_tip: tuple[float, list[float]] | None = None
        self._enabled = True
        #: Whether the whole graph answers, and if it once did but does not now, why not.
        self._ready = False
        self._trouble = ""
        self._open: Order | None = None
        self._opened = self._due = self._heard = -math.inf
        self._stamp = self._commanded_stamp = self._early = None

        self._bulletin = Bulletin(self)
        self._saver = PolicySaver(self, memory)
        self._first_pass = f"{agent_name(0)}/frame"
        self._send = self.sender(self._first_pass)
        self._reflections = self.create_publisher(Empty, "reflect", RELIABLE)
        self.listen("sent", self._on_receipt)
        self.create_subscription(JointState, "joint_states", self._on_state, SENSOR)
        self.create_subscription(PointStamped, "goal", self._on_goal, RELIABLE)
        self.create_subscription(PointStamped, "measured_tip", self._on_tip, SENSOR)
        self.create_service(SetBool, "explore", self._on_explore)
        self.create_service(SetBool, "enable", self._on_enable)
        self.every(0.25, self._watch)
        if not memory.experience and not setup.explore_ticks:
            self.complain("the team has learned nothing, so it cannot reach until it explores")

    def _on_state(self, message: JointState) -> None:
        now, stamp = time.monotonic(), message.header.stamp
        q = positions(message, self.arm.joint_names)
        if q is None or not math.isfinite(sum(q)):
            self.complain("ignoring joint_states that lack a finite position for some joint")
            return
        self._heard = now
        if self._open is not None:
            self._early = message
        elif self._is_due(stamp, now):
            # Half a period of slack lets states that come at the tick rate start a tick each.
            self._due = max(self._due + self._period, now + self._period / 2)
            self._stamp, self._opened = stamp, now
            self._begin(q, now)

    def _is_due(self, stamp: Any, now: float) -> bool:
        if self._lockstep:
            # A state that is still repeated after the timeout means that the command was lost.
            return bool(stamp != self._commanded_stamp or now - self._opened > TIMEOUT)
        return now >= self._due

    def _begin(self, q: list[float], now: float) -> None:
        explore = self._ready and self._explore_ticks > 0
        goal = self._goal if self._ready and not explore else None
        tip = self._seen_tip[1] if self._seen_tip and now - self._seen_tip[0] < TIP_AGE else None
        self._open = self._observer.begin(q, goal, tip, explore)
        self._send(wire.pack_frame(self._open, explore or goal is not None, BASE_FRAME))

    def _on_receipt(self, message: Float64MultiArray) -> None:
        order = self._open
        if order is None or not message.data or message.data[0] != order.tick:
            return
        self._open = None
        sent = wire.unpack_receipt(message.data)
        if order.learn:
            self._reflections.publish(Empty())
        if sent:
            self._observer.end(sent)
            self._commanded_stamp = self._stamp
            self._explore_ticks -= order.explore
            self._bulletin.announce(self._observer.plans[0].status)
            self._bulletin.post(self._stamp, self._observer.tip, order)
            self._bulletin.report_joints(self._observer.impaired())
        else:
            self._bulletin.post(self._stamp, self._observer.tip, None)
            self._observer.restart()
            self._stand_by()
        early, self._early = self._early, None
        if early is not None:
            self._on_state(early)

    def _stand_by(self) -> None:
        if not self._has_rival():
            self._ready, self._trouble = True, ""
        idle = Status.WAITING if self._enabled else Status.DISABLED
        self._bulletin.announce(Status.FAULT if self._trouble else idle, self._trouble)

    def _watch(self) -> None:
        now, trouble = time.monotonic(), ""
        if self._open is not None and now - self._opened > TIMEOUT:
            self._open = self._early = None
            trouble = "a tick got no answer: an agent or the guard is missing"
        elif now - self._heard > TIMEOUT + self._period:
            trouble = "joint_states has gone silent"
        if self._has_rival():
            self._fault(f"another graph runs in {self.get_namespace()}; give this one a namespace")
        elif trouble and self._ready:
            self._fault(trouble)

    def _has_rival(self) -> bool:
        return bool(self.count_publishers(self._first_pass) > 1)

    def _fault(self, reason: str) -> None:
        self._ready, self._trouble = False, reason
        self._bulletin.announce(Status.FAULT, reason)

    def _on_goal(self, message: PointStamped) -> None:
        try:
            if not self._enabled:
                raise InputError(_DISABLED)
            self._goal = self._points.read("the goal", message)
        except InputError as error:
            self._goal = None
            self.complain(f"goal refused, so there is none now: {error}")

    def _on_enable(self, request: SetBool.Request, response: SetBool.Response) -> SetBool.Response:
        self._enabled = request.data
        if not request.data:
            self._goal, self._explore_ticks = None, 0
        response.success, response.message = True, "enabled" if request.data else "disabled"
        return response

    def _on_tip(self, message: PointStamped) -> None:
        try:
            self._seen_tip = time.monotonic(), self._points.read("measured_tip", message)
        except InputError as error:
            self.complain(f"ignored: {error}")

    def _on_explore(self, request: SetBool.Request, response: SetBool.Response) -> SetBool.Response:
        if request.data and not self._enabled:
            response.message = _DISABLED
            return response
        self._explore_ticks = math.inf if request.data else 0
        response.success = True
        response.message = "exploring until told to stop" if request.data else "not exploring"
        return response
