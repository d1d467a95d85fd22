"""From the URDF joints between a base and its tips to the tree of joints that agents command."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from marl_arm.errors import RobotError
from marl_arm.robot.kinematics import Hinge, Joint, Tip, frame_of, z_onto
from marl_arm.robot.urdf import MOVING, Urdf, UrdfJoint

MAX_JOINTS = 2000


class Tree(NamedTuple):
    """Hinges, joints and tips, each depth first. So all that is below one is a single run."""

    hinges: tuple[Hinge, ...]
    joints: tuple[Joint, ...]
    tips: tuple[Tip, ...]


def build_tree(urdf: Urdf, base: str, tips: Sequence[str]) -> Tree:
    """Fold fixed joints into their neighbours, and tie mimic joints to what drives them."""
    carried: dict[str, list[tuple[UrdfJoint, np.ndarray]]] = {"": []}
    held: dict[str, list[tuple[str, np.ndarray]]] = {}
    for tip in tips:
        _follow(urdf, base, tip, carried, held)
    if len(carried) - 1 > MAX_JOINTS:
        raise RobotError(f"it has {len(carried) - 1:,} moving joints; the limit is {MAX_JOINTS:,}")
    hinges, points, drivers = _depth_first(urdf, carried, held)
    return Tree(hinges, _joints(urdf, hinges, drivers), points)


def _follow(urdf: Urdf, base: str, tip: str, carried: dict, held: dict) -> None:
    """Add the way to a tip: under each moving joint's name, the joints and tips that it carries."""
    above, placement = "", np.eye(4)
    for joint in urdf.path(base, tip):
        placement = placement @ joint.origin
        if joint.kind != "fixed":
            turn = z_onto(joint.axis)
            if joint.name not in carried:
                carried[above].append((joint, placement @ turn))
                carried[joint.name] = []
            above, placement = joint.name, turn.T
    if not above:
        raise RobotError(f"the arm cannot move: no moving joint lies from '{base}' to '{tip}'")
    held.setdefault(above, []).append((tip, placement[:3, 3]))


def _depth_first(
    urdf: Urdf, carried: dict, held: dict
) -> tuple[tuple[Hinge, ...], tuple[Tip, ...], list[str]]:
    hinges: list[Hinge] = []
    tips: list[Tip] = []
    drivers: dict[str, int] = {}
    pending: list[Any] = [(-1, *entry) for entry in reversed(carried[""])]
    while pending:
        parent, joint, placement = pending.pop()
        driver, multiplier, offset = _driver(urdf, joint)
        number, first = len(hinges), len(tips)
        tips += [Tip(name, number, tuple(at.tolist())) for name, at in held.get(joint.name, ())]
        index = drivers.setdefault(driver.name, len(drivers))
        geometry = frame_of(placement), joint.kind == "prismatic"
        hinges.append(
            Hinge(
                joint.name,
                number,
                parent,
                range(first, len(tips)),
                *geometry,
                index,
                multiplier,
                offset,
            )
        )
        pending += [(number, *entry) for entry in reversed(carried[joint.name])]
    for hinge in reversed(range(len(hinges))):
        if (parent := hinges[hinge].parent) >= 0:
            own = hinges[parent].tips
            below = range(own.start, max(own.stop, hinges[hinge].tips.stop))
            hinges[parent] = replace(hinges[parent], tips=below)
    return tuple(hinges), tuple(tips), list(drivers)


def _joints(urdf: Urdf, hinges: Sequence[Hinge], drivers: list[str]) -> tuple[Joint, ...]:
    """Give each joint its first hinge, and the mimic hinges that follow before another's first."""
    owners: list[int] = []
    owned: list[list[Hinge]] = []
    for hinge in hinges:
        if hinge.driver == len(owned):
            owned.append([])
            owners.append(hinge.driver)
        elif _is_below(hinges, hinge, owned[hinge.driver][0]):
            owners.append(owners[hinge.parent])
        else:
            raise RobotError(
                f"joint '{hinge.name}' moves with '{drivers[hinge.driver]}' on another branch; "
                "name a tip on only one of them"
            )
        owned[owners[-1]].append(hinge)
    joints = []
    for name, own in zip(drivers, owned, strict=True):
        joint, parent = urdf.joints[name], owners[own[0].parent] if own[0].parent >= 0 else None
        ratings = joint.rating("velocity"), joint.rating("effort")
        joints.append(
            Joint(name, joint.kind == "prismatic", *joint.limits, *ratings, parent, (*own,))
        )
    for hinge in (hinge for hinge in hinges if hinge.name != drivers[hinge.driver]):
        joints[hinge.driver] = _fitted(joints[hinge.driver], urdf.joints[hinge.name], hinge)
    return tuple(joints)


def _is_below(hinges: Sequence[Hinge], hinge: Hinge, top: Hinge) -> bool:
    number = hinge.parent
    while number > top.number:
        number = hinges[number].parent
    return number == top.number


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
