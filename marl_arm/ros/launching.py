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
from marl_arm.ros.graph import NAMESPACE, check_namespace, discovery_environment, sim_graph
from marl_arm.ros.parameter_file import read_parameter_file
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
    "use_sim_time": ("", "Run all nodes on the simulator's clock; false unless set"),
    "log_level": ("info", f"One of {', '.join(LOG_LEVELS)}"),
    "network": ("false", "Let other machines see the simulation"),
}


def sim_actions() -> list[Any]:
    """Return all that `sim.launch.py` does. Each parameter is a launch argument too."""
    arguments = ARGUMENTS | {name: ("", text) for name, text in Parameters.descriptions().items()}
    declared = [
        DeclareLaunchArgument(name, default_value=default, description=text)
        for name, (default, text) in arguments.items()
    ]
    return [*declared, OpaqueFunction(function=_start)]


def _start(context: Any) -> list[Any]:
    given = context.launch_configurations
    known = [*ARGUMENTS, *Parameters.descriptions()]
    # A launch file that includes this one has arguments of its own, so only near misses count.
    for name in given:
        if name not in known and (meant := get_close_matches(name, known, 1, 0.88)):
            raise InputError(f"unknown launch argument '{name}'; did you mean {meant[0]}?")
    values = read_parameter_file(given["params_file"]) if given["params_file"] else {}
    values |= {
        name: given[name] for name in (*Parameters.descriptions(), "use_sim_time") if given[name]
    }
    use_sim_time = flag("use_sim_time", values.pop("use_sim_time", False))
    setup = Setup.load(Parameters.read(values))
    if len(setup.arm.joints) > MAX_JOINTS:
        raise InputError(
            f"the arm has {len(setup.arm.joints)} joints, but one process per node takes "
            f"{MAX_JOINTS}; use marl-arm sim"
        )
    if (level := given["log_level"].lower()) not in LOG_LEVELS:
        raise InputError(f"unknown log_level '{level}'; {suggestion(level, LOG_LEVELS)}")
    common = {
        "namespace": check_namespace(given["namespace"]),
        "remappings": REMAPPINGS,
        "ros_arguments": ["--log-level", level],
        "additional_env": discovery_environment(flag("network", given["network"])),
        "output": "screen",
    }
    actions = [
        Node(
            package="marl_arm",
            executable=spec.executable,
            name=spec.name,
            parameters=[_literal(spec.parameters)],
            on_exit=_end_launch,
            **common,
        )
        for spec in sim_graph(setup, use_sim_time)
    ]
    description = ElementTree.tostring(setup.arm.urdf.element, encoding="unicode")
    state_publisher = Node(
        package="robot_state_publisher",
        executable="robot_state_publisher",
        parameters=[
            _literal({"robot_description": description, "use_sim_time": use_sim_time}),
            {"publish_frequency": 100.0},
        ],
        **common,
    )
    viewer = _rviz(setup, use_sim_time, common) if flag("rviz", given["rviz"]) else []
    # Others' programs start first: if one is not installed, launch fails before ours are running.
    return [state_publisher, *viewer, *actions]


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
        raise RosError(f"{event.process_name} has died, so the simulation ends")
    return [Shutdown(reason=f"{event.process_name} has ended")]


def _rviz(setup: Setup, use_sim_time: bool, common: Mapping[str, Any]) -> list[Any]:
    with tempfile.NamedTemporaryFile("w", prefix="marl_arm_", suffix=".rviz", delete=False) as file:
        yaml.safe_dump(rviz_config(setup.arm), file)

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
