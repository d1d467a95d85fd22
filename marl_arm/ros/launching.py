"""The graph as launch actions: one process per node, with robot_state_publisher and RViz."""

import os
import tempfile
from collections.abc import Mapping
from difflib import get_close_matches
from typing import Any
from xml.etree import ElementTree

import yaml
from launch.actions import DeclareLaunchArgument, OpaqueFunction, RegisterEventHandler, Shutdown
from launch.event_handlers import OnShutdown
from launch_ros.actions import Node
from launch_ros.parameter_descriptions import ParameterValue

from marl_arm.errors import InputError, RosError, suggestion
from marl_arm.ros.configure import configure
from marl_arm.ros.graph import NAMESPACE, check_namespace, discovery_environment, graph_nodes
from marl_arm.ros.parameters import Parameters, flag
from marl_arm.ros.rviz import rviz_config
from marl_arm.ros.setup import Setup

#: On one machine, DDS finds 32 processes at most. The graph's other nodes and tools need some.
MAX_JOINTS = 20
LOG_LEVELS = ("debug", "info", "warn", "error", "fatal")
#: These topics are global by default. A simulation must not share them with a real robot.
REMAPPINGS = [("/tf", "tf"), ("/tf_static", "tf_static"), ("/clock", "clock")]

ARGUMENTS = {
    "namespace": (NAMESPACE, "Namespace of all nodes and topics"),
    "params_file": ("", "YAML file of parameters; launch arguments win over it"),
    "rviz": ("true", "Open RViz"),
    "use_sim_time": ("", "Stamp messages with the simulator's clock; false unless set"),
    "log_level": ("info", f"One of {', '.join(LOG_LEVELS)}"),
}
SIM_ARGUMENTS = {"network": ("false", "Let other machines see the simulation")}
DRIVER_ARGUMENTS = {"preset": ("", "A driver's topics, from config/presets")}


def launch_actions(simulated: bool) -> list[Any]:
    """Return all that a launch file does. Each parameter is a launch argument too."""
    arguments = ARGUMENTS | (SIM_ARGUMENTS if simulated else DRIVER_ARGUMENTS)
    arguments |= {name: ("", text) for name, text in Parameters.descriptions().items()}
    declared = [
        DeclareLaunchArgument(name, default_value=default, description=text)
        for name, (default, text) in arguments.items()
    ]
    return [*declared, OpaqueFunction(function=_start, args=[list(arguments), simulated])]


def _start(context: Any, known: list[str], simulated: bool) -> list[Any]:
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
    if len(setup.arm.joints) > MAX_JOINTS:
        raise InputError(
            f"the arm has {len(setup.arm.joints)} joints, but one process per node takes "
            f"{MAX_JOINTS}; use the marl-arm command"
        )
    common: dict[str, Any] = {
        "namespace": check_namespace(given["namespace"]),
        "ros_arguments": ["--log-level", level],
        "output": "screen",
    }
    others = []
    if simulated:
        network = flag("network", given["network"])
        common |= {"remappings": REMAPPINGS, "additional_env": discovery_environment(network)}
        others.append(_state_publisher(setup, use_sim_time, common))
    if flag("rviz", given["rviz"]):
        others += _rviz(setup, use_sim_time, common)
    nodes = [
        Node(
            package="marl_arm",
            executable=spec.executable,
            name=spec.name,
            parameters=[_literal(spec.parameters)],
            on_exit=_end_launch,
            **common,
        )
        for spec in graph_nodes(setup, use_sim_time)
    ]
    # Others' programs start first: if one is not installed, launch fails before ours are running.
    return [*others, *nodes]


def _state_publisher(setup: Setup, use_sim_time: bool, common: Mapping[str, Any]) -> Any:
    description = ElementTree.tostring(setup.arm.urdf.element, encoding="unicode")
    values = {"robot_description": description, "use_sim_time": use_sim_time}
    parameters = [_literal(values | {"publish_frequency": 100.0})]
    name = "robot_state_publisher"
    return Node(package=name, executable=name, parameters=parameters, **common)


def _literal(parameters: Mapping[str, Any]) -> dict[str, Any]:
    """Keep launch from reading text as YAML, which a colon in a URDF would break."""
    return {
        name: ParameterValue(value, value_type=str) if isinstance(value, str) else value
        for name, value in parameters.items()
    }


def _end_launch(event: Any, context: Any) -> list[Any]:
    """The graph cannot work without any one of its nodes."""
    if context.is_shutdown:
        return []
    if event.returncode != 0:
        raise RosError(f"{event.process_name} has died, so the launch ends")
    return [Shutdown(reason=f"{event.process_name} has ended")]


def _rviz(setup: Setup, use_sim_time: bool, common: Mapping[str, Any]) -> list[Any]:
    topic = "robot_description" if setup.simulated else setup.parameters.description_topic
    with tempfile.NamedTemporaryFile("w", prefix="marl_arm_", suffix=".rviz", delete=False) as file:
        yaml.safe_dump(rviz_config(setup.arm, common["namespace"], topic), file)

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
