"""From the URDF joints between a base and a tip to the joints that agents command."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from marl_arm.errors import RobotError
from marl_arm.robot.kinematics import Hinge, Joint, frame_of, z_onto
from marl_arm.robot.urdf import MOVING, Urdf, UrdfJoint

MAX_JOINTS = 2000


class Chain(NamedTuple):
    """The joints in order, and the tip's position in the last hinge's frame."""

    joints: tuple[Joint, ...]
    tip_offset: tuple[float, ...]


def build_chain(urdf: Urdf, base: str, tip: str) -> Chain:
    """Fold fixed joints into their neighbours, and tie mimic joints to what drives them."""
    path = urdf.path(base, tip)
    if (count := sum(joint.kind in MOVING for joint in path)) > MAX_JOINTS:
        raise RobotError(f"it has {count:,} moving joints, over the limit of {MAX_JOINTS:,}")
    drivers: dict[str, int] = {}
    hinges: list[list[Hinge]] = []
    placement = np.eye(4)
    for joint in path:
        placement = placement @ joint.origin
        if joint.kind == "fixed":
            continue
        driver, multiplier, offset = _driver(urdf, joint)
        if driver.name not in drivers:
            drivers[driver.name] = len(drivers)
            hinges.append([])
        turn = z_onto(joint.axis)
        frame, prismatic = frame_of(placement @ turn), joint.kind == "prismatic"
        hinges[-1].append(
            Hinge(joint.name, frame, prismatic, drivers[driver.name], multiplier, offset)
        )
        placement = turn.T
    if not hinges:
        raise RobotError(f"the arm cannot move: no moving joint lies from '{base}' to '{tip}'")
    joints = list(map(_commanded, (urdf.joints[name] for name in drivers), hinges))
    for hinge in (hinge for group in hinges for hinge in group if hinge.name not in drivers):
        joints[hinge.driver] = _fitted(joints[hinge.driver], urdf.joints[hinge.name], hinge)
    return Chain(tuple(joints), tuple(placement[:3, 3].tolist()))


def _driver(urdf: Urdf, joint: UrdfJoint) -> tuple[UrdfJoint, float, float]:
    """Follow <mimic> tags to the joint that is commanded."""
    multiplier, offset, seen = 1.0, 0.0, {joint.name}
    while joint.kind in MOVING and joint.mimic:
        name, factor, shift = joint.mimic
        if name not in urdf.joints or name in seen:
            why = "mimics it in turn" if name in seen else "is not defined"
            raise RobotError(f"joint '{joint.name}' mimics '{name}', which {why}")
        seen.add(name)
        joint, multiplier, offset = (
            urdf.joints[name],
            multiplier * factor,
            offset + multiplier * shift,
        )
    if joint.kind not in MOVING:
        raise RobotError(
            f"joint '{joint.name}' is {joint.kind}, but an arm moves on revolute, continuous and "
            "prismatic joints only; name a base link below it"
        )
    return joint, multiplier, offset


def _commanded(joint: UrdfJoint, hinges: list[Hinge]) -> Joint:
    lower, upper = joint.limits
    velocity, effort = joint.rating("velocity"), joint.rating("effort")
    return Joint(joint.name, joint.kind == "prismatic", lower, upper, velocity, effort, (*hinges,))


def _fitted(joint: Joint, mimic: UrdfJoint, hinge: Hinge) -> Joint:
    """Narrow a joint's limits, so that a joint that mimics it keeps its own too."""
    if not hinge.multiplier:
        return joint
    velocity = min(joint.velocity, mimic.rating("velocity") / abs(hinge.multiplier))
    ends = mimic.limits if mimic.element.find("limit") is not None else (0.0, 0.0)
    low, high = sorted((end - hinge.offset) / hinge.multiplier for end in ends)
    low, high = max(low, joint.lower), min(high, joint.upper)
    # Exporters often leave a mimic joint's limits at zero, which says nothing.
    low, high = (low, high) if low < high else (joint.lower, joint.upper)
    return replace(joint, velocity=velocity, lower=low, upper=high)
