"""An arm as Pinocchio's rigid-body model, with masses made good where the URDF has none."""

import numpy as np
import pinocchio

from marl_arm.errors import RobotError
from marl_arm.robot.arm import Arm
from marl_arm.robot.kinematics import rotation, transform_of
from marl_arm.robot.urdf import UrdfJoint, numbers, pose

#: An arm with no masses is given this many kilograms for each cubic metre of reach.
DENSITY = 10.0


def build_model(arm: Arm) -> pinocchio.Model:
    """Return a model with one joint per hinge. Side branches ride along rigidly."""
    model = pinocchio.Model()
    for hinge in arm.hinges:
        kind = pinocchio.JointModelPZ() if hinge.prismatic else pinocchio.JointModelRZ()
        model.addJoint(
            hinge.parent + 1, kind, pinocchio.SE3(transform_of(hinge.placement)), hinge.name
        )
    for link, (body, placement) in link_placements(arm, 0.5).items():
        if (inertia := _inertia(arm, link)) is not None:
            model.appendBodyToJoint(body, inertia, pinocchio.SE3(placement))
    _fill_massless(arm, model)
    return model


def link_placements(arm: Arm, opening: float) -> dict[str, tuple[int, np.ndarray]]:
    """Give each link the model's joint that carries it, and its transform in that joint.

    Side joints that ride on the arm stand at a share `opening` of their range, and others at zero.
    """
    frames, bodies = [np.eye(4)], {}
    for hinge in arm.hinges:
        bodies[hinge.name] = len(frames)
        frames.append(frames[hinge.parent + 1] @ transform_of(hinge.placement))
    fixed = arm.urdf.fixed_frames(arm.base_link)
    placed = {link: (0, transform) for link, transform in fixed.items()}
    for joint in arm.urdf.descend(next(iter(fixed))):
        body, transform = placed[joint.parent]
        transform = transform @ joint.origin
        if body and joint.name not in bodies and joint.kind in ("revolute", "prismatic"):
            transform = transform @ _opened(joint, opening)
        placed[joint.child] = bodies.get(joint.name, body), transform
    return {link: (body, np.linalg.solve(frames[body], t)) for link, (body, t) in placed.items()}


def has_masses(arm: Arm) -> bool:
    """Say whether the URDF gives any moving link a mass."""
    return any(
        body and _inertia(arm, link) is not None
        for link, (body, _) in link_placements(arm, 0).items()
    )


def _opened(joint: UrdfJoint, opening: float) -> np.ndarray:
    try:
        (lower, upper), axis = joint.limits, joint.axis
    except RobotError:
        return np.eye(4)
    position = lower + opening * (upper - lower)
    if joint.kind == "prismatic":
        return pose((position * axis).tolist(), [0, 0, 0])
    return rotation(axis.tolist(), position)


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
    ends = {tip.hinge + 1: tip.offset for tip in arm.tips}
    ends |= {hinge.parent + 1: hinge.placement[9:] for hinge in arm.hinges if hinge.parent >= 0}
    for joint, end in ends.items():
        if masses[joint - 1] <= 0:
            ball = 0.4 * mass * (0.05 * arm.reach) ** 2 * np.eye(3)
            model.inertias[joint] = pinocchio.Inertia(mass, 0.5 * np.array(end), ball)
