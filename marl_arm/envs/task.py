"""Reaching as a batched task for deep RL: features, moves and reward.

With `e` the error and `d` its length, both in reaches, and `t` the tip's motion per unit of a
joint:

    features = 2·t along e and across it, for each joint, times tanh(d / gate); and d
    move     = action · min(step, span · d / |t|)
    reward   = linear · (drop in d) + (drop in log(d + 0.001)) − effort · mean(action²)
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from marl_arm.checks import vectors, whole_number
from marl_arm.errors import InputError
from marl_arm.experiments.protocol import MAX_STEP, TICKS
from marl_arm.robot.arm import Arm
from marl_arm.robot.coupling import Coupling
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
    episode_ticks: int = TICKS

    def __post_init__(self) -> None:
        whole_number("episode_ticks", self.episode_ticks, 1, 10**6)
        vectors("linear and effort", [self.linear, self.effort], 2)
        if not all(value is None or value > 0 for value in (self.gate, self.span)):
            raise InputError("gate and span must be above zero, or None")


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
    """Works out the view of a batch of arms."""

    def __init__(self, arm: Arm, shaping: Shaping) -> None:
        arm.require_geometry("the reach task")
        self.size = 2 * len(arm.joints) + 1
        self._arm, self._shaping = arm, shaping
        self._placements = np.array([transform_of(hinge.placement) for hinge in arm.hinges])
        self._coupling = Coupling(arm)
        self._slides = [hinge.number for hinge in arm.hinges if hinge.prismatic]
        self._carriers = [tip.hinge for tip in arm.tips]
        self._offsets = np.array([[*tip.offset, 1.0] for tip in arm.tips])
        #: For each joint, hinge and tip: how much that hinge's motion of that tip counts.
        moves = [[tip in hinge.tips for tip in range(len(arm.tips))] for hinge in arm.hinges]
        self._shares = (self._coupling.matrix * arm.units).T[:, :, None] * np.array(moves)

    def look(self, q: np.ndarray, goals: np.ndarray) -> View:
        """Take postures of shape (arms, joints), and their goals."""
        shaping, arm, frames = self._shaping, self._arm, self._frames(q)
        tips = np.einsum("taij,tj->tai", frames[self._carriers, :, :3], self._offsets)
        errors = (goals.reshape(len(q), -1, 3).swapaxes(0, 1)[arm.tip_order] - tips) / arm.reach
        distances = np.sqrt(np.einsum("tak,tak->a", errors, errors))
        axes, levers = frames[:, None, :, :3, 2], tips - frames[:, None, :, :3, 3]
        motions = np.cross(axes, levers)
        motions[self._slides] = axes[self._slides]
        both = np.stack([motions, np.cross(motions, axes)]) / arm.reach
        # Each joint sums its hinges, separately for each tip.
        both = self._shares.transpose(2, 0, 1) @ both.swapaxes(1, 2).reshape(
            2, *motions.shape[1::-1], -1
        )
        both = both.reshape(*both.shape[:3], len(q), 3)
        along, across = np.einsum("stjak,tak->saj", both, errors / (distances[:, None] + TINY))
        gain = 2 * np.tanh(distances[:, None] / shaping.gate) if shaping.gate else 2.0
        features = np.column_stack([gain * along, gain * across, distances]).astype(np.float32)
        spans = np.full(q.shape, MAX_STEP)
        if shaping.span:
            lengths = np.sqrt(np.einsum("tjak,tjak->aj", both[0], both[0])) + TINY
            spans = np.minimum(spans, shaping.span * distances[:, None] / lengths)
        return View(features, distances, spans * arm.units)

    def _frames(self, q: np.ndarray) -> np.ndarray:
        """Return each hinge's transform, of shape (hinges, arms, 4, 4).

        On the few dozen arms of a training batch, matrices are much quicker than lanes.
        """
        angles, slides = self._coupling.hinges(q).T[..., None], self._slides
        frames = np.repeat(self._placements[:, None], len(q), axis=1)
        frames[slides, :, :, 3] += angles[slides] * self._placements[slides, None, :, 2]
        angles[slides] = 0.0
        cos, sin = np.cos(angles), np.sin(angles)
        x, y = self._placements[:, None, :, 0], self._placements[:, None, :, 1]
        frames[..., 0], frames[..., 1] = cos * x + sin * y, cos * y - sin * x
        for hinge in self._arm.hinges:
            if hinge.parent >= 0:
                frames[hinge.number] = frames[hinge.parent] @ frames[hinge.number]
        return frames


class ReachTask:
    """Arms that start their episodes together, with starts and goals drawn as the protocol's."""

    def __init__(self, arm: Arm, shaping: Shaping, arms: int, rng: np.random.Generator) -> None:
        self.arm, self.arms, self.senses = arm, arms, Senses(arm, shaping)
        self._shaping, self.rng = shaping, rng
        self.reset()

    def reset(self) -> np.ndarray:
        """Start new episodes, and return the features."""
        self.q = self.arm.random_postures(self.rng, self.arms)
        self.goals = self.arm.tip(self.arm.random_postures(self.rng, self.arms))
        self.view, self._tick = self.senses.look(self.q, self.goals), 0
        return self.view.features

    def step(self, actions: np.ndarray) -> tuple[np.ndarray, np.ndarray, bool]:
        """Move for one tick. Return the features, the rewards, and whether time is up."""
        shaping, before = self._shaping, self.view.distances
        self.q = (self.q + self.view.moves(actions)).clip(self.arm.lower, self.arm.upper)
        self.view = self.senses.look(self.q, self.goals)
        self._tick += 1
        after = self.view.distances
        rewards = shaping.linear * (before - after) + np.log((before + 1e-3) / (after + 1e-3))
        rewards -= shaping.effort * np.mean(actions.clip(-1, 1) ** 2, axis=1)
        return self.view.features, rewards, self._tick >= shaping.episode_ticks
