"""Between the URDF's joints and a driver's, which may be named, signed or offset differently."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from marl_arm.errors import InputError, listing, suggestion
from marl_arm.robot.arm import Arm


class DriverJoint(NamedTuple):
    """The driver's position is `sign · q + offset`."""

    name: str
    sign: float = 1.0
    offset: float = 0.0


def driver_joints(arm: Arm, entries: Sequence[str]) -> list[DriverJoint]:
    """Read entries of the form `URDF_NAME DRIVER_NAME [SIGN [OFFSET]]`, in the arm's order."""
    given: dict[str, DriverJoint] = {}
    for entry in entries:
        try:
            name, theirs, *numbers = entry.split()
            joint = DriverJoint(theirs, *map(float, numbers))
        except (ValueError, TypeError):
            raise InputError(
                f"joint_map entry '{entry}' must read URDF_NAME DRIVER_NAME [SIGN [OFFSET]]"
            ) from None
        if name not in arm.joint_names:
            raise InputError(f"joint_map names '{name}'; {suggestion(name, arm.joint_names)}")
        if abs(joint.sign) != 1 or not abs(joint.offset) <= 4 * math.pi:
            raise InputError(
                f"joint_map entry '{entry}' needs a sign of 1 or -1, and an offset in radians"
            )
        if given.setdefault(name, joint) is not joint:
            raise InputError(f"joint_map names '{name}' twice")
    joints = [given.get(name, DriverJoint(name)) for name in arm.joint_names]
    if len({joint.name for joint in joints}) < len(joints):
        raise InputError("joint_map gives two joints the same driver name")
    return joints


def check_order(joints: Sequence[DriverJoint], order: Sequence[str]) -> None:
    """Refuse a `command_order` that repeats a joint or leaves one of the arm's out."""
    if len({*order}) < len(order):
        raise InputError("command_order names a joint twice")
    if order and (missing := [joint.name for joint in joints if joint.name not in order]):
        raise InputError(f"command_order lacks {listing(missing)}; use the driver's names")
