"""The one list of nodes that makes up the graph, and where its traffic may go."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from importlib import import_module
from typing import Any

from marl_arm.errors import InputError
from marl_arm.ros.setup import Setup

NAMESPACE = "marl_arm"
_RANGE = "ROS_AUTOMATIC_DISCOVERY_RANGE"

#: Each executable, with the module and the class of its node.
EXECUTABLES = {
    "error_observer": ("observer_node", "ObserverNode"),
    "joint_agent": ("agent_node", "AgentNode"),
    "command_guard": ("guard_node", "GuardNode"),
    "arm_sim": ("sim_node", "SimNode"),
    "markers": ("markers_node", "MarkersNode"),
}


@dataclass(frozen=True)
class NodeSpec:
    """One node of the graph."""

    executable: str
    name: str
    parameters: Mapping[str, Any]


def agent_name(index: int) -> str:
    """Name the node of the joint with this index. The first is `agent_1`."""
    return f"agent_{index + 1}"


def graph_nodes(setup: Setup, use_sim_time: bool = False) -> list[NodeSpec]:
    """List the nodes. Launch gives each a process, and the command line shares one."""
    shared = setup.parameters.for_ros() | {
        "use_sim_time": use_sim_time,
        "simulated": setup.simulated,
    }
    agents = [
        NodeSpec("joint_agent", agent_name(index), shared | {"joint": name})
        for index, name in enumerate(setup.arm.joint_names)
    ]
    names = ["error_observer", "command_guard", "markers"] + ["arm_sim"] * setup.simulated
    others = [NodeSpec(name, name, shared) for name in names]
    return [others[0], *agents, *others[1:]]


def node_class(executable: str) -> Any:
    """Import a node's class, and only what that node needs."""
    module, name = EXECUTABLES[executable]
    return getattr(import_module(f"marl_arm.ros.{module}"), name)


def check_namespace(namespace: str) -> str:
    """Return a namespace in its absolute form."""
    if not re.fullmatch(r"/?([A-Za-z_]\w{0,63}(/[A-Za-z_]\w{0,63}){0,2}/?)?", namespace, re.ASCII):
        raise InputError(
            f"namespace '{namespace}' is not valid: use up to 3 names joined by '/', each of "
            "letters, digits and '_', and not starting with a digit"
        )
    return "/" + namespace.strip("/")


def discovery_environment(network: bool) -> dict[str, str]:
    """Return the variables that keep DDS on this machine, unless `network` is asked for.

    Sourcing ROS sets the range to SUBNET, so that value does not show what the user wants.
    """
    if network or os.environ.get(_RANGE) == "OFF":
        return {}
    return {_RANGE: "LOCALHOST"}
