"""An arm as Pinocchio's rigid-body model, with masses made good where the URDF has none."""

import numpy as np
import pinocchio

from marl_arm.errors import RobotError
from marl_arm.robot.arm import Arm
from marl_arm.robot.kinematics import transform_of
from marl_arm.robot.urdf import numbers, pose

#: An arm with no masses is given this many kilograms for each cubic metre of reach.
DENSITY = 10.0


def build_model(arm: Arm) -> pinocchio.Model:
    """Return a model with one joint per hinge. Side branches ride along rigidly."""
    model = pinocchio.Model()
    at_zero, hinge_frames = np.eye(4), {}
    for parent, hinge in enumerate(arm.hinges):
        kind = pinocchio.JointModelPZ() if hinge.prismatic else pinocchio.JointModelRZ()
        placement = transform_of(hinge.placement)
        at_zero = at_zero @ placement
        joint = model.addJoint(parent, kind, pinocchio.SE3(placement), hinge.name)
        hinge_frames[hinge.name] = joint, at_zero
    for link, (joint, placement) in _link_placements(arm, hinge_frames).items():
        if (inertia := _inertia(arm, link)) is not None:
            model.appendBodyToJoint(joint, inertia, pinocchio.SE3(placement))
    _fill_massless(arm, model)
    return model


def _link_placements(
    arm: Arm, hinge_frames: dict[str, tuple[int, np.ndarray]]
) -> dict[str, tuple[int, np.ndarray]]:
    """Give each link the model's joint that carries it, and its transform in that joint."""
    placed = {arm.base_link: (0, np.eye(4))}
    frames = {0: np.eye(4), **dict(hinge_frames.values())}
    for joint in arm.urdf.descend(arm.base_link):
        carrier, transform = placed[joint.parent]
        carrier = hinge_frames[joint.name][0] if joint.name in hinge_frames else carrier
        placed[joint.child] = carrier, transform @ joint.origin
    return {link: (j, np.linalg.solve(frames[j], t)) for link, (j, t) in placed.items()}


def _inertia(arm: Arm, link: str) -> pinocchio.Inertia | None:
    """Read a link's <inertial>, if it has a usable one."""
    inertial = arm.urdf.links[link].find("inertial")
    if inertial is None:
        return None
    origin, tensor = inertial.find("origin"), inertial.find("inertia")
    try:
        [mass] = numbers(inertial.find("mass"), "value", 0)
        frame = pose(numbers(origin, "xyz", 0, 0, 0), numbers(origin, "rpy", 0, 0, 0))
        names = ["i" + "".join(sorted(row + column)) for row in "xyz" for column in "xyz"]
        matrix = np.reshape([numbers(tensor, name, 0) for name in names], (3, 3))
    except RobotError:
        return None
    if mass <= 0:
        return None
    moments, axes = np.linalg.eigh(matrix)
    axes = frame[:3, :3] @ axes
    moments = np.maximum(moments, mass * (1e-3 * arm.reach) ** 2)
    return pinocchio.Inertia(mass, frame[:3, 3], axes * moments @ axes.T)


def _fill_massless(arm: Arm, model: pinocchio.Model) -> None:
    """Give each body without mass a ball, halfway to the next hinge."""
    masses = [inertia.mass for inertia in model.inertias][1:]
    known = [mass for mass in masses if mass > 0]
    mass = 0.1 * min(known) if known else DENSITY * arm.reach**3 / len(masses)
    ends = [hinge.placement[9:] for hinge in arm.hinges[1:]] + [arm.tip_offset]
    for joint, end in enumerate(ends, start=1):
        if masses[joint - 1] <= 0:
            ball = 0.4 * mass * (0.05 * arm.reach) ** 2 * np.eye(3)
            model.inertias[joint] = pinocchio.Inertia(mass, 0.5 * np.array(end), ball)
