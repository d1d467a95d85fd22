"""From a preset, a parameter file and single values, in rising priority, to a checked setup."""

from collections.abc import Mapping
from dataclasses import replace

from marl_arm.errors import InputError, suggestion
from marl_arm.files import shipped
from marl_arm.ros.description import fetch_description
from marl_arm.ros.parameter_file import read_parameter_file
from marl_arm.ros.parameters import Parameters, flag
from marl_arm.ros.setup import Setup, check_for_driver


def configure(
    given: Mapping[str, object], params_file: str | None, preset: str | None, simulated: bool
) -> tuple[Setup, bool]:
    """Return the setup, and `use_sim_time`. All that can be checked is, before any node starts."""
    values = _preset(preset) if preset else {}
    if params_file:
        defaults, from_file = Parameters().for_ros(), read_parameter_file(params_file)
        # A copy of the shipped file lists every default, and those must not undo the preset.
        plain = Parameters.read({k: v for k, v in from_file.items() if k in defaults}).for_ros()
        values |= {k: v for k, v in from_file.items() if k not in values or plain[k] != defaults[k]}
    values |= {name: value for name, value in given.items() if value}
    use_sim_time = flag("use_sim_time", values.pop("use_sim_time", False))
    parameters = Parameters.read(values)
    if not simulated:
        check_for_driver(parameters)
        if not parameters.robot:
            parameters = replace(parameters, robot=fetch_description(parameters.description_topic))
    setup = Setup.load(parameters, simulated)
    setup.clearance  # noqa: B018  (a missing mesh is an error)
    return setup, use_sim_time


def _preset(name: str) -> dict[str, object]:
    files = {file.stem: file for file in sorted(shipped("config/presets").glob("*.yaml"))}
    if name not in files:
        raise InputError(f"unknown preset '{name}'; {suggestion(name, files)}")
    return read_parameter_file(files[name])
