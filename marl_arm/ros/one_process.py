"""The whole graph in this process, over the same topics as under launch."""

from collections.abc import Iterable
from typing import Any

from rclpy.parameter import Parameter
from std_srvs.srv import SetBool, Trigger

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


def call(runtime: Runtime, node: Any, service: str, value: bool | None = None) -> str:
    """Call a service, which is a Trigger unless given a value. Return its message or raise it."""
    request = Trigger.Request() if value is None else SetBool.Request(data=value)
    client = node.create_client(Trigger if value is None else SetBool, service)
    if runtime.spin_until(client.service_is_ready, TIMEOUT):
        reply = client.call_async(request)
        if runtime.spin_until(reply.done, 2 * TIMEOUT):
            if not reply.result().success:
                raise RosError(reply.result().message)
            return str(reply.result().message)
    raise RosError(f"the {service} service did not answer")
