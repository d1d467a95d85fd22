"""The road map: postures that the team has visited, with the tips measured there."""

import hashlib
import heapq
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import partial

import numpy as np

from marl_arm.robot.arm import Arm

CAPACITY = 8192


class RoadMap:
    """A bounded set of postures.

    Once full, it keeps those with the lowest hashes. That is an even sample of all that it was
    shown, and the same on every arm that was shown the same postures in any order.
    """

    def __init__(self, arm: Arm) -> None:
        self._postures = np.empty((CAPACITY, len(arm.joints)))
        self._tips = np.empty((3 * len(arm.tips), CAPACITY))
        self._slots: dict[int, int] = {}
        self._highest_first: list[int] = []
        #: Equal for two maps that hold the same postures.
        self.digest = 0
        #: Says whether a posture is free of collisions, where a guard checks for them.
        self.is_free: Callable[[np.ndarray], bool] | None = None
        self.remodel(arm)

    def remodel(self, arm: Arm) -> None:
        """Take a new geometry, by which the postures that were visited have other tips."""
        self._arm = arm
        if len(self):
            self._tips[:, : len(self)] = arm.tips_flat(self._postures[: len(self)]).T
        self._turns = np.array([_repeats(arm, index) for index in range(len(arm.joints))])
        slides = np.array([joint.prismatic for joint in arm.joints])
        longest = arm.levers[~slides].max(initial=0) or 1.0
        self._leverage = np.where(slides, arm.levers > 0, arm.levers / longest)

    def __len__(self) -> int:
        return len(self._slots)

    def remember(self, postures: np.ndarray, tips: np.ndarray) -> None:
        """Add postures of shape (count, joints), with their tips."""
        for posture, tip in zip(postures, tips, strict=True):
            key = int.from_bytes(hashlib.blake2b(posture.tobytes(), digest_size=7).digest(), "big")
            slot = len(self._slots)
            if key in self._slots or (slot == CAPACITY and key > -self._highest_first[0]):
                continue
            if slot == CAPACITY:
                dropped = -heapq.heappop(self._highest_first)
                slot, self.digest = self._slots.pop(dropped), self.digest ^ dropped
            heapq.heappush(self._highest_first, -key)
            self._slots[key], self.digest = slot, self.digest ^ key
            self._postures[slot], self._tips[:, slot] = posture, tip

    def keys(self) -> set[int]:
        """Name the postures that are here."""
        return set(self._slots)

    def near(
        self,
        goal: Sequence[float],
        q: np.ndarray,
        count: int,
        short: float,
        locked: Sequence[int] = (),
    ) -> tuple[np.ndarray, np.ndarray]:
        """Return the postures whose tips are nearest a goal, and their distances over reach.

        Each is given in the form that is quickest to reach from `q`: whole turns are left out
        where the limits allow it, and joints whose lever is under a share `short` of the longest
        stay where they are. So do `locked` joints, and a posture that had them elsewhere
        counts as further off.
        """
        arm = self._arm
        gaps = self._tips[:, : len(self)] - np.reshape(goal, (-1, 1))
        squares = np.einsum("ij,ij->j", gaps, gaps)
        moves = self._leverage > short
        for joint in locked:
            apart = self.gap(self._postures[: len(self), joint], q[joint], joint)
            squares += (0.5 * arm.levers[joint] * apart) ** 2
            moves[joint] = False
        nearest = np.argpartition(squares, count)[:count] if len(self) > count else slice(len(self))
        postures = self._postures[nearest]
        direct = q + self.gap(postures, q)
        postures = np.where((arm.lower <= direct) & (direct <= arm.upper), direct, postures)
        postures = np.where(moves, postures.clip(arm.lower, arm.upper), q)
        return postures, np.sqrt(squares[nearest]) / arm.reach

    def gap(self, a: np.ndarray, b: np.ndarray, joints: int | slice = slice(None)) -> np.ndarray:
        """Return a − b, leaving out whole turns."""
        return np.asarray(a - b - self._turns[joints] * np.rint((a - b) / (2 * np.pi)))

    def arrays(self, without: Collection[int] = ()) -> dict[str, np.ndarray]:
        """Return copies of what is remembered, in a fixed order."""
        slots = [self._slots[key] for key in sorted(self._slots.keys() - without)]
        return {"postures": self._postures[slots], "tips": self._tips.T[slots]}

    def restore(self, arrays: Mapping[str, np.ndarray]) -> None:
        """Add what `arrays` returned. Raise ValueError if it is not that."""
        postures, tips = (arrays[name].astype(float) for name in ("postures", "tips"))
        shaped = (postures.shape, tips.shape) == (
            (len(tips), len(self._arm.joints)),
            (len(tips), len(self._tips)),
        )
        if not (shaped and np.isfinite(postures).all() and np.isfinite(tips).all()):
            raise ValueError("the road map is not finite, or has the wrong shape")
        self.remember(postures, tips)


def _repeats(arm: Arm, index: int) -> float:
    """Return 2π if a whole turn of this joint leaves the arm as it was, else zero."""
    driven = (hinge for hinge in arm.hinges if hinge.driver == index)
    return 2 * np.pi * all(not h.prismatic and h.multiplier.is_integer() for h in driven)


class RoadMaps(list[RoadMap]):
    """One map for each limb of an arm, saved and shared together."""

    def __init__(self, arm: Arm) -> None:
        super().__init__(RoadMap(limb.arm) for limb in arm.limbs)
        self._arm = arm

    @property
    def digest(self) -> list[int]:
        """Equal for two arms that remember the same."""
        return [road_map.digest for road_map in self]

    def keys(self) -> set[int]:
        """Name the postures that are here."""
        return {key for road_map in self for key in road_map.keys()}  # noqa: SIM118

    def arrays(self, without: Collection[int] = ()) -> dict[str, np.ndarray]:
        """Return arrays named `road_map/LIMB/postures` and `road_map/LIMB/tips`."""
        return {
            f"road_map/{limb}/{name}": array
            for limb, road_map in enumerate(self)
            for name, array in road_map.arrays(without).items()
        }

    def restore(self, arrays: Mapping[str, np.ndarray]) -> None:
        """Add what `arrays` returned. Raise ValueError if it is not that."""
        for limb, road_map in enumerate(self):
            road_map.restore(
                {name: arrays[f"road_map/{limb}/{name}"] for name in ("postures", "tips")}
            )

    def keep_to(self, is_free: Callable[[np.ndarray], bool]) -> None:
        """Offer only postures that are free of collisions, with the other limbs at home."""

        def for_limb(joints: slice, q: np.ndarray) -> bool:
            whole = self._arm.home.copy()
            whole[joints] = q
            return is_free(whole)

        for limb, road_map in zip(self._arm.limbs, self, strict=True):
            road_map.is_free = partial(for_limb, limb.joints)
