"""Reaching as a batched task for deep RL: features, moves and reward. It needs only NumPy.

With `e` the error and `d` its length, both in reaches, and `t` the tip's motion per unit of a
joint:

    features = 2·t along e and across it, for each joint, times tanh(d / gate); and d
    move     = action · min(step, span · d / |t|)
    reward   = linear · (drop in d) + (drop in log(d + 0.001)) − effort · mean(action²)
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from marl_arm.experiments.protocol import MAX_STEP
from marl_arm.robot.arm import Arm
from marl_arm.robot.kinematics import transform_of

TINY = 1e-12


@dataclass(frozen=True)
class Shaping:
    """How the task is put to a learner."""

    #: The distance, in reaches, inside which the features fade. None leaves them whole.
    gate: float | None = 0.05
    #: The share of the distance that one joint's move may cover. None allows a full step always.
    span: float | None = None
    linear: float = 10.0
    effort: float = 0.1
    episode_ticks: int = 100


class View(NamedTuple):
    """What a batch of arms sees."""

    features: np.ndarray
    #: The distance to the goal, in reaches.
    distances: np.ndarray
    #: Each joint's move for an action of one.
    spans: np.ndarray

    def moves(self, actions: np.ndarray) -> np.ndarray:
        """Turn actions from −1 to 1 into joint moves."""
        return np.asarray(actions.clip(-1, 1) * self.spans)


class Senses:
    """Works out the view of an arm whose joints all turn, and mimic no other."""

    def __init__(self, arm: Arm, shaping: Shaping) -> None:
        if len(arm.hinges) != len(arm.joints) or any(hinge.prismatic for hinge in arm.hinges):
            raise ValueError(f"{arm.name} has prismatic or mimic joints, which the task lacks")
        self.size = 2 * len(arm.joints) + 1
        self._arm, self._shaping = arm, shaping
        self._placements = np.array([transform_of(hinge.placement) for hinge in arm.hinges])
        self._tip = np.array([*arm.tips[0].offset, 1.0])

    def look(self, q: np.ndarray, goals: np.ndarray) -> View:
        """Take postures of shape (arms, joints), and their goals."""
        shaping, reach, frames = self._shaping, self._arm.reach, self._frames(q)
        tips = (frames[-1] @ self._tip)[:, :3]
        errors = (goals - tips) / reach
        distances = np.linalg.norm(errors, axis=1)
        heading = errors / (distances[:, None] + TINY)
        axes, levers = frames[..., :3, 2], (tips - frames[..., :3, 3]) / reach
        motions = np.cross(axes, levers)
        along = np.einsum("jak,ak->aj", motions, heading)
        across = np.einsum("jak,ak->aj", np.cross(motions, axes), heading)
        gain = 2 * np.tanh(distances[:, None] / shaping.gate) if shaping.gate else 2.0
        features = np.column_stack([gain * along, gain * across, distances]).astype(np.float32)
        spans = np.full(q.shape, MAX_STEP)
        if shaping.span:
            lengths = np.linalg.norm(motions, axis=2).T + TINY
            spans = np.minimum(spans, shaping.span * distances[:, None] / lengths)
        return View(features, distances, spans)

    def _frames(self, q: np.ndarray) -> np.ndarray:
        """Return each hinge's transform, of shape (joints, arms, 4, 4).

        On the few dozen arms of a training batch, matrices are much quicker than lanes.
        """
        cos, sin = np.cos(q.T)[..., None], np.sin(q.T)[..., None]
        frames = np.repeat(self._placements[:, None], len(q), axis=1)
        x, y = self._placements[:, None, :, 0], self._placements[:, None, :, 1]
        frames[..., 0], frames[..., 1] = cos * x + sin * y, cos * y - sin * x
        for joint in range(1, len(frames)):
            frames[joint] = frames[joint - 1] @ frames[joint]
        return frames


class ReachTask:
    """Arms that start their episodes together, with starts and goals drawn as the protocol's."""

    def __init__(self, arm: Arm, shaping: Shaping, arms: int, rng: np.random.Generator) -> None:
        self.arm, self.arms, self.senses = arm, arms, Senses(arm, shaping)
        self._shaping, self._rng = shaping, rng
        self.reset()

    def reset(self) -> np.ndarray:
        """Start new episodes, and return the features."""
        self._q = self.arm.random_postures(self._rng, self.arms)
        self._goals = self.arm.tip(self.arm.random_postures(self._rng, self.arms))
        self._view, self._tick = self.senses.look(self._q, self._goals), 0
        return self._view.features

    def step(self, actions: np.ndarray) -> tuple[np.ndarray, np.ndarray, bool]:
        """Move for one tick. Return the features, the rewards, and whether time is up."""
        shaping, before = self._shaping, self._view.distances
        self._q = (self._q + self._view.moves(actions)).clip(self.arm.lower, self.arm.upper)
        self._view = self.senses.look(self._q, self._goals)
        self._tick += 1
        after = self._view.distances
        rewards = shaping.linear * (before - after) + np.log((before + 1e-3) / (after + 1e-3))
        rewards -= shaping.effort * np.mean(actions**2, axis=1)
        return self._view.features, rewards, self._tick >= shaping.episode_ticks
