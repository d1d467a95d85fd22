"""The whole graph in this process, over the same topics as under launch."""

from collections.abc import Iterable
from typing import Any

from rclpy.parameter import Parameter
from std_srvs.srv import Trigger

from marl_arm.errors import RosError
from marl_arm.ros.graph import NodeSpec, node_class
from marl_arm.ros.knowledge import TIMEOUT
from marl_arm.ros.runtime import Runtime
from marl_arm.ros.setup import Setup


def start_nodes(runtime: Runtime, specs: Iterable[NodeSpec], setup: Setup, namespace: str) -> None:
    """Add the nodes of a graph to a runtime."""
    for spec in specs:
        overrides = [Parameter(name, value=value) for name, value in spec.parameters.items()]
        options = {"setup": setup, "namespace": namespace, "parameter_overrides": overrides}
        runtime.add(node_class(spec.executable), spec.name, **options)


def save_policy(runtime: Runtime, node: Any) -> str:
    """Call `save_policy` from a node of the graph, and return the file's path."""
    client = node.create_client(Trigger, "save_policy")
    if runtime.spin_until(client.service_is_ready, TIMEOUT):
        call = client.call_async(Trigger.Request())
        if runtime.spin_until(call.done, 2 * TIMEOUT):
            if not call.result().success:
                raise RosError(call.result().message)
            return str(call.result().message)
    raise RosError("nothing was saved: the save_policy service did not answer")
