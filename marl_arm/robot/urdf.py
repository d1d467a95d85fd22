"""The links and joints of a URDF, as a tree.

Pinocchio's reader is not used here. It adds 50 MB to each agent's process, refuses files over
details that reaching does not need (a missing `velocity`), and does not say what was wrong.
"""

import math
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from xml.etree.ElementTree import Element

import numpy as np

from marl_arm.errors import RobotError, listing, suggestion
from marl_arm.robot.kinematics import rotation

MOVING = ("revolute", "continuous", "prismatic")
KINDS = (*MOVING, "fixed", "floating", "planar")


@dataclass(frozen=True)
class UrdfJoint:
    """A <joint> element. Its values are read on demand, so a flaw off the arm does no harm."""

    name: str
    kind: str
    parent: str
    child: str
    element: Element

    def _numbers(self, tag: str, attribute: str, *default: float) -> list[float]:
        try:
            return numbers(self.element.find(tag), attribute, *default)
        except RobotError as error:
            raise RobotError(f"joint '{self.name}': {error}") from None

    @property
    def origin(self) -> np.ndarray:
        """The child's transform in the parent, at position zero."""
        return pose(
            self._numbers("origin", "xyz", 0, 0, 0), self._numbers("origin", "rpy", 0, 0, 0)
        )

    @property
    def axis(self) -> np.ndarray:
        """The unit axis."""
        axis = np.array(self._numbers("axis", "xyz", 1, 0, 0))
        if np.linalg.norm(axis) < 1e-9:
            raise RobotError(f"joint '{self.name}' moves, but its axis is zero")
        return axis / np.linalg.norm(axis)

    @property
    def limits(self) -> tuple[float, float]:
        """The lowest and the highest position."""
        if self.kind == "continuous":
            return -math.inf, math.inf
        if self.element.find("limit") is None:
            raise RobotError(f"joint '{self.name}' is {self.kind}, but has no <limit>")
        [lower], [upper] = self._numbers("limit", "lower", 0), self._numbers("limit", "upper", 0)
        if lower > upper:
            raise RobotError(f"joint '{self.name}': lower limit {lower} is above upper {upper}")
        return lower, upper

    def rating(self, attribute: str) -> float:
        """The `velocity` or `effort` limit. Exporters write zero or less for "not known"."""
        [value] = self._numbers("limit", attribute, 0)
        return value if value > 0 else math.inf

    @property
    def mimic(self) -> tuple[str, float, float] | None:
        """The joint that this one follows, with the multiplier and the offset."""
        mimic = self.element.find("mimic")
        if mimic is None:
            return None
        [multiplier] = self._numbers("mimic", "multiplier", 1)
        return mimic.get("joint", ""), multiplier, self._numbers("mimic", "offset", 0)[0]


