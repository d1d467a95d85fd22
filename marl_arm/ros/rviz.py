"""What RViz needs to draw one arm, or several side by side."""

import copy
import math
from collections.abc import Sequence
from typing import Any
from xml.etree import ElementTree

import numpy as np
import yaml

from marl_arm.files import shipped
from marl_arm.robot.arm import Arm

#: The frame in which several arms stand.
FLEET_FRAME = "fleet"


def rviz_config(arm: Arm, namespaces: Sequence[str], description_topic: str) -> dict[str, Any]:
    """Take the shipped file, which suits the paper's arm, and fit it to these arms."""
    config: dict[str, Any] = yaml.safe_load(shipped("config/marl_arm.rviz").read_bytes())
    manager, several = config["Visualization Manager"], len(namespaces) > 1
    manager["Global Options"]["Fixed Frame"] = FLEET_FRAME if several else arm.base_link
    grid, robot, tf, markers, goal = manager["Displays"]
    size = arm.reach * math.ceil(math.sqrt(len(namespaces)))
    cell = 10.0 ** math.floor(math.log10(arm.reach / 2))
    grid |= {"Cell Size": cell, "Plane Cell Count": 2 * math.ceil(size / cell)}
    tf["Marker Scale"] = round(0.5 * arm.reach, 4)
    manager["Displays"] = [grid]
    for namespace in namespaces:
        robot, markers, goal = copy.deepcopy([robot, markers, goal])
        inside = f"{namespace}/" if several else ""
        robot["Description Topic"]["Value"] = inside + description_topic
        markers["Topic"]["Value"] = inside + "markers"
        for display, name in ((robot, "Arm"), (markers, "Markers"), (goal, "Goal")):
            display["Name"] = f"{name} {namespace.rpartition('/')[2]}" if several else name
        manager["Displays"] += [robot, *[tf] * (namespace == namespaces[0]), markers]
        for tip in [f"tip_{n + 1}/" for n in range(len(arm.tips))] if len(arm.tips) > 1 else [""]:
            server = {"Interactive Markers Namespace": f"{namespace.rstrip('/')}/{tip}goal_marker"}
            manager["Displays"].append(
                goal | server | {"Name": f"{goal['Name']} {tip[:-1]}".strip()}
            )
    manager["Views"]["Current"] |= {
        "Distance": round(3 * size, 4),
        "Focal Point": dict(zip("XYZ", np.round(arm.shoulder, 4).tolist(), strict=True)),
        "Focal Shape Size": round(0.02 * arm.reach, 4),
        "Near Clip Distance": max(0.001, round(0.005 * arm.reach, 4)),
    }
    return config


def placed_description(arm: Arm, prefix: str, number: int, arms: int) -> str:
    """Return the URDF. For one of several arms, rename its links and give it a place in a grid."""
    robot = copy.deepcopy(arm.urdf.element)
    if prefix:
        for link in robot.findall("link"):
            link.set("name", prefix + link.attrib["name"])
        for end in robot.findall("joint/*[@link]"):
            end.set("link", prefix + end.attrib["link"])
        side = math.ceil(math.sqrt(arms))
        x, y = 2.1 * arm.reach * (np.array(divmod(number, side)) - (side - 1) / 2)
        ElementTree.SubElement(robot, "link", name=FLEET_FRAME)
        joint = ElementTree.SubElement(robot, "joint", name=f"{prefix}place", type="fixed")
        ElementTree.SubElement(joint, "parent", link=FLEET_FRAME)
        ElementTree.SubElement(joint, "child", link=prefix + arm.urdf.root)
        ElementTree.SubElement(joint, "origin", xyz=f"{x} {y} 0")
    return ElementTree.tostring(robot, encoding="unicode")
