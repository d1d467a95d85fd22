"""From a preset, a parameter file and single values, in rising priority, to a checked setup."""

from collections.abc import Mapping
from dataclasses import replace

from marl_arm.errors import InputError, suggestion
from marl_arm.files import shipped
from marl_arm.learning.settings import TeamSettings
from marl_arm.robot.arguments import load_arm
from marl_arm.ros.description import fetch_description
from marl_arm.ros.joint_map import driver_joints
from marl_arm.ros.parameter_file import read_parameter_file
from marl_arm.ros.parameters import AUTO, Parameters, flag
from marl_arm.ros.setup import Setup
from marl_arm.ros.setup_checks import check_for_driver


def configure(
    given: Mapping[str, object], params_file: str | None, preset: str | None, simulated: bool
) -> tuple[Setup, bool]:
    """Return the setup, and `use_sim_time`. All that can be checked is, before any node starts."""
    parameters, use_sim_time = _merged(given, params_file, preset)
    if not simulated:
        check_for_driver(parameters)
        if not parameters.robot and parameters.model == "urdf":
            parameters = replace(parameters, robot=fetch_description(parameters.description_topic))
    setup = Setup.load(parameters, simulated)
    setup.clearance  # noqa: B018  (a missing mesh is an error)
    return setup, use_sim_time


def configure_listener(
    given: Mapping[str, object], params_file: str | None, preset: str | None
) -> Setup:
    """Return the setup of a node that only listens to a driver."""
    parameters, _ = _merged(given, params_file, preset)
    arm = load_arm(parameters.robot, parameters.tip, parameters.base, parameters.xacro_args)
    joints = driver_joints(arm, parameters.joint_map)
    return Setup(replace(parameters, command_order=()), False, arm, None, TeamSettings(), joints)


def _merged(
    given: Mapping[str, object], params_file: str | None, preset: str | None
) -> tuple[Parameters, bool]:
    values = _preset(preset) if preset else {}
    if params_file:
        # A copy of the shipped file lists every parameter. Those left open do not undo the preset.
        from_file = read_parameter_file(params_file).items()
        values |= {name: value for name, value in from_file if value and value != AUTO}
    values |= {name: value for name, value in given.items() if value}
    use_sim_time = flag("use_sim_time", values.pop("use_sim_time", False))
    return Parameters.read(values), use_sim_time


def _preset(name: str) -> dict[str, object]:
    files = {file.stem: file for file in sorted(shipped("config/presets").glob("*.yaml"))}
    if name not in files:
        raise InputError(f"unknown preset '{name}'; {suggestion(name, files)}")
    return read_parameter_file(files[name])