class Urdf:
    """A robot's tree of links."""

    def __init__(self, element: Element) -> None:
        self.element = element
        self.name = element.get("name") or "robot"
        self.links = _by_name(element, "link")
        self.joints = {n: self._joint(n, e) for n, e in _by_name(element, "joint").items()}
        self.above: dict[str, UrdfJoint] = {}
        self.below: dict[str, list[UrdfJoint]] = {link: [] for link in self.links}
        for joint in self.joints.values():
            if self.above.setdefault(joint.child, joint) is not joint:
                raise RobotError(f"link '{joint.child}' is the child of more than one joint")
            self.below[joint.parent].append(joint)
        self.root = self._root()

    def _joint(self, name: str, element: Element) -> UrdfJoint:
        kind = element.get("type", "")
        if kind not in KINDS:
            raise RobotError(f"joint '{name}' has unknown type '{kind}'; {suggestion(kind, KINDS)}")
        ends = []
        for tag in ("parent", "child"):
            end = element.find(tag)
            link = "" if end is None else end.get("link", "")
            if link not in self.links:
                raise RobotError(f"joint '{name}' has {tag} link '{link}', which is not defined")
            ends.append(link)
        return UrdfJoint(name, kind, ends[0], ends[1], element)

    def _root(self) -> str:
        if not self.links:
            raise RobotError("it has no links")
        roots = [link for link in self.links if link not in self.above]
        if len(roots) > 1:
            raise RobotError(f"its links form separate trees, with roots {listing(roots)}")
        attached = {*roots, *(joint.child for root in roots for joint in self.descend(root))}
        if looped := [link for link in self.links if link not in attached]:
            raise RobotError(f"its joints form a loop through {listing(looped)}")
        return roots[0]

    def descend(self, link: str) -> Iterator[UrdfJoint]:
        """Yield every joint below a link, parents first."""
        pending = list(self.below[link])
        while pending:
            joint = pending.pop()
            yield joint
            pending += self.below[joint.child]

    def path(self, base: str, tip: str) -> list[UrdfJoint]:
        """List the joints from `base` down to `tip`."""
        self.require_link("base", base)
        self.require_link("tip", tip)
        joints, link = [], tip
        while link != base:
            if link not in self.above:
                raise RobotError(f"tip link '{tip}' is not below base link '{base}'")
            joints.append(self.above[link])
            link = joints[-1].parent
        return joints[::-1]

    def only_leaf(self, base: str) -> str:
        """Return the tip, if there is only one link that it could be."""
        self.require_link("base", base)
        moving: set[str] = set()
        for joint in self.descend(base):
            if joint.kind in MOVING or joint.parent in moving:
                moving.add(joint.child)
        leaves = [link for link in self.links if link in moving and not self.below[link]]
        if not leaves:
            raise RobotError(f"the arm cannot move: there is no moving joint below '{base}'")
        if len(leaves) > 1:
            raise RobotError(f"name the tip link; the candidates are {listing(leaves, 40)}")
        return leaves[0]

    def require_link(self, role: str, link: str) -> None:
        """Refuse a link name that the robot does not have."""
        if not isinstance(link, str):
            raise RobotError(f"the {role} must be the name of one link, not {link!r}")
        if link not in self.links:
            raise RobotError(f"unknown {role} link '{link}'; {suggestion(link, self.links)}")

    def resting_joints(self, commanded: Collection[str]) -> dict[str, float]:
        """Give a position within its limits to every other joint that a driver would report."""
        resting = {}
        for name, joint in self.joints.items():
            if joint.kind in MOVING and name not in commanded and not joint.mimic:
                lower, upper = joint.limits if joint.element.find("limit") is not None else (0, 0)
                resting[name] = float(min(max(0, lower), upper))
        return resting

    def fixed_frames(self, base: str) -> dict[str, np.ndarray]:
        """Give the transform, in `base`, of every link that is rigidly attached to it."""
        top, transform = base, np.eye(4)
        while top in self.above and self.above[top].kind == "fixed":
            transform = transform @ np.linalg.inv(self.above[top].origin)
            top = self.above[top].parent
        frames = {top: transform}
        for joint in self.descend(top):
            if joint.kind == "fixed" and joint.parent in frames:
                frames[joint.child] = frames[joint.parent] @ joint.origin
        return frames


def numbers(element: Element | None, attribute: str, *default: float) -> list[float]:
    """Read an attribute that holds as many finite numbers as its default."""
    text = "" if element is None else element.get(attribute, "")
    if element is None or not text.strip():
        return [float(value) for value in default]
    try:
        values = [float(word) for word in text.split()]
    except ValueError:
        values = []
    if len(values) != len(default) or not all(map(math.isfinite, values)):
        wanted = "a finite number" if len(default) == 1 else f"{len(default)} finite numbers"
        hint = " (with decimal points, and spaces between numbers)" if "," in text else ""
        raise RobotError(f'<{element.tag} {attribute}="{text}"> must hold {wanted}{hint}')
    return values


def pose(xyz: list[float], rpy: list[float]) -> np.ndarray:
    """Return the 4×4 transform of an <origin>."""
    roll, pitch, yaw = map(rotation, np.eye(3).tolist(), rpy)
    transform = yaw @ pitch @ roll
    transform[:3, 3] = xyz
    return transform


def _by_name(robot: Element, tag: str) -> dict[str, Element]:
    found: dict[str, Element] = {}
    for element in robot.findall(tag):
        name = element.get("name")
        if not name:
            raise RobotError(f"a <{tag}> has no name")
        if found.setdefault(name, element) is not element:
            raise RobotError(f"{tag} '{name}' is defined twice")
    return found
