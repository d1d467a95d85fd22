"""Gathering what the agents have learned, and writing it as a policy file."""

import io
import time
from array import array
from typing import Any

import numpy as np
from std_msgs.msg import UInt8MultiArray, UInt32
from std_srvs.srv import Trigger

from marl_arm.errors import MarlArmError, RosError, listing
from marl_arm.files import unused_name
from marl_arm.learning.learner import Knowledge, Learner
from marl_arm.learning.memory import Memory
from marl_arm.ros.graph import agent_name
from marl_arm.ros.node import RELIABLE, GraphNode

TIMEOUT = 5.0


def offer_knowledge(node: GraphNode, index: int, learner: Learner) -> None:
    """Make an agent answer each request with its values, as an `.npz` archive."""
    publisher = node.create_publisher(UInt8MultiArray, f"{agent_name(index)}/knowledge", RELIABLE)

    def answer(request: UInt32) -> None:
        learner.reflect()
        buffer = io.BytesIO()
        arrays: dict = {**learner.knowledge(), "asked": np.array([request.data, index])}
        np.savez_compressed(buffer, **arrays)
        publisher.publish(UInt8MultiArray(data=array("B", buffer.getvalue())))

    node.create_subscription(UInt32, "knowledge_request", answer, RELIABLE)


class PolicySaver:
    """The `save_policy` service. The control loop runs on while the agents answer."""

    def __init__(self, node: GraphNode, memory: Memory) -> None:
        self._node, self._memory = node, memory
        self._path = node.setup.parameters.save_to or node.setup.parameters.policy
        self._agents = range(len(node.arm.joints))
        self._asked = 0
        self._answers: dict[int, Knowledge] = {}
        self._callers: list[Any] = []
        self._deadline = 0.0
        self._request = node.create_publisher(UInt32, "knowledge_request", RELIABLE)
        for topic in (f"{agent_name(index)}/knowledge" for index in self._agents):
            node.create_subscription(UInt8MultiArray, topic, self._on_answer, RELIABLE)
        # The events executor cannot await in a service, so the reply is held back and sent later.
        service = node.create_service(Trigger, "save_policy", lambda _, response: response)
        self._reply, service.send_response = service.send_response, self._on_call
        node.every(1.0, self._check)

    def _on_call(self, _: Trigger.Response, caller: Any) -> None:
        self._callers.append(caller)
        self._asked += 1
        self._answers, self._deadline = {}, time.monotonic() + TIMEOUT
        self._request.publish(UInt32(data=self._asked))

    def _on_answer(self, message: UInt8MultiArray) -> None:
        with np.load(io.BytesIO(message.data), allow_pickle=False) as archive:
            knowledge = dict(archive)
        asked, index = knowledge.pop("asked").tolist()
        if asked == self._asked:
            self._answers[index] = knowledge
            self._check()

    def _check(self) -> None:
        complete = len(self._answers) == len(self._agents)
        if not self._callers or not (complete or time.monotonic() > self._deadline):
            return
        try:
            response = Trigger.Response(success=True, message=self._write())
        except MarlArmError as error:
            response = Trigger.Response(success=False, message=str(error))
        while self._callers:
            self._reply(response, self._callers.pop())

    def _write(self) -> str:
        if silent := [agent_name(index) for index in self._agents if index not in self._answers]:
            raise RosError(f"nothing was saved: no answer from {listing(silent)}")
        if not self._memory.experience:
            raise RosError("nothing was saved: nothing has been learned yet")
        self._path = self._path or str(unused_name(self._node.arm.name, ".npz").resolve())
        answers = (self._answers[index] for index in self._agents)
        values = {name: value for answer in answers for name, value in answer.items()}
        self._memory.policy(values).save(self._path, self._node.arm)
        return self._path
