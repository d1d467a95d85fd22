"""One agent, as a node. It owns one joint, or a group of neighbours."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from std_msgs.msg import Empty

from marl_arm.errors import InputError, listing
from marl_arm.learning.agent import JointAgent
from marl_arm.learning.learners import make_learners
from marl_arm.learning.passes import Decision, Order, Report
from marl_arm.robot.arm import Arm
from marl_arm.robot.lanes import Vector
from marl_arm.ros import wire
from marl_arm.ros.body_link import follow_model
from marl_arm.ros.graph import agent_name
from marl_arm.ros.knowledge import AgentKnowledge
from marl_arm.ros.node import RELIABLE, GraphNode


@dataclass(slots=True)
class Seat:
    """A joint's `JointAgent`, with its place in the whole arm and in the tick."""

    agent: JointAgent
    joint: int
    parent: int | None
    children: list[int]
    #: The size of its limb, and the length of that limb's first pass.
    joints: int
    frame_size: int
    tick: int = -1
    reports: dict[float, Report] = field(default_factory=dict)


class AgentNode(GraphNode):
    """Carries the three passes: over topics to other agents, and by calls within its own group."""

    def __init__(self, name: str = "joint_agent", **options: Any) -> None:
        super().__init__(name, **options)
        setup, me = self.setup, self.get_name()
        names = [agent_name(index) for index in range(len(setup.groups))]
        if me not in names:
            raise InputError(
                f"an agent knows its joints by its node's name, one of {listing(names)}"
            )
        group = setup.groups[names.index(me)]
        self._learners = make_learners(self.arm, setup.team, [group])
        for learner in self._learners if setup.knowledge else ():
            learner.restore(setup.knowledge.ledger.total())  # type: ignore[union-attr]
        self._seats: dict[float, Seat] = {}
        for joint, learner in zip(group, self._learners, strict=True):
            limb = self.arm.limb_of(joint)
            first, joints = limb.joints.start, len(limb.arm.joints)
            agent = JointAgent(limb.arm, joint - first, learner, setup.motion.step)
            size = wire.frame_size(joints, len(limb.arm.tips))
            place = self.arm.joints[joint].parent, self.arm.children[joint]
            self._seats[joint] = Seat(agent, joint, *place, joints, size)
        self._permit = 0.0
        self._connect(me)
        self.create_subscription(Empty, "reflect", self._reflect, RELIABLE)
        if setup.parameters.web:
            self._send_values = self.sender("action_values")
            self.every(0.25, self._tell_values)
        follow_model(self, self._remodel)
        self._knowledge = AgentKnowledge(self, names.index(me), self._learners)

    def _connect(self, me: str) -> None:
        senders: dict[str, Callable[[wire.Data], None]] = {}

        def to(joint: int | None, topic: str) -> Callable[[wire.Data], None]:
            topic = topic if joint is None else f"{agent_name(self.setup.owners[joint])}/{topic}"
            return senders.get(topic) or senders.setdefault(topic, self.sender(topic))

        seats = self._seats
        above = {seat.parent for seat in seats.values() if seat.parent is not None} - seats.keys()
        below = {child for seat in seats.values() for child in seat.children} - seats.keys()
        self._to_parent = {parent: to(parent, "report") for parent in above}
        self._to_child = {child: (to(child, "frame"), to(child, "decision")) for child in below}
        if not all(seat.children for seat in seats.values()):
            self._to_guard = to(None, "targets")
        self.listen(f"{me}/frame", self._on_frame)
        if above:
            self.listen(f"{me}/decision", self._on_decision)
        if below:
            self.listen(f"{me}/report", self._on_report)

    def _tell_values(self) -> None:
        for joint, seat in self._seats.items():
            self._send_values([joint, *np.ravel(seat.agent.learner.action_values)])

    def _remodel(self, model: Arm) -> None:
        for seat in self._seats.values():
            seat.agent.remodel(model)

    def _reflect(self, _: object = None) -> None:
        for learner in self._learners:
            learner.reflect()

    def _on_frame(self, data: wire.Data) -> None:
        seat = self._seats.get(data[1]) if data[-1] == self.setup.design else None
        if seat is None or len(data) != seat.frame_size:
            self.complain("ignoring the ticks of an observer with another robot, learner or groups")
            return
        order, self._permit, frame = wire.unpack_frame(data, seat.joints)
        self._descend(seat, order, frame, data)

    def _descend(self, seat: Seat, order: Order, frame: Vector, data: wire.Data) -> None:
        seat.agent.learner.reflect()  # in case this tick has overtaken the word to reflect
        seat.tick, seat.reports = order.tick, {}
        for child, mount in zip(seat.children, seat.agent.descend(order, frame), strict=True):
            if child in self._seats:
                self._descend(self._seats[child], order, mount, data)
            else:
                self._to_child[child][0](wire.readdress_frame(data, child, mount))
        if not seat.children:
            self._ascend(seat)

    def _on_report(self, data: wire.Data) -> None:
        seat = self._seats.get(self.arm.joints[int(data[1])].parent)  # type: ignore[arg-type]
        if seat and data[0] == seat.tick:
            seat.reports[data[1]] = wire.unpack_report(data)
            self._ascend(seat)

    def _ascend(self, seat: Seat) -> None:
        if len(seat.reports) < len(seat.children):
            return
        report = seat.agent.ascend([*map(seat.reports.pop, reversed(seat.children))])
        if seat.parent is None:
            self._act(seat, seat.agent.open_decision(report), ())
        elif seat.parent in self._seats:
            self._seats[seat.parent].reports[seat.joint] = report
            self._ascend(self._seats[seat.parent])
        else:
            self._to_parent[seat.parent](wire.pack_report(seat.tick, seat.joint, report))

    def _on_decision(self, data: wire.Data) -> None:
        seat = self._seats.get(data[1])
        if seat and data[0] == seat.tick:
            self._act(seat, *wire.unpack_decision(data))

    def _act(self, seat: Seat, above: Decision, targets: wire.Data) -> None:
        """Choose, and hand the targets so far to the first branch to carry to the guard."""
        target, decisions = seat.agent.act(above)
        targets = (*targets, seat.joint, target)
        for child, decision in zip(seat.children, decisions, strict=True):
            if child in self._seats:
                self._act(self._seats[child], decision, targets)
            else:
                self._to_child[child][1](wire.pack_decision(seat.tick, child, decision, targets))
            targets = ()
        if not seat.children:
            self._to_guard(wire.pack_targets(seat.tick, self._permit, targets))
