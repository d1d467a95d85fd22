"""The arm that a team starts from when it has no model."""

import re

import numpy as np

from marl_arm.errors import InputError
from marl_arm.robot.arm import Arm
from marl_arm.ros.parameters import Parameters

_ENTRY = re.compile(r"\S+( [-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?){2}( prismatic)?")


def unknown_arm(parameters: Parameters, simulated: Arm | None) -> Arm:
    """Read `joint_ranges`. Only a simulated arm may leave them to its URDF."""
    if simulated is not None:
        slides = [joint.name for joint in simulated.joints if joint.prismatic]
        lower, upper = simulated.working_range()
        return Arm.from_limits(simulated.joint_names, lower, upper, slides, simulated.base_link)
    if not parameters.joint_ranges:
        raise InputError(
            "without a model nothing can check for collisions, so joint_ranges must say how far "
            "each joint may safely move, as 'NAME LOWER UPPER; ...'"
        )
    entries = [entry.split() for entry in parameters.joint_ranges]
    for words in entries:
        if not _ENTRY.fullmatch(" ".join(words)):
            raise InputError(f"joint_ranges entry '{' '.join(words)}' must read NAME LOWER UPPER")
    lower, upper = np.array([words[1:3] for words in entries], float).T
    slides = [words[0] for words in entries if words[3:]]
    return Arm.from_limits(
        [w[0] for w in entries], lower, upper, slides, parameters.base or "sensor"
    )
