"""A simulated arm that is not quite its URDF, and the camera that watches its tip."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from marl_arm.errors import InputError, suggestion
from marl_arm.robot.arm import Arm
from marl_arm.robot.kinematics import rotation
from marl_arm.robot.screws import Screws

#: `moved_camera` puts the camera anywhere, and the others are the changes that befall a real arm.
CHANGES = ("lengths", "offsets", "reversed", "tool", "camera")
KINDS = (*CHANGES, "moved_camera")


class RealBody(NamedTuple):
    """Where the tip truly is, in the camera's frame, for the encoders' readings."""

    screws: Screws
    offsets: np.ndarray

    @classmethod
    def of(cls, arm: Arm, kinds: Collection[str], rng: np.random.Generator) -> "RealBody":
        """Change an arm in some ways, or in `all` of `CHANGES`. Each way has draws of its own."""
        for kind in kinds:
            if kind not in (*KINDS, "all"):
                raise InputError(f"unknown mismatch '{kind}'; {suggestion(kind, (*KINDS, 'all'))}")
        if not arm.is_simple:
            raise InputError("model none and mismatch need an arm with one tip and no mimic joints")
        kinds, count = [*kinds, *CHANGES * ("all" in kinds)], len(arm.joints)
        (axes, points, tip, slides), offsets = Screws.of(arm), np.zeros(count)
        scales, slips = 1 + rng.uniform(0.04, 0.1, (2, count)) * rng.choice([-1, 1], (2, count))
        ways = rng.standard_normal((4, 3))
        tool, bump, pivot, place = ways / np.linalg.norm(ways, axis=1, keepdims=True)
        flipped, angle = (
            rng.choice(np.flatnonzero(arm.levers > 0.1 * arm.levers.max())),
            rng.uniform(1, 3),
        )
        if "lengths" in kinds:
            ends = points[0] + np.cumsum(np.diff([*points, tip], axis=0) * scales[:, None], axis=0)
            points, tip = np.vstack([points[:1], ends[:-1]]), ends[-1]
        if "offsets" in kinds:
            offsets = (slips - 1) * arm.units
        if "reversed" in kinds:
            axes = np.where(np.arange(count)[:, None] == flipped, -axes, axes)
        if "tool" in kinds:
            tip = tip + 0.1 * arm.reach * tool
        for kind, turn, shift in (
            ("camera", 0.08, 0.04 * bump),
            ("moved_camera", angle, 1.5 * place),
        ):
            if kind in kinds:
                matrix, shift = rotation(pivot.tolist(), turn)[:3, :3].T, shift * arm.reach
                axes, points, tip = axes @ matrix, points @ matrix + shift, tip @ matrix + shift
        return cls(Screws(axes, points, tip, slides), offsets)

    def tip(self, q: np.ndarray) -> np.ndarray:
        """Return the tip, for one posture or a batch."""
        return self.screws.predict(np.atleast_2d(q) + self.offsets).reshape(*np.shape(q)[:-1], 3)


class Camera:
    """Sees a tip with noise on each axis, as a share of reach, and now and then wrongly or not."""

    def __init__(
        self,
        reach: float,
        rng: np.random.Generator,
        noise: float = 5e-4,
        outliers: float = 0.0,
        dropouts: float = 0.0,
    ) -> None:
        self._reach, self._rng = reach, rng
        self._noise, self._outliers, self._dropouts = noise, outliers, dropouts

    def see(self, tips: np.ndarray) -> np.ndarray:
        """Return the measurements. A dropout is NaN, and an outlier about half a reach off."""
        wrong, missing = self._rng.random((2, *tips.shape[:-1], 1))
        spread = self._reach * np.where(wrong < self._outliers, 0.3, self._noise)
        return np.where(missing < self._dropouts, np.nan, self._rng.normal(tips, spread))
