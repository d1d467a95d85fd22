"""A serial arm's geometry as each joint's axis and place: the form that can be fitted to data.

With all joints at zero, joint i turns about (or slides along) the unit axis aᵢ through the point
cᵢ, and the tip is at p. The tip in any posture follows by moving p with each joint, last first.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple
from xml.etree.ElementTree import Element, SubElement

import numpy as np

from marl_arm.robot.kinematics import Joint
from marl_arm.robot.lanes import ONE

if TYPE_CHECKING:
    from marl_arm.robot.arm import Arm

_EYE = np.eye(3)


def _cross(vectors: np.ndarray) -> np.ndarray:
    """Return the matrices [v]×."""
    x, y, z = np.moveaxis(vectors, -1, 0)
    return np.stack([0 * x, -z, y, z, 0 * x, -x, -y, x, 0 * x], axis=-1).reshape(*x.shape, 3, 3)


class Screws(NamedTuple):
    """Axes and points of shape (joints, 3), the tip, and which joints slide."""

    axes: np.ndarray
    points: np.ndarray
    tip: np.ndarray
    slides: Sequence[bool]

    @classmethod
    def of(cls, arm: "Arm") -> "Screws":
        """Read them off a serial arm without mimic joints."""
        zero = [0.0] * len(arm.joints)
        frames: np.ndarray = np.array(arm.frames(zero, ONE)[:-1])
        return cls(
            frames[:, 6:9], frames[:, 9:], arm.tips_flat(zero), [j.prismatic for j in arm.joints]
        )

    def vector(self) -> np.ndarray:
        """Return the numbers: each joint's axis and point, and then the tip."""
        return np.append(np.hstack([self.axes, self.points]), self.tip)

    def with_vector(self, vector: np.ndarray) -> "Screws":
        """Undo `vector`. The axes are scaled to length one."""
        axes, points = np.hsplit(vector[:-3].reshape(-1, 6), 2)
        return Screws(
            axes / np.linalg.norm(axes, axis=1, keepdims=True), points, vector[-3:], self.slides
        )

    def predict(self, q: np.ndarray) -> np.ndarray:
        """Return the tips for postures of shape (samples, joints)."""
        return self._chain(q)[0][0]

    def derivative(self, q: np.ndarray) -> np.ndarray:
        """Return the tips' change with `vector`, of shape (samples, 3, numbers)."""
        moved, turns = self._chain(q)
        above, blocks = np.broadcast_to(_EYE, (len(q), 3, 3)), []
        for joint, (axis, angle) in enumerate(zip(self.axes, q.T[..., None, None], strict=True)):
            arm = moved[joint + 1] - self.points[joint]
            outer = axis[:, None] * arm[:, None] + (arm @ axis)[:, None, None] * _EYE
            by_axis = (1 - np.cos(angle)) * outer - np.sin(angle) * _cross(arm)
            by_axis = angle * _EYE if self.slides[joint] else by_axis
            blocks += [
                above @ by_axis @ (_EYE - np.outer(axis, axis)),
                above - above @ turns[joint],
            ]
            above = above @ turns[joint]
        return np.concatenate([*blocks, above], axis=2)

    def _chain(self, q: np.ndarray) -> tuple[list[np.ndarray], np.ndarray]:
        """Return the tip as moved by each joint and those after it, and each joint's rotation."""
        angles, cross = np.where(self.slides, 0.0, q).T[..., None, None], _cross(self.axes)[:, None]
        turns = _EYE + np.sin(angles) * cross + (1 - np.cos(angles)) * (cross @ cross)
        moved = [np.broadcast_to(self.tip, (len(q), 3))]
        for joint in reversed(range(len(self.axes))):
            point = self.points[joint]
            turned = point + np.einsum("sij,sj->si", turns[joint], moved[-1] - point)
            moved.append(turned + self.slides[joint] * q[:, joint, None] * self.axes[joint])
        return moved[::-1], turns

    def tightened(self, slack: float) -> "Screws":
        """Slide each point along its axis toward the next, which gives the shortest links.

        A link that is shorter than `slack` cannot be told from none, and becomes none.
        """
        points, following = self.points.copy(), self.tip
        for joint in reversed(range(len(points))):
            axis, away = self.axes[joint], points[joint] - following
            across = away - (away @ axis) * axis
            keep = not self.slides[joint] and np.linalg.norm(across) > slack
            points[joint] = following = following + keep * across
        return self._replace(points=points)

    def urdf(self, name: str, base: str, joints: Sequence[Joint]) -> Element:
        """Write them as a URDF whose end link is `tip`, with the joints' names and limits."""
        robot, links = (
            Element("robot", name=name),
            [base, *(f"{j.name}_body" for j in joints), "tip"],
        )
        for link in links:
            SubElement(robot, "link", name=link)
        places = np.diff([np.zeros(3), *self.points, self.tip], axis=0)
        for index, joint in enumerate([*joints, None]):
            element = SubElement(
                robot, "joint", name=joint.name if joint else "tip_mount", type="fixed"
            )
            SubElement(element, "parent", link=links[index])
            SubElement(element, "child", link=links[index + 1])
            SubElement(element, "origin", xyz=" ".join(map(repr, places[index].tolist())))
            if joint:
                _describe(element, joint, self.axes[index])
        return robot


def _describe(element: Element, joint: Joint, axis: np.ndarray) -> None:
    bounded = np.isfinite(joint.lower)
    element.set("type", "prismatic" if joint.prismatic else "revolute" if bounded else "continuous")
    SubElement(element, "axis", xyz=" ".join(map(repr, axis.tolist())))
    values = {name: getattr(joint, name) for name in ("lower", "upper", "velocity", "effort")}
    SubElement(
        element, "limit", {k: repr(float(v) if np.isfinite(v) else 0.0) for k, v in values.items()}
    )
