"""The one list of nodes that makes up the graph, and where its traffic may go."""

import os
import re
import zlib
from collections.abc import Mapping
from dataclasses import dataclass, replace
from importlib import import_module
from typing import Any

from marl_arm.errors import InputError, suggestion
from marl_arm.ros.setup import Setup

NAMESPACE = "marl_arm"
MAX_ARMS = 20
#: On one machine, DDS finds 32 processes at most. RViz and the user's tools need some.
MAX_PROCESSES = 26
_RANGE = "ROS_AUTOMATIC_DISCOVERY_RANGE"

#: Each executable, with the module and the class of its node.
EXECUTABLES = {
    "error_observer": ("observer_node", "ObserverNode"),
    "joint_agent": ("agent_node", "AgentNode"),
    "command_guard": ("guard_node", "GuardNode"),
    "arm_sim": ("sim_node", "SimNode"),
    "markers": ("markers_node", "MarkersNode"),
    "web_view": ("web_node", "WebNode"),
    "moving_object": ("moving_object", "MovingObject"),
}


@dataclass(frozen=True)
class NodeSpec:
    """One node of the graph. An agent knows its joints by its name."""

    name: str
    parameters: Mapping[str, Any]

    @property
    def executable(self) -> str:
        """The program that runs it alone."""
        return executable_of(self.name)


def agent_name(index: int) -> str:
    """Name the node of the agent with this index. The first is `agent_1`."""
    return f"agent_{index + 1}"


def executable_of(name: str) -> str:
    """Name the program that runs a node."""
    return "joint_agent" if name.startswith("agent_") else name


def graph_nodes(setup: Setup, use_sim_time: bool = False) -> list[NodeSpec]:
    """List one arm's nodes, or those of them that the `nodes` parameter picks for this machine."""
    shared = setup.parameters.for_ros() | {
        "use_sim_time": use_sim_time,
        "simulated": setup.simulated,
    }
    agents = [agent_name(index) for index in range(len(setup.groups))]
    names = ["error_observer", *agents, "command_guard", "markers"] + ["arm_sim"] * setup.simulated
    names += ["web_view"] * setup.parameters.web
    for name in (chosen := setup.parameters.nodes):
        if name.removeprefix("-") not in names:
            raise InputError(f"unknown node '{name}'; {suggestion(name, names)}")
    wanted = [name for name in chosen if not name.startswith("-")] or names
    return [NodeSpec(name, shared) for name in names if name in wanted and f"-{name}" not in chosen]


def fleet_of(setup: Setup, namespace: str, arms: int) -> dict[str, Setup]:
    """Give each of several simulated arms its namespace and its setup.

    An arm in a fleet mixes its namespace into its seed, so that no two explore alike.
    """
    base = namespace.rstrip("/")
    names = [f"{base}/arm_{number + 1}" for number in range(arms)] if arms > 1 else [namespace]
    fleet = setup.parameters.fleet or (namespace if arms > 1 else "")
    if not fleet:
        return {namespace: setup}
    setups, common = {}, "" if setup.parameters.fleet else f"{base}/"
    for name in names:
        seed = setup.team.seed ^ zlib.crc32(name.removeprefix(common).encode())
        prefix = f"{name.rpartition('/')[2]}/" if arms > 1 else ""
        parameters = replace(setup.parameters, fleet=fleet, seed=seed, frame_prefix=prefix)
        setups[name] = replace(setup, parameters=parameters, team=replace(setup.team, seed=seed))
    return setups


def processes_of(
    specs: list[NodeSpec], arms: int, agents_per_process: int | None
) -> list[list[NodeSpec]]:
    """Group one arm's nodes. By default each has a process, while DDS can find them all."""
    agents = [spec for spec in specs if spec.executable == "joint_agent"]
    others = [[spec] for spec in specs if spec.executable != "joint_agent"]
    room = MAX_PROCESSES // arms - len(others) - 1
    if agents_per_process is None and room < 1:
        return [specs]
    size = agents_per_process or max(1, -(-len(agents) // room))
    groups = others + [agents[first : first + size] for first in range(0, len(agents), size)]
    if len(groups) * arms > MAX_PROCESSES:
        raise InputError(
            f"that makes {len(groups) * arms} processes, and DDS finds {MAX_PROCESSES} beside the "
            "tools on one machine; raise agents_per_process, or leave it out"
        )
    return groups


def node_class(executable: str) -> Any:
    """Import a node's class, and only what that node needs."""
    module, name = EXECUTABLES[executable]
    return getattr(import_module(f"marl_arm.ros.{module}"), name)


def check_namespace(namespace: str) -> str:
    """Return a namespace in its absolute form."""
    if not re.fullmatch(r"/?([A-Za-z_]\w{0,50}(/[A-Za-z_]\w{0,50}){0,2}/?)?", namespace, re.ASCII):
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
