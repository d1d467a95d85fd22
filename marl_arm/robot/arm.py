"""The arm: a tree of joints from a base link to one tip or several."""

import copy
import math
import os
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from marl_arm.checks import vectors
from marl_arm.errors import InputError, RobotError, listing
from marl_arm.files import FilePath, shipped
from marl_arm.robot.kinematics import BASE_FRAME, Joint, Tip, point_in
from marl_arm.robot.lanes import MANY, ONE, Lane, Ops, Vector, from_lanes, to_lanes
from marl_arm.robot.screws import Screws
from marl_arm.robot.source import read_xml
from marl_arm.robot.tree import build_tree
from marl_arm.robot.urdf import Urdf

PAPER_ARM = "urdf/paper_arm.urdf"


MAX_TIPS = 64
MAX_UNKNOWN_JOINTS = 12


class Limb(NamedTuple):
    """A part of an arm that hangs on the base by one joint, with where it lies in the whole."""

    arm: "Arm"
    joints: slice
    #: Its tips' lanes, three for each.
    lanes: slice


class Arm:
    """An arm's joints, limits and forward kinematics, in metres and radians. It may branch.

    Attributes:
        joint_names: The commanded joints, depth first from the base. Postures use this order.
        tip_links: The tips as they were named. `tip` and goals use this order.
        lower, upper: Position limits; infinite for a continuous joint.
        reach: The link lengths from the first moving joint to the furthest tip, plus prismatic
            travel.
        home: The posture in which a simulation starts.
        limbs: The parts that share no joint. A serial arm is its own only limb.
    """

    def __init__(
        self, urdf: Urdf, tip: str | Sequence[str] | None = None, base: str | None = None
    ) -> None:
        self.urdf = urdf
        #: The file that the URDF came from, against which its meshes are found.
        self.source: Path | None = None
        self.name = urdf.name
        #: False for an arm from limits alone, whose geometry here is only a stand-in.
        self.known = True
        self.base_link = base or urdf.root
        several = isinstance(tip, list | tuple | np.ndarray)
        self.tip_links = _checked_tips(
            [*tip] if several and tip is not None else [tip or urdf.only_leaf(self.base_link)]
        )
        self.tip_link = ", ".join(self.tip_links)
        #: The shape of one posture's tips, and so of a goal.
        self.tip_shape = (len(self.tip_links), 3) if several else (3,)
        self.hinges, self.joints, self.tips = build_tree(urdf, self.base_link, self.tip_links)
        #: For each of `tips`, which are depth first, its place in `tip_links`.
        self.tip_order = [self.tip_links.index(tip.name) for tip in self.tips]
        self.joint_names = [joint.name for joint in self.joints]
        self.children: list[list[int]] = [[] for _ in self.joints]
        for index, joint in enumerate(self.joints):
            if joint.parent is not None:
                self.children[joint.parent].append(index)
        self.lower = np.array([joint.lower for joint in self.joints])
        self.upper = np.array([joint.upper for joint in self.joints])
        self.units = np.array([joint.unit for joint in self.joints])
        #: The first moving joint's position. No tip of a limb is further from it than `reach`.
        self.shoulder = self.hinges[0].placement[9:]
        #: A bound on each joint's lever: metres of tip motion per radian, or per metre.
        self.reach, self.levers = self._measure()
        self.home = self._home()
        self._check_movable()
        self.limbs = self._split()

    @classmethod
    def from_urdf(
        cls,
        path: FilePath,
        tip: str | Sequence[str] | None = None,
        base: str | None = None,
        xacro_args: Mapping[str, object] | None = None,
    ) -> "Arm":
        """Read a URDF or xacro file. Meshes are not needed.

        Args:
            path: The file, or the name of one that ships with the package.
            tip: The link that is to reach, or a list of them. It may be left out if only one link
                could be meant.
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
    def from_limits(
        cls,
        names: Sequence[str],
        lower: ArrayLike,
        upper: ArrayLike,
        prismatic: Collection[str] = (),
        base: str = "sensor",
    ) -> "Arm":
        """Describe a serial arm of unknown geometry, which a team learns from its measured tip.

        Args:
            names: The joints, in order from the base.
            lower, upper: The range in which each may move.
            prismatic: Those that slide. The others turn.
            base: The name of the sensor's frame.
        """
        if (
            isinstance(names, str)
            or not isinstance(names, Collection)
            or not 0 < len(names) == len({*names}) <= MAX_UNKNOWN_JOINTS
        ):
            raise RobotError(f"names must list 1 to {MAX_UNKNOWN_JOINTS} different joints")
        lows, highs = (vectors(n, v, len(names)) for n, v in (("lower", lower), ("upper", upper)))
        prismatic = [prismatic] if isinstance(prismatic, str) else [*(prismatic or ())]
        if unknown := {*prismatic} - {*names}:
            raise RobotError(f"prismatic names {listing(sorted(unknown))}, which names does not")
        if lows.shape != highs.shape or lows.ndim > 1 or np.any(lows >= highs):
            raise RobotError("each joint needs one lower limit that is below its upper one")
        if np.max(highs - lows) > 4.1 * math.pi:
            raise RobotError("a range is over two turns wide; give the limits in radians")
        joints = [
            Joint(str(name), name in prismatic, low, high, math.inf, math.inf, None, ())
            for name, low, high in zip(names, lows.tolist(), highs.tolist(), strict=True)
        ]
        points = np.outer(np.arange(len(names) + 1), [0.1, 0.0, 0.0])
        stand_in = Screws(np.tile([0.0, 0.0, 1.0], (len(names), 1)), points[:-1], points[-1], ())
        arm = cls(Urdf(stand_in.urdf("unknown_arm", base, joints)), "tip")
        arm.known = False
        return arm

    @property
    def is_simple(self) -> bool:
        """Whether it has one tip and no mimic joints, so that its geometry can be learned."""
        return len(self.tips) == 1 and [hinge.name for hinge in self.hinges] == self.joint_names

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
        """Return the tip in the base frame: shape (..., 3) for `q` of shape (..., joints).

        For a list of tips the shape is (..., tips, 3).
        """
        self.require_geometry("tip")
        flat = self.tips_flat(q)
        points = flat.reshape(*flat.shape[:-1], -1, 3)[..., np.argsort(self.tip_order), :]
        return points.reshape(*flat.shape[:-1], *self.tip_shape)

    def require_geometry(self, what: str) -> None:
        """Refuse what an arm from limits alone cannot do."""
        if not self.known:
            raise InputError(
                f"{what} needs the arm's geometry, which is unknown; explore on the real arm with "
                "team.step(q, None, tip=measured, explore=True), and then use team.model"
            )

    def tips_flat(self, q: ArrayLike) -> np.ndarray:
        """Return the tips as the agents see them: depth first, with shape (..., 3 · tips)."""
        postures = vectors("q", q, len(self.joints))
        if postures.ndim == 1:
            return np.array(self.tip_lanes(postures.tolist(), ONE))
        tips = self.tip_lanes(to_lanes(postures.reshape(-1, len(self.joints))), MANY)
        return from_lanes(tips).reshape(*postures.shape[:-1], 3 * len(self.tips))

    def flatten(self, name: str, points: ArrayLike, gaps: bool = False) -> np.ndarray:
        """Check points that are shaped as `tip` returns them, and lay them out as `tips_flat`."""
        array, rank = vectors(name, points, 3, gaps), len(self.tip_shape)
        if array.shape[-rank:] != self.tip_shape:
            raise InputError(
                f"{name} must have shape {self.tip_shape}, but has shape {array.shape}"
            )
        return array if rank == 1 else array[..., self.tip_order, :].reshape(*array.shape[:-2], -1)

    def frames(self, q: Vector, xp: Ops) -> list[Vector]:
        """Return each hinge's frame, and last the base's."""
        frames = [BASE_FRAME] * (len(self.hinges) + 1)
        for hinge in self.hinges:
            frames[hinge.number] = hinge.frame(frames[hinge.parent], q, xp)
        return frames

    def tip_lanes(self, q: Vector, xp: Ops) -> Vector:
        """Return `tips_flat`, unchecked and in lanes."""
        lanes: list[Lane] = []
        for tip in self.tips:
            point: Vector = tip.offset
            number = tip.hinge
            while number >= 0:
                hinge = self.hinges[number]
                point, number = hinge.carry(point, q, xp), hinge.parent
            lanes += point
        return lanes

    def skeleton(self, q: Vector) -> np.ndarray:
        """Return a line through the hinges to each tip, with a row of NaN between two lines."""
        frames, points = self.frames(q, ONE), []
        for number, tip in enumerate(self.tips):
            points += [frames[hinge.number][9:] for hinge in self.hinges if number in hinge.tips]
            points += [point_in(frames[tip.hinge], tip.offset), (math.nan,) * 3]
        return np.array(points[:-1])

    def limb_of(self, joint: int) -> Limb:
        """Return the limb that holds a joint."""
        return next(limb for limb in self.limbs if joint < limb.joints.stop)

    def narrowed(self, margin: float) -> "Arm":
        """Return this arm with each limit moved in by `margin`, or a tenth of its range if less."""
        arm = copy.copy(self)
        inset = np.minimum(margin * self.units, (self.upper - self.lower) / 10)
        arm.lower, arm.upper = self.lower + inset, self.upper - inset
        limits = zip(self.joints, arm.lower.tolist(), arm.upper.tolist(), strict=True)
        arm.joints = tuple(replace(joint, lower=low, upper=high) for joint, low, high in limits)
        arm.limbs = [
            limb._replace(arm=arm if limb.arm is self else limb.arm.narrowed(margin))
            for limb in self.limbs
        ]
        return arm

    def working_range(self) -> tuple[np.ndarray, np.ndarray]:
        """Return the limits, cut to the one turn that is nearest to ±π for joints that turn."""
        turn = np.where([joint.prismatic for joint in self.joints], np.inf, 2 * np.pi)
        wide = self.upper - self.lower > turn
        low = np.clip(-np.pi, self.lower, self.upper - 2 * np.pi)
        return np.where(wide, low, self.lower), np.where(wide, low + 2 * np.pi, self.upper)

    def random_postures(self, rng: np.random.Generator, count: int) -> np.ndarray:
        """Draw postures uniformly, within the limits and within ±π.

        A joint that would lose over a quarter of its working range to ±π keeps all of it.
        """
        lower, upper = self.working_range()
        low, high = np.maximum(lower, -np.pi), np.minimum(upper, np.pi)
        cut = (high - low >= 0.75 * (upper - lower)) & [not j.prismatic for j in self.joints]
        return rng.uniform(np.where(cut, low, lower), np.where(cut, high, upper), (count, len(cut)))

    def _split(self) -> list[Limb]:
        roots = [index for index, joint in enumerate(self.joints) if joint.parent is None]
        limbs = []
        for first, end in pairwise([*roots, len(self.joints)]):
            tips = self.joints[first].hinges[0].tips
            names = [self.tips[number].name for number in tips]
            arm = self if len(roots) == 1 else Arm(self.urdf, names, self.base_link)
            limbs.append(Limb(arm, slice(first, end), slice(3 * tips.start, 3 * tips.stop)))
        return limbs

    def _measure(self) -> tuple[float, np.ndarray]:
        reaches, levers = zip(*map(self._measure_toward, self.tips), strict=True)
        reach, lever = max(reaches), np.max(levers, axis=0)
        lever[(self.lower == self.upper) | (lever < 1e-6 * reach)] = 0.0
        return reach, lever

    def _measure_toward(self, tip: Tip) -> tuple[float, np.ndarray]:
        levers, reach, link, number = np.zeros(len(self.joints)), 0.0, tip.offset, tip.hinge
        while number >= 0:
            hinge = self.hinges[number]
            lever = 1.0 if hinge.prismatic else reach + math.hypot(*link[:2])
            levers[hinge.driver] += lever * abs(hinge.multiplier)
            reach += math.hypot(*link)
            if hinge.prismatic:
                joint = self.joints[hinge.driver]
                travel = joint.upper - joint.lower
                reach += abs(hinge.multiplier) * (travel if travel < math.inf else 2 * math.pi)
            link, number = hinge.placement[9:], hinge.parent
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


def _checked_tips(tips: list[Any]) -> list[str]:
    if not 0 < len(tips) <= MAX_TIPS or not all(isinstance(tip, str) for tip in tips):
        raise RobotError(f"the tip must be a link's name, or a list of 1 to {MAX_TIPS} names")
    if repeated := {tip for tip in tips if tips.count(tip) > 1}:
        raise RobotError(f"tip {listing(sorted(repeated))} is named more than once")
    return tips
