"""The error observer, as a node: it opens each tick, and publishes the error and the reward."""

import math
from typing import Any

from diagnostic_msgs.msg import KeyValue
from std_msgs.msg import Empty

from marl_arm.errors import listing
from marl_arm.learning.memory import Memory
from marl_arm.learning.observers import Observers
from marl_arm.learning.passes import Order
from marl_arm.learning.plan import Status
from marl_arm.robot.kinematics import BASE_FRAME
from marl_arm.ros import wire
from marl_arm.ros.body_link import BodyLink
from marl_arm.ros.bulletin import Bulletin
from marl_arm.ros.clock import uptime
from marl_arm.ros.fleet import Fleet
from marl_arm.ros.graph import agent_name
from marl_arm.ros.joint_reader import JointReader
from marl_arm.ros.knowledge import TeamKnowledge
from marl_arm.ros.node import LATCHED, RELIABLE, GraphNode
from marl_arm.ros.pace import Pace
from marl_arm.ros.points import PointReader
from marl_arm.ros.policy_saver import PolicySaver
from marl_arm.ros.wishes import Wishes

#: A tick that has no answer after this many seconds is given up.
TIMEOUT = 1.0
#: The seconds from one look at the graph to the next.
WATCH = 0.25
#: On its way to a goal, a real arm waits for readings that are at most this many ticks old.
OLDEST = 5
#: A real arm that is enabled before its driver runs stays so for this many seconds.
READY_WITHIN = 4.0


