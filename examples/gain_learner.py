"""A learner of your own, in the agent nodes: each joint learns one number, its gain.

PYTHONPATH=examples marl-arm sim --learner gain_learner:GainLearner
"""

from collections.abc import Mapping, Sequence

import numpy as np

from marl_arm import Arm
from marl_arm.learning.learner import Learner
from marl_arm.learning.perception import State
from marl_arm.robot.lanes import Lane, Ops, Vector, dot


class GainLearner(Learner):
    """Fits the team's reward to its first-order guess at it, and then descends that slope."""

    def __init__(self, name: str, rng: np.random.Generator) -> None:
        self.name, self.rng = name, rng
        self.own, self.others = np.zeros(2), np.zeros(2)

    @classmethod
    def create(cls, arm: Arm, joints: Sequence[int], seed: int) -> Sequence[Learner]:
        return [cls(arm.joint_names[j], np.random.default_rng([seed, j])) for j in joints]

    @staticmethod
    def reward(before: Lane, after: Lane, reach: float, xp: Ops) -> Lane:
        return (before**2 - after**2) / 2

    def choose(self, state: State, explore: bool, xp: Ops) -> Lane:
        if explore:
            return (2 * xp.chance(self.rng, state.q) - 1) * state.step
        product, square = self.own + self.others
        gain = product / square if square else 0.0
        move = gain * dot(state.motion, state.error) / (dot(state.motion, state.motion) + 1e-12)
        return xp.clip(move, -state.step, state.step)

    def credit(self, state: State, move: Lane, xp: Ops) -> Vector:
        return [dot(state.motion, state.error) * move]

    def learn(self, evidence: Vector, reward: Lane) -> None:
        guess = evidence[0] + 0 * reward  # NaN if either is
        self.own += np.nansum(guess * reward), np.nansum(guess * guess)

    def knowledge(self) -> dict[str, np.ndarray]:
        return {self.name: self.own.copy()}

    def restore(self, knowledge: Mapping[str, np.ndarray]) -> None:
        self.others = knowledge.get(self.name, np.zeros(2))
