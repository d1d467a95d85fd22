"""The road map: postures that the team has visited, with the tips measured there."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from marl_arm.robot.arm import Arm

CAPACITY = 8192


class RoadMap:
    """A bounded memory. Once full, it keeps an even sample of all that it was shown."""

    def __init__(self, arm: Arm, rng: np.random.Generator) -> None:
        self._arm = arm
        self._rng = rng
        self._turns = np.array([_repeats(arm, index) for index in range(len(arm.joints))])
        slides = np.array([joint.prismatic for joint in arm.joints])
        longest = arm.levers[~slides].max(initial=0) or 1.0
        self._leverage = np.where(slides, arm.levers > 0, arm.levers / longest)
        self._postures = np.empty((CAPACITY, len(arm.joints)))
        self._tips = np.empty((3, CAPACITY))
        self.seen = 0
        #: Says whether a posture is free of collisions, where a guard checks for them.
        self.is_free: Callable[[np.ndarray], bool] | None = None

    def __len__(self) -> int:
        return min(self.seen, CAPACITY)

    def remember(self, postures: np.ndarray, tips: np.ndarray) -> None:
        """Add postures of shape (count, joints), with their tips."""
        for posture, tip in zip(postures, tips, strict=True):
            slot = self.seen if self.seen < CAPACITY else self._rng.integers(self.seen + 1)
            self.seen += 1
            if slot < CAPACITY:
                self._postures[slot], self._tips[:, slot] = posture, tip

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
        gaps = self._tips[:, : len(self)] - np.reshape(goal, (3, 1))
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

    def arrays(self) -> dict[str, np.ndarray]:
        """Return copies of what is remembered."""
        postures, tips = self._postures[: len(self)].copy(), self._tips[:, : len(self)].T.copy()
        return {"postures": postures, "tips": tips, "seen": np.array(self.seen)}

    def restore(self, arrays: Mapping[str, np.ndarray]) -> None:
        """Take back what `arrays` returned."""
        self.seen = 0
        self.remember(arrays["postures"], arrays["tips"])
        if len(self) == CAPACITY:
            self.seen = max(self.seen, int(arrays["seen"]))


def _repeats(arm: Arm, index: int) -> float:
    """Return 2π if a whole turn of this joint leaves the arm as it was, else zero."""
    driven = (hinge for hinge in arm.hinges if hinge.driver == index)
    return 2 * np.pi * all(not h.prismatic and h.multiplier.is_integer() for h in driven)
