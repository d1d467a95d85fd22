"""The convex shapes that stand for each link in collision checks."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import unquote
from xml.etree.ElementTree import Element

import coal
import numpy as np

from marl_arm.errors import RobotError
from marl_arm.robot.arm import Arm
from marl_arm.robot.kinematics import z_onto
from marl_arm.robot.packages import find_package
from marl_arm.robot.rigid_body import link_placements
from marl_arm.robot.urdf import numbers, pose

#: The radius of the capsule for a link without collision shapes, as a share of reach.
CAPSULE = 0.03


class Shape(NamedTuple):
    """One solid. Body 0 is the base, and body n is what the nth hinge carries."""

    name: str
    body: int
    placement: np.ndarray
    solid: Any


def link_shapes(arm: Arm, hulls: bool = True) -> list[Shape]:
    """List the shapes of all links. A mesh becomes its convex hull, unless `hulls` is false.

    Side branches that ride on the arm, such as fingers, count at both ends and the middle of
    their travel, since nothing here commands them.
    """
    placings = [link_placements(arm, opening) for opening in (0.0, 0.5, 1.0)]
    ways = {
        joint.name: joint for tip in arm.tip_links for joint in arm.urdf.path(arm.base_link, tip)
    }
    shapes = []
    for link, (body, first) in placings[0].items():
        try:
            solids = [
                _solid(arm, node, hulls) for node in arm.urdf.links[link].findall("collision")
            ]
        except RobotError as error:
            raise RobotError(f"link '{link}': {error}") from None
        if not solids:
            ends = (joint.origin[:3, 3] for joint in arm.urdf.below[link] if joint.name in ways)
            solids = [capsule for end in ends for capsule in _capsule(end, CAPSULE * arm.reach)]
        others = (placing[link][1] for placing in placings[1:])
        for transform in [first, *(t for t in others if not np.allclose(t, first))]:
            shapes += [Shape(link, body, transform @ origin, solid) for origin, solid in solids]
    return shapes


def _capsule(end: np.ndarray, radius: float) -> Iterator[tuple[np.ndarray, Any]]:
    if (length := float(np.linalg.norm(end))) > 0.01 * radius:
        origin = z_onto(end / length)
        origin[:3, 3] = end / 2
        yield origin, coal.Capsule(radius, length)


def _solid(arm: Arm, collision: Element, hull: bool) -> tuple[np.ndarray, Any]:
    origin, form = collision.find("origin"), collision.find("geometry/*")
    placement = pose(numbers(origin, "xyz", 0, 0, 0), numbers(origin, "rpy", 0, 0, 0))
    if form is not None and form.tag == "mesh":
        return placement, _mesh(arm, form, hull)
    rod = [*numbers(form, "radius", -1), *numbers(form, "length", -1)]
    kinds = {
        "box": (coal.Box, numbers(form, "size", -1, -1, -1)),
        "sphere": (coal.Sphere, rod[:1]),
        "cylinder": (coal.Cylinder, rod),
        "capsule": (coal.Capsule, rod),
    }
    if form is None or form.tag not in kinds or min(kinds[form.tag][1]) < 0:
        raise RobotError("a <collision> needs a box, sphere, cylinder, capsule or mesh, with sizes")
    make, sizes = kinds[form.tag]
    return placement, make(*sizes)


def _mesh(arm: Arm, mesh: Element, hull: bool) -> Any:
    name = mesh.get("filename", "")
    path = _locate(name, arm.source)
    if path is None or not os.path.isfile(path):
        raise RobotError(
            f"cannot find the collision mesh {name}; source the workspace that holds it, or add "
            "the folder above its package to ROS_PACKAGE_PATH"
        )
    try:
        solid = coal.MeshLoader().load(str(path), np.array(numbers(mesh, "scale", 1, 1, 1)))
        if hull:
            solid.buildConvexHull(True, "Qt")
            return solid.convex.clone()
    except (RuntimeError, ValueError) as error:
        why = str(error).strip().splitlines()[-1]
        raise RobotError(f"cannot read the collision mesh {name}: {why}") from None
    return solid


def _locate(name: str, source: Path | None) -> Path | None:
    name = unquote(name.removeprefix("file://"))
    if name.startswith("package://"):
        package, _, inside = name.removeprefix("package://").partition("/")
        folder = find_package(package, source)
        return folder and folder / inside
    return source.parent / name if source else Path(name)
