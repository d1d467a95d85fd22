"""One joint's agent, as a node."""

from typing import Any

from std_msgs.msg import Empty, Float64MultiArray

from marl_arm.errors import InputError, listing
from marl_arm.learning.agent import JointAgent
from marl_arm.learning.learners import learner_named
from marl_arm.learning.passes import Decision, Report
from marl_arm.ros import wire
from marl_arm.ros.graph import agent_name
from marl_arm.ros.knowledge import AgentKnowledge
from marl_arm.ros.node import RELIABLE, GraphNode


class AgentNode(GraphNode):
    """Carries a `JointAgent`'s three passes to and from its parent and its child."""

    def __init__(self, name: str = "joint_agent", **options: Any) -> None:
        super().__init__(name, **options)
        setup, names = self.setup, [agent_name(index) for index in range(len(self.arm.joints))]
        if self.get_name() not in names:
            raise InputError(
                f"an agent knows its joint by its node's name, one of {listing(names)}"
            )
        index = names.index(self.get_name())
        [learner] = learner_named(setup.team.learner).create(self.arm, [index], setup.team.seed)
        if setup.knowledge:
            learner.restore(setup.knowledge.ledger.total())
        self._agent = agent = JointAgent(self.arm, index, learner, setup.motion.step)
        self._joints = len(names)
        self._tick, self._permit = -1, 0.0

        me = agent_name(index)
        self.listen(f"{me}/frame", self._on_frame)
        if agent.parent is not None:
            self._send_report = self.sender(f"{agent_name(agent.parent)}/report")
            self.listen(f"{me}/decision", self._on_decision)
        if agent.child is None:
            self._send_decision = self.sender("targets")
        else:
            self._send_frame = self.sender(f"{agent_name(agent.child)}/frame")
            self._send_decision = self.sender(f"{agent_name(agent.child)}/decision")
            self.listen(f"{me}/report", self._on_report)
        self.create_subscription(Empty, "reflect", lambda _: learner.reflect(), RELIABLE)
        self._knowledge = AgentKnowledge(self, index, learner)

    def _on_frame(self, message: Float64MultiArray) -> None:
        data, agent = message.data, self._agent
        if len(data) != wire.frame_size(self._joints):
            self.complain("ignoring a tick that was meant for an arm with other joints")
            return
        agent.learner.reflect()  # in case this tick has overtaken the word to reflect
        order, self._permit, frame = wire.unpack_frame(data, self._joints)
        self._tick = order.tick
        frame = agent.descend(order, frame)
        if agent.child is None:
            self._ascend(None)
        else:
            wire.replace_frame(data, frame)
            self._send_frame(data)

    def _on_report(self, message: Float64MultiArray) -> None:
        data = message.data
        if data and data[0] == self._tick:
            self._ascend(wire.unpack_report(data))

    def _ascend(self, below: Report | None) -> None:
        report = self._agent.ascend(below)
        if self._agent.parent is None:
            self._act(self._agent.open_decision(report), [])
        else:
            self._send_report(wire.pack_report(self._tick, report))

    def _on_decision(self, message: Float64MultiArray) -> None:
        data = message.data
        if data and data[0] == self._tick:
            _, above, targets = wire.unpack_decision(data)
            self._act(above, targets)

    def _act(self, above: Decision, targets: list[float]) -> None:
        target, decision = self._agent.act(above)
        targets.append(target)
        self._send_decision(wire.pack_decision(self._tick, self._permit, decision, targets))
