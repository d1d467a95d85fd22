"""Joints, and the frame arithmetic that both the arm and its agents use.

A *frame* is twelve lanes: the x, y and z axes and the origin, all in the base frame.
"""

from dataclasses import dataclass

import numpy as np

from marl_arm.robot.lanes import Lane, Ops, Vector

BASE_FRAME: Vector = (1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0)


@dataclass(frozen=True, slots=True)
class Hinge:
    """One moving joint of the URDF, which turns about its own z axis or slides along it.

    Its position is `multiplier · q[driver] + offset`, which covers mimic joints.
    """

    name: str
    #: Its own number among the arm's hinges, and its parent's, which is −1 for the base.
    number: int
    parent: int
    #: The numbers of the tips below it.
    tips: range
    #: Its frame at position zero, in its parent's frame.
    placement: tuple[float, ...]
    prismatic: bool
    driver: int
    multiplier: float = 1.0
    offset: float = 0.0

    def frame(self, parent: Vector, q: Vector, xp: Ops) -> Vector:
        """Return this hinge's frame, given its parent's frame and the arm's posture."""
        ax, ay, az, bx, by, bz, cx, cy, cz, px, py, pz = parent
        xa, xb, xc, ya, yb, yc, za, zb, zc, oa, ob, oc = self.placement
        position = self.multiplier * q[self.driver] + self.offset
        if self.prismatic:
            oa, ob, oc = oa + position * za, ob + position * zb, oc + position * zc
        else:
            cos, sin = xp.cos(position), xp.sin(position)
            xa, ya = cos * xa + sin * ya, cos * ya - sin * xa
            xb, yb = cos * xb + sin * yb, cos * yb - sin * xb
            xc, yc = cos * xc + sin * yc, cos * yc - sin * xc
        return (
            ax * xa + bx * xb + cx * xc,
            ay * xa + by * xb + cy * xc,
            az * xa + bz * xb + cz * xc,
            ax * ya + bx * yb + cx * yc,
            ay * ya + by * yb + cy * yc,
            az * ya + bz * yb + cz * yc,
            ax * za + bx * zb + cx * zc,
            ay * za + by * zb + cy * zc,
            az * za + bz * zb + cz * zc,
            px + ax * oa + bx * ob + cx * oc,
            py + ay * oa + by * ob + cy * oc,
            pz + az * oa + bz * ob + cz * oc,
        )

    def carry(self, point: Vector, q: Vector, xp: Ops) -> Vector:
        """Express a point of this hinge's frame in its parent's, at a third of `frame`'s cost."""
        x, y, z = point
        position = self.multiplier * q[self.driver] + self.offset
        if self.prismatic:
            return point_in(self.placement, (x, y, z + position))
        cos, sin = xp.cos(position), xp.sin(position)
        return point_in(self.placement, (cos * x - sin * y, sin * x + cos * y, z))

    def tip_motion(self, frame: Vector, tips: Vector) -> Vector:
        """Return the tips' motion per unit of the driving joint: axis × lever, or the axis."""
        _, _, _, _, _, _, zx, zy, zz, px, py, pz = frame
        if self.multiplier != 1.0:
            zx, zy, zz = self.multiplier * zx, self.multiplier * zy, self.multiplier * zz
        if self.prismatic:
            return (zx, zy, zz) * (len(tips) // 3)
        x, y, z = tips[0] - px, tips[1] - py, tips[2] - pz
        motion = zy * z - zz * y, zz * x - zx * z, zx * y - zy * x
        return motion if len(tips) == 3 else (*motion, *self.tip_motion(frame, tips[3:]))


@dataclass(frozen=True, slots=True)
class Tip:
    """A link whose origin is to reach a goal, and where that is in its hinge's frame."""

    name: str
    hinge: int
    offset: tuple[float, ...]


@dataclass(frozen=True, slots=True)
class Joint:
    """A joint that can be commanded. Limits that the URDF does not set are infinite."""

    name: str
    prismatic: bool
    lower: float
    upper: float
    velocity: float
    effort: float
    #: The number of the joint that it hangs on, or None for the base.
    parent: int | None
    #: The first hinge that it drives, and the mimic hinges from there to other joints' first.
    hinges: tuple[Hinge, ...]

    @property
    def unit(self) -> float:
        """How far it moves in a step of one radian: 1 rad, or 0.2 m if prismatic."""
        return 0.2 if self.prismatic else 1.0


def point_in(frame: Vector, point: Vector) -> tuple[Lane, Lane, Lane]:
    """Express a point of `frame` in the frame that `frame` itself is given in."""
    ax, ay, az, bx, by, bz, cx, cy, cz, px, py, pz = frame
    a, b, c = point
    return (
        px + ax * a + bx * b + cx * c,
        py + ay * a + by * b + cy * c,
        pz + az * a + bz * b + cz * c,
    )


def frame_of(transform: np.ndarray) -> tuple[float, ...]:
    """Turn a 4×4 homogeneous transform into a frame."""
    return tuple(transform[:3].T.ravel().tolist())


def transform_of(frame: Vector) -> np.ndarray:
    """Turn a frame into a 4×4 homogeneous transform."""
    return np.vstack([np.reshape(frame, (4, 3)).T, [0.0, 0.0, 0.0, 1.0]])


def rotation(axis: Vector, angle: float) -> np.ndarray:
    """Return the 4×4 transform that turns by `angle` about a unit axis (Rodrigues' formula)."""
    x, y, z = axis
    cross = np.array([[0, -z, y, 0], [z, 0, -x, 0], [-y, x, 0, 0], [0, 0, 0, 0]])
    return np.eye(4) + np.sin(angle) * cross + (1 - np.cos(angle)) * cross @ cross


def z_onto(axis: np.ndarray) -> np.ndarray:
    """Return a 4×4 rotation that takes the z axis onto a unit axis."""
    x = np.eye(3)[np.argmin(np.abs(axis))]
    x = x - (x @ axis) * axis
    x /= np.linalg.norm(x)
    transform = np.eye(4)
    transform[:3, :3] = np.column_stack([x, np.cross(axis, x), axis])
    return transform
