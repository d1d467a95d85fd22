"""A robot arm that reaches with one small reinforcement learner per joint."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from marl_arm.errors import MarlArmError

if TYPE_CHECKING:
    from marl_arm.learning.demonstration import Demonstration
    from marl_arm.learning.team import Team
    from marl_arm.recordings.load import load_demonstrations
    from marl_arm.robot.arm import Arm

__all__ = ["Arm", "Demonstration", "MarlArmError", "Team", "load_demonstrations"]
__version__ = "0.1.0"

_HOMES = {
    "Demonstration": "marl_arm.learning.demonstration",
    "load_demonstrations": "marl_arm.recordings.load",
    "Arm": "marl_arm.robot.arm",
    "Team": "marl_arm.learning.team",
}


def __getattr__(name: str) -> Any:
    """Import on first use, so that `marl-arm --help` does not wait for NumPy."""
    if name not in _HOMES:
        raise AttributeError(f"module 'marl_arm' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
