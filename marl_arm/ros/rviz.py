"""An RViz configuration at the scale of an arm."""

import math
from typing import Any

import numpy as np
import yaml

from marl_arm.files import shipped
from marl_arm.robot.arm import Arm


def rviz_config(arm: Arm, namespace: str, description_topic: str) -> dict[str, Any]:
    """Take the shipped file, which suits the paper's arm, and fit it to this one."""
    config: dict[str, Any] = yaml.safe_load(shipped("config/marl_arm.rviz").read_bytes())
    manager = config["Visualization Manager"]
    manager["Global Options"]["Fixed Frame"] = arm.base_link
    displays = {display["Name"]: display for display in manager["Displays"]}
    displays["Arm"]["Description Topic"]["Value"] = description_topic
    displays["Goal"]["Interactive Markers Namespace"] = f"{namespace.rstrip('/')}/goal_marker"
    cell = 10.0 ** math.floor(math.log10(arm.reach / 2))
    displays["Grid"] |= {"Cell Size": cell, "Plane Cell Count": 2 * math.ceil(arm.reach / cell)}
    displays["TF"]["Marker Scale"] = round(0.5 * arm.reach, 4)
    manager["Views"]["Current"] |= {
        "Distance": round(2.7 * arm.reach, 4),
        "Focal Point": dict(zip("XYZ", np.round(arm.shoulder, 4).tolist(), strict=True)),
        "Focal Shape Size": round(0.02 * arm.reach, 4),
        "Near Clip Distance": max(0.001, round(0.005 * arm.reach, 4)),
    }
    return config
