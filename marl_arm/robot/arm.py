"""The arm: a chain of joints from a base link to a tip."""

import copy
import math
import os
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from marl_arm.checks import vectors
from marl_arm.errors import InputError, RobotError, listing
from marl_arm.files import FilePath, shipped
from marl_arm.robot.chain import build_chain
from marl_arm.robot.kinematics import BASE_FRAME, point_in
from marl_arm.robot.lanes import MANY, ONE, Ops, Vector, from_lanes, to_lanes
from marl_arm.robot.source import read_xml
from marl_arm.robot.urdf import Urdf

PAPER_ARM = "urdf/paper_arm.urdf"


class Arm:
    """An arm's joints, limits and forward kinematics, in metres and radians.

    Attributes:
        joint_names: The commanded joints, from base to tip. Postures use this order.
        lower, upper: Position limits; infinite for a continuous joint.
        reach: The link lengths from the first moving joint to the tip, plus prismatic travel.
        home: The posture in which a simulation starts.
    """

    def __init__(self, urdf: Urdf, tip: str | None = None, base: str | None = None) -> None:
        self.urdf = urdf
        #: The file that the URDF came from, against which its meshes are found.
        self.source: Path | None = None
        self.name = urdf.name
        self.base_link = base or urdf.root
        self.tip_link = tip or urdf.only_leaf(self.base_link)
        self.joints, self.tip_offset = build_chain(urdf, self.base_link, self.tip_link)
        self.hinges = tuple(hinge for joint in self.joints for hinge in joint.hinges)
        self.joint_names = [joint.name for joint in self.joints]
        self.lower = np.array([joint.lower for joint in self.joints])
        self.upper = np.array([joint.upper for joint in self.joints])
        self.units = np.array([joint.unit for joint in self.joints])
        #: The first moving joint's position. No tip is further from it than `reach`.
        self.shoulder = self.hinges[0].placement[9:]
        #: A bound on each joint's lever: metres of tip motion per radian, or per metre.
        self.reach, self.levers = self._measure()
        self.home = self._home()
        self._check_movable()

    @classmethod
    def from_urdf(
        cls,
        path: FilePath,
        tip: str | None = None,
        base: str | None = None,
        xacro_args: Mapping[str, object] | None = None,
    ) -> "Arm":
        """Read a URDF or xacro file. Meshes are not needed.

        Args:
            path: The file, or the name of one that ships with the package.
            tip: The link that is to reach. It may be left out if only one link could be meant.
            base: The link whose frame goals are in. It defaults to the root link.
            xacro_args: Values for the file's xacro arguments.
        """
        source = Path(os.path.expanduser(path))
        own = shipped(PAPER_ARM).parent / source
        if len(source.parts) == 1 and not os.path.exists(source) and os.path.exists(own):
            source = own
        try:
            arm = cls(Urdf(read_xml(source, xacro_args or {})), tip, base)
        except RobotError as error:
            raise RobotError(f"robot {path}: {error}") from None
        arm.source = source
        return arm

    @classmethod
    def paper(cls) -> "Arm":
        """Return the planar 4-link arm of Karigiannis and Tzafestas."""
        return cls.from_urdf(shipped(PAPER_ARM))

    def __repr__(self) -> str:
        return (
            f"<Arm {self.name}: {len(self.joints)} joints from {self.base_link} to "
            f"{self.tip_link}, reach {self.reach:.3g} m>"
        )

    def tip(self, q: ArrayLike) -> np.ndarray:
        """Return the tip's position in the base frame: shape (..., 3) for `q` of (..., joints)."""
        postures = vectors("q", q, len(self.joints))
        if postures.ndim == 1:
            return np.array(self.tip_lanes(postures.tolist(), ONE))
        tips = self.tip_lanes(to_lanes(postures.reshape(-1, len(self.joints))), MANY)
        return from_lanes(tips).reshape(*postures.shape[:-1], 3)

    def tip_lanes(self, q: Vector, xp: Ops) -> Vector:
        """Return the tip's position, unchecked and in lanes."""
        frame = BASE_FRAME
        for hinge in self.hinges:
            frame = hinge.frame(frame, q, xp)
        return point_in(frame, self.tip_offset)

    def skeleton(self, q: Vector) -> np.ndarray:
        """Return the position of each hinge and of the tip, for drawing one posture."""
        frame, points = BASE_FRAME, []
        for hinge in self.hinges:
            frame = hinge.frame(frame, q, ONE)
            points.append(frame[9:])
        return np.array([*points, point_in(frame, self.tip_offset)])

    def narrowed(self, margin: float) -> "Arm":
        """Return this arm with each limit moved in by `margin`, or a tenth of its range if less."""
        arm, inset = (
            copy.copy(self),
            np.minimum(margin * self.units, (self.upper - self.lower) / 10),
        )
        arm.lower, arm.upper = self.lower + inset, self.upper - inset
        limits = zip(self.joints, arm.lower.tolist(), arm.upper.tolist(), strict=True)
        arm.joints = tuple(replace(joint, lower=low, upper=high) for joint, low, high in limits)
        return arm

    def working_range(self) -> tuple[np.ndarray, np.ndarray]:
        """Return the limits, cut to ±π for joints that turn."""
        bound = np.where([joint.prismatic for joint in self.joints], np.inf, np.pi)
        low, high = np.maximum(self.lower, -bound), np.minimum(self.upper, bound)
        outside = low >= high
        return np.where(outside, self.lower, low), np.where(outside, self.upper, high)

    def random_postures(self, rng: np.random.Generator, count: int) -> np.ndarray:
        """Draw postures uniformly from the working range."""
        return rng.uniform(*self.working_range(), (count, len(self.joints)))

    def _measure(self) -> tuple[float, np.ndarray]:
        levers, reach, link = np.zeros(len(self.joints)), 0.0, self.tip_offset
        for hinge in reversed(self.hinges):
            lever = 1.0 if hinge.prismatic else reach + math.hypot(*link[:2])
            levers[hinge.driver] += lever * abs(hinge.multiplier)
            reach += math.hypot(*link)
            if hinge.prismatic:
                joint = self.joints[hinge.driver]
                travel = joint.upper - joint.lower
                reach += abs(hinge.multiplier) * (travel if travel < math.inf else 2 * math.pi)
            link = hinge.placement[9:]
        levers[(self.lower == self.upper) | (levers < 1e-6 * reach)] = 0.0
        return reach, levers

    def _home(self) -> np.ndarray:
        """Take zero, or the middle of the range for a joint whose limits do not surround zero."""
        home = [0.0 if j.lower < 0 < j.upper else (j.lower + j.upper) / 2 for j in self.joints]
        return np.array(home)

    def _check_movable(self) -> None:
        if np.all(self.lower == self.upper):
            names = listing(self.joint_names)
            raise RobotError(f"the arm cannot move: lower and upper limits are equal on {names}")
        if not self.levers.any():
            raise RobotError(
                f"the arm cannot move its tip: '{self.tip_link}' is on the joints' axis"
            )


def load_arm(robot: str | None, tip: str | None, base: str | None, xacro_args: str | None) -> Arm:
    """Load the arm that a command or a node was given, which by default is the paper's.

    `xacro_args` reads like `links:=20 length:=1`.
    """
    pairs = [word.replace(":=", "=", 1).partition("=") for word in (xacro_args or "").split()]
    if not all(name and equals for name, equals, _ in pairs):
        raise InputError(f"xacro arguments must read like name:=value, not '{xacro_args}'")
    return Arm.from_urdf(
        robot or shipped(PAPER_ARM), tip, base, {name: value for name, _, value in pairs}
    )
