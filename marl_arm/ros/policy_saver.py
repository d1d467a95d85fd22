"""The `save_policy` service."""

from functools import partial
from typing import Any

from std_srvs.srv import Trigger

from marl_arm.errors import MarlArmError, RosError, listing
from marl_arm.files import unused_name
from marl_arm.learning.memory import Memory
from marl_arm.ros.knowledge import TeamKnowledge
from marl_arm.ros.node import GraphNode


class PolicySaver:
    """Writes the policy once the agents have answered. The control loop runs on meanwhile."""

    def __init__(self, node: GraphNode, memory: Memory, knowledge: TeamKnowledge) -> None:
        self._node, self._arm, self._memory, self._knowledge = node, node.arm, memory, knowledge
        self._path = node.setup.parameters.save_to or node.setup.parameters.policy
        # The events executor cannot await in a service, so the reply is held back and sent later.
        service = node.create_service(Trigger, "save_policy", lambda _, response: response)
        self._reply, service.send_response = service.send_response, self._on_call

    def _on_call(self, _: Trigger.Response, caller: Any) -> None:
        self._knowledge.gather(partial(self._answer, caller))

    def _answer(self, caller: Any, silent: list[str]) -> None:
        try:
            response = Trigger.Response(success=True, message=self._write(silent))
        except MarlArmError as error:
            response = Trigger.Response(success=False, message=str(error))
        self._reply(response, caller)

    def _write(self, silent: list[str]) -> str:
        if lacking := self._knowledge.lacking():
            raise RosError(f"nothing was saved: no answer from {listing(lacking)}")
        if silent:
            self._node.complain(
                f"no answer from {listing(silent)}; saving what was gathered before"
            )
        if not self._memory.experience:
            raise RosError("nothing was saved: nothing has been learned yet")
        self._path = self._path or str(unused_name(self._arm.name, ".npz").resolve())
        self._memory.policy().save(self._path, self._arm)
        return self._path
