"""A controller with no model: it estimates the Jacobian from the tip's measured motion.

    J ← J + (Δtip − J Δq) Δqᵀ / |Δq|²          Broyden's rank-one update
    Δq = Jᵀ (J Jᵀ + damping · |e|² I)⁻¹ e      damped least squares, plus a dither

A trial starts with one probing move per joint or, given `Experience`, with the Jacobian that fits
the remembered moves near its start. Lengths are in reaches.
"""

from dataclasses import dataclass

import numpy as np

from marl_arm.experiments.protocol import MAX_STEP
from marl_arm.learning.seeds import Stream, generator
from marl_arm.robot.arm import Arm

#: Probes and dither shrink inside this distance, and the arm holds inside `ARRIVED`.
NEAR, ARRIVED = 0.1, 2e-4
#: An approach has stalled unless it gains this share of the distance within `patience` ticks.
STALL = 0.03


@dataclass(frozen=True)
class BroydenSettings:
    """The damping, the dither as a share of a step, and the stalled ticks before probing again."""

    damping: float
    dither: float
    patience: int


@dataclass(frozen=True)
class Experience:
    """One unbroken run of postures and measured tips, and how many of its moves count as near."""

    postures: np.ndarray
    tips: np.ndarray
    neighbours: int

    def jacobians(self, arm: Arm, q: np.ndarray) -> np.ndarray:
        """Fit the moves by least squares, each weighted by how near it began to a posture."""
        moves, motions = np.diff(self.postures, axis=0), np.diff(self.tips, axis=0) / arm.reach
        chords = 2 * np.sin((q[:, None] - self.postures[:-1]) / 2) * arm.levers / arm.reach
        squares = np.sum(chords**2, axis=2)
        weights = np.exp(-2 * squares / np.sort(squares)[:, self.neighbours, None])
        gram = np.einsum("as,si,sj->aij", weights, moves, moves) + 1e-3 * np.eye(q.shape[1])
        moments = np.einsum("as,si,sk->aik", weights, moves, motions)
        return np.linalg.solve(gram, moments).transpose(0, 2, 1)


class Broyden:
    """A controller for one batch of goals."""

    def __init__(
        self,
        arm: Arm,
        settings: BroydenSettings,
        seed: int,
        goals: np.ndarray,
        experience: Experience | None = None,
    ) -> None:
        self._experience = experience
        self._arm, self._settings, self._goals = arm, settings, goals
        self._rng, self._steps = generator(seed, Stream.AGENT), MAX_STEP * arm.units
        self._jacobians = np.zeros((len(goals), 3, len(arm.joints)))
        self._last: tuple[np.ndarray, np.ndarray] | None = None
        #: The joint that each trial probes next. Past the last joint, it is approaching.
        self._probe = np.zeros(len(goals), int)
        self._stalled = np.zeros(len(goals), int)
        self._best = np.full(len(goals), np.inf)

    def __call__(self, q: np.ndarray, tips: np.ndarray) -> np.ndarray:
        errors = (self._goals - tips) / self._arm.reach
        distances = np.linalg.norm(errors, axis=1)
        if self._experience and self._last is None:
            self._jacobians, self._probe[:] = self._experience.jacobians(self._arm, q), q.shape[1]
        self._update(q, errors)
        self._watch(distances)
        sizes = self._steps * np.minimum(1, distances / NEAR)[:, None]
        dither = self._settings.dither * sizes * self._rng.standard_normal(q.shape)
        probes = np.where(q + sizes > self._arm.upper, -sizes, sizes)
        probes *= np.arange(q.shape[1]) == self._probe[:, None]
        probing = self._probe[:, None] < q.shape[1]
        moves = np.where(probing, probes, self._approach(q, errors, distances) + dither)
        self._probe += 1
        return np.asarray(q + moves * (distances > ARRIVED)[:, None])

    def _update(self, q: np.ndarray, errors: np.ndarray) -> None:
        if self._last is not None:
            moves, motions = q - self._last[0], self._last[1] - errors
            surprises = motions - np.einsum("aij,aj->ai", self._jacobians, moves)
            moves = moves / (np.sum(moves**2, axis=1, keepdims=True) + 1e-18)
            self._jacobians += surprises[:, :, None] * moves[:, None, :]
        self._last = q, errors

    def _watch(self, distances: np.ndarray) -> None:
        """Have stalled trials probe again."""
        fresh = (distances < (1 - STALL) * self._best) | (self._probe <= len(self._steps))
        self._best = np.where(fresh, distances, self._best)
        self._stalled = np.where(fresh, 0, self._stalled + 1)
        self._probe[self._stalled >= self._settings.patience] = 0

    def _approach(self, q: np.ndarray, errors: np.ndarray, distances: np.ndarray) -> np.ndarray:
        """Solve, then again without the joints that push on a limit, and fit it into a step."""
        ridge = (self._settings.damping * distances**2 + 1e-12)[:, None, None] * np.eye(3)

        def solve(jacobians: np.ndarray) -> np.ndarray:
            turned = jacobians.transpose(0, 2, 1)
            return (turned @ np.linalg.solve(jacobians @ turned + ridge, errors[..., None]))[..., 0]

        room = np.where(solve(self._jacobians) > 0, self._arm.upper - q, q - self._arm.lower)
        moves = solve(self._jacobians * (room > 0.1 * self._steps)[:, None, :])
        return np.asarray(moves / np.maximum(1, np.abs(moves / self._steps).max(axis=1))[:, None])