class ObserverNode(GraphNode):
    """Runs one tick at a time: the next opens only once the guard has answered the last.

    Until the whole graph answers, and while there is nothing to do, ticks only probe the graph.
    The simulator's states start the ticks. A driver's come at its own rate, so a timer does.
    """

    def __init__(self, name: str = "error_observer", **options: Any) -> None:
        super().__init__(name, **options)
        setup = self.setup
        memory = Memory(self.arm, setup.team)
        if setup.knowledge:
            memory.restore(setup.knowledge)
        if setup.clearance:
            memory.road_maps.keep_to(setup.clearance.is_free)
        self._observer = Observers(setup.commanded_arm, memory, setup.motion, lesson=setup.lesson)
        self._lockstep, self._period = setup.parameters.lockstep, setup.period
        #: Whether the whole graph answers, and if it does not, why not.
        self._ready, self._trouble = False, ""
        self._guard_note = ""
        self._open: list[Order] | None = None
        self._live = self._early = self._worked = self._excused = False
        self._pace, self._watched = Pace(self._period), -math.inf
        self._stamp = self._commanded_stamp = None

        points = PointReader(self)
        self._wishes = Wishes(
            self, points, lambda: self._observer.tip if self._state.q and self._stamp else ()
        )
        self._body = BodyLink(self, points, memory, self._observer)
        self._wishes.on_enable, self._wishes.on_goal = self._body.retry, self._anticipate
        self._state = JointReader(self, self._on_state if setup.simulated else None)
        self._bulletin = Bulletin(self)
        knowledge = TeamKnowledge(self, memory)
        self._saver = PolicySaver(self, memory, knowledge)
        self._fleet = Fleet(self, memory, knowledge) if setup.parameters.fleet else None
        self._first_pass = f"{agent_name(0)}/frame"
        roots = [limb.joints.start for limb in self.arm.limbs]
        senders = {
            a: self.sender(f"{agent_name(a)}/frame") for a in {setup.owners[r] for r in roots}
        }
        self._roots = [(root, senders[setup.owners[root]]) for root in roots]
        self._reflections = self.create_publisher(Empty, "reflect", RELIABLE)
        self.listen("sent", self._on_receipt)
        self.create_subscription(KeyValue, "guard_note", self._on_guard_note, LATCHED)
        self.every(WATCH, self._watch)
        if not setup.simulated:
            self.every(self._period, self._on_timer)
        if not memory.experience and not setup.explore_ticks and not self._fleet and self.arm.known:
            self.complain("the team has learned nothing, so it cannot reach until it explores")

    def _on_state(self, now: float) -> None:
        if self._open is not None:
            self._early = True
        elif self._is_due(now):
            self._begin(now)

    def _is_due(self, now: float) -> bool:
        if self._lockstep:
            # A state that is still repeated after the timeout means that the command was lost.
            return bool(
                self._state.stamp != self._commanded_stamp or now - self._pace.opened > TIMEOUT
            )
        return self._pace.suits_state(now)

    def _on_timer(self) -> None:
        now = uptime()
        # At a high rate, ticks on one old reading would soon pass for a stalled arm.
        old = self._live and self._wishes.goal and now - self._state.heard > OLDEST * self._period
        if self._open is None and self._state.q and not old and self._pace.suits_timer(now):
            self._begin(now)

    def _begin(self, now: float) -> None:
        wishes, q = self._wishes, self._state.q
        self._stamp = self._state.stamp
        self._pace.open(now)
        explore = self._ready and wishes.explore_ticks > 0
        able = self._ready and (self._fleet is None or self._fleet.informed)
        goal = wishes.goal if able and not explore else None
        self._live = explore or goal is not None
        self._body.sense(
            self._stamp, q, self.setup.simulated or now - self._state.heard <= self._period
        )
        self._open = self._observer.begin(q, goal, None, explore)
        permit = wishes.permit if self._live else -wishes.permit
        for (root, send), order in zip(self._roots, self._open, strict=True):
            send(wire.pack_frame(order, root, permit, BASE_FRAME, self.setup.design))

    def _on_receipt(self, data: wire.Data) -> None:
        orders, observer = self._open, self._observer
        if orders is None or data[0] != (order := orders[0]).tick:
            return
        self._open, sent = None, wire.unpack_receipt(data)
        self._pace.close(uptime())
        if any(limb.learn for limb in orders):
            self._reflections.publish(Empty())
        if sent:
            self._commanded_stamp = self._stamp
        if sent and self._live:
            observer.end(sent)
            self._wishes.explore_ticks -= order.explore
            self._announce(observer.status())
            self._bulletin.post(
                self._stamp, observer.tip, observer.error, sum(o.reward for o in orders)
            )
            self._bulletin.report_joints(impaired := observer.impaired())
            if not self.setup.simulated and "locked" in impaired.values():
                self._wishes.disable(f"tracking error: {listing(impaired)} does not follow")
        else:
            self._bulletin.post(self._stamp, observer.tip)
            observer.restart()
            if not self._live and not self._obstacle():
                self._ready, self._worked, self._trouble = True, True, ""
            if not self._live and not sent:
                self._announce(Status.WAITING)
        self._body.work()
        if self._early:
            self._early = False
            self._on_state(uptime())
        self._anticipate()

    def _anticipate(self) -> None:
        if self._open is None and self._wishes.goal is not None and not self._wishes.explore_ticks:
            self._observer.anticipate(self._wishes.goal)

    def _on_guard_note(self, note: KeyValue) -> None:
        self._guard_note = note.value if note.key == "0" else ""
        if self._wishes.permit and note.key == str(self._wishes.permit):
            self._wishes.disable(note.value)
            self._announce(Status.FAULT)

    def _watch(self) -> None:
        before, self._watched = self._watched, uptime()
        self._excused = not self._excused and self._watched - before > 2 * WATCH
        if self._excused:
            return  # This process was held up, so answers may be waiting. The guard does not wait.
        trouble = self._obstacle()
        if self._open is not None and uptime() - self._pace.opened > TIMEOUT:
            self._open, self._early = None, False
            silence = "a tick got no answer: an agent or the guard is missing"
            trouble = trouble or self._guard_note or silence
        waited = uptime() - self._wishes.enabled_at if self._wishes.permit else 0.0
        if not self._worked and waited > READY_WITHIN and not self.setup.simulated:
            self._wishes.disable(f"enabled too early: {trouble or self._trouble}")
        if not trouble:
            return
        self._ready, self._trouble = False, trouble
        if self._worked and self._wishes.permit and not self.setup.simulated:
            self._wishes.disable(trouble)
        self._announce(Status.WAITING)

    def _obstacle(self) -> str:
        """Say what keeps the graph from running, as far as this node can tell alone."""
        if self.count_publishers(self._first_pass) > 1:
            return f"another graph runs in {self.get_namespace()}; give this one a namespace"
        return self._body.fault() or self._state.trouble(uptime(), TIMEOUT + self._period)

    def _announce(self, status: Status) -> None:
        """Publish a status, unless something weightier stands."""
        wishes = self._wishes
        if (
            wishes.fault
            or status is Status.FAULT
            or (self._trouble and self._worked and wishes.permit)
        ):
            self._bulletin.announce(
                Status.FAULT, wishes.fault or self._trouble or self._body.fault()
            )
        elif status is Status.WAITING and self._ready and not wishes.permit:
            self._bulletin.announce(Status.DISABLED, self._guard_note)
        else:
            hindrance = self._guard_note if status is Status.BLOCKED else ""
            hindrance = hindrance or (self._fleet.note if self._fleet else "")
            self._bulletin.announce(
                status, self._trouble or hindrance or self._body.note(self._pace.opened)
            )
