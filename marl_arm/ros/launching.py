"""The graph as launch actions: one process per node, with robot_state_publisher and RViz."""

import os
import tempfile
from collections.abc import Mapping, Sequence
from difflib import get_close_matches
from typing import Any

import yaml
from launch.actions import DeclareLaunchArgument, OpaqueFunction, RegisterEventHandler, Shutdown
from launch.event_handlers import OnShutdown
from launch_ros.actions import Node
from launch_ros.parameter_descriptions import ParameterValue

from marl_arm.errors import InputError, RosError, suggestion
from marl_arm.ros.configure import configure
from marl_arm.ros.graph import (
    MAX_ARMS,
    NAMESPACE,
    NodeSpec,
    check_namespace,
    discovery_environment,
    fleet_of,
    graph_nodes,
    processes_of,
)
from marl_arm.ros.parameters import Parameters, flag, whole
from marl_arm.ros.rviz import placed_description, rviz_config
from marl_arm.ros.setup import Setup

LOG_LEVELS = ("debug", "info", "warn", "error", "fatal")
#: These topics are global by default. A simulation must not share them with a real robot.
GLOBAL_TOPICS = ("/tf", "/tf_static", "/clock")

ARGUMENTS = {
    "namespace": (NAMESPACE, "Namespace of all nodes and topics"),
    "params_file": ("", "YAML file of parameters; launch arguments win over it"),
    "rviz": ("true", "Open RViz"),
    "use_sim_time": ("", "Stamp messages with the simulator's clock; false unless set"),
    "agents_per_process": ("", "How many agents share a process; by default as few as DDS allows"),
    "log_level": ("info", f"One of {', '.join(LOG_LEVELS)}"),
}
SIM_ARGUMENTS = {
    "arms": ("1", "How many arms to simulate, all sharing what they learn"),
    "network": ("false", "Let other machines see the simulation"),
}
DRIVER_ARGUMENTS = {"preset": ("", "A driver's topics, from config/presets")}


def launch_actions(
    simulated: bool, defaults: Mapping[str, str] | None = None, users: Sequence[str] = ()
) -> list[Any]:
    """Return all that a launch file does. Each parameter is a launch argument too.

    `users` are further nodes of this package that run beside the graph, with its parameters.
    """
    arguments = ARGUMENTS | (SIM_ARGUMENTS if simulated else DRIVER_ARGUMENTS)
    arguments |= {name: ("", text) for name, text in Parameters.descriptions().items()}
    declared = [
        DeclareLaunchArgument(
            name, default_value=(defaults or {}).get(name, default), description=text
        )
        for name, (default, text) in arguments.items()
    ]
    return [*declared, OpaqueFunction(function=_start, args=[list(arguments), simulated, users])]


def _start(context: Any, known: list[str], simulated: bool, users: Sequence[str]) -> list[Any]:
    given = context.launch_configurations
    # A launch file that includes this one has arguments of its own, so only near misses count.
    for name in given:
        if name not in known and (meant := get_close_matches(name, known, 1, 0.88)):
            raise InputError(f"unknown launch argument '{name}'; did you mean {meant[0]}?")
    if (level := given["log_level"].lower()) not in LOG_LEVELS:
        raise InputError(f"unknown log_level '{level}'; {suggestion(level, LOG_LEVELS)}")
    values = {name: given[name] for name in (*Parameters.descriptions(), "use_sim_time")}
    preset = None if simulated else given["preset"]
    setup, use_sim_time = configure(values, given["params_file"], preset, simulated)
    namespace, size = check_namespace(given["namespace"]), given["agents_per_process"]
    arms = whole(1, MAX_ARMS)("arms", given["arms"]) if simulated else 1
    size = whole(1, 1000)("agents_per_process", size) if size else None
    common: dict[str, Any] = {"ros_arguments": ["--log-level", level], "output": "screen"}
    if simulated:
        if use_sim_time and arms > 1:
            raise InputError("several simulated arms each keep their own time; unset use_sim_time")
        common["remappings"] = [(name, namespace.rstrip("/") + name) for name in GLOBAL_TOPICS]
        common["additional_env"] = discovery_environment(flag("network", given["network"]))
    fleet, others, nodes = fleet_of(setup, namespace, arms), [], []
    for number, (name, member) in enumerate(fleet.items()):
        specs = graph_nodes(member, use_sim_time)
        specs += [NodeSpec(user, specs[0].parameters) for user in users]
        nodes += [
            _process(group, namespace=name, **common) for group in processes_of(specs, arms, size)
        ]
        if any(spec.name == "arm_sim" for spec in specs):
            text = placed_description(setup.real_arm, member.parameters.frame_prefix, number, arms)
            others.append(_state_publisher(text, use_sim_time, namespace=name, **common))
    if flag("rviz", given["rviz"]):
        others += _rviz(setup, list(fleet), use_sim_time, namespace=namespace, **common)
    # Others' programs start first: if one is not installed, launch fails before ours are running.
    return [*others, *nodes]


def _process(group: list[NodeSpec], **options: Any) -> Any:
    if len(group) == 1:
        options |= {"executable": group[0].executable, "name": group[0].name}
    else:
        options |= {"executable": "node_group", "arguments": [spec.name for spec in group]}
    parameters = [_literal(group[0].parameters)]
    on_exit = None if group[0].parameters["fleet"] else _end_launch
    return Node(package="marl_arm", parameters=parameters, on_exit=on_exit, **options)


def _state_publisher(description: str, use_sim_time: bool, **options: Any) -> Any:
    values = {"robot_description": description, "use_sim_time": use_sim_time}
    parameters = [_literal(values | {"publish_frequency": 100.0})]
    name = "robot_state_publisher"
    return Node(package=name, executable=name, parameters=parameters, **options)


def _literal(parameters: Mapping[str, Any]) -> dict[str, Any]:
    """Keep launch from reading text as YAML, which a colon in a URDF would break."""
    return {
        name: ParameterValue(value, value_type=str) if isinstance(value, str) else value
        for name, value in parameters.items()
    }


def _end_launch(event: Any, context: Any) -> list[Any]:
    """The graph cannot work without any one of its nodes. In a fleet, the other arms go on."""
    if context.is_shutdown:
        return []
    if event.returncode != 0:
        raise RosError(f"{event.process_name} has died, so the launch ends")
    return [Shutdown(reason=f"{event.process_name} has ended")]


def _rviz(setup: Setup, namespaces: list[str], use_sim_time: bool, **common: Any) -> list[Any]:
    topic = "robot_description" if setup.simulated else setup.parameters.description_topic
    with tempfile.NamedTemporaryFile("w", prefix="marl_arm_", suffix=".rviz", delete=False) as file:
        yaml.safe_dump(rviz_config(setup.real_arm, namespaces, topic), file)

    def remove(*_: object) -> None:
        if os.path.exists(file.name):
            os.unlink(file.name)

    viewer = Node(
        package="rviz2",
        executable="rviz2",
        arguments=["-d", file.name],
        parameters=[{"use_sim_time": use_sim_time}],
        **common,
    )
    return [RegisterEventHandler(OnShutdown(on_shutdown=remove)), viewer]
