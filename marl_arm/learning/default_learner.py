"""The default learner: identical joint agents that refine one value function.

With `e` the error that is left for this joint, `t` the tip's motion per unit of it and d = |t|:

    span = min(step, |e| / d)        the largest move worth making
    alignment = t·e / (d |e|)        from −1 to 1
    closeness = span · d / |e|       from 0 (far) to 1 (one move could cover the error)
    move = u · span                  u from −1 to 1

Neither feature depends on the arm's size. The team's reward is fitted as Σ kᵢ Q(sᵢ, uᵢ) with
k = span · d · |e|, where `u` is the move that was *measured*. So credit reaches the motion that
earned it however late or slowly a servo follows its commands.
"""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from marl_arm.learning.action_selection import boltzmann, defuzzify, draw
from marl_arm.learning.learner import Knowledge, Learner
from marl_arm.learning.perception import State
from marl_arm.learning.reward import squared_distance_drop
from marl_arm.learning.seeds import Stream, generator
from marl_arm.learning.value_function import ACTION, SIZE, FittedValues
from marl_arm.robot.arm import Arm
from marl_arm.robot.lanes import Lane, Ops, Vector, dot, length

TEMPERATURE = 0.05
EFFORT = 0.12
#: Closer to the goal than this share of reach, a reward is mostly sensor noise.
NOISE_FLOOR = 0.01


class DefaultLearner(Learner):
    """One joint's use of the value function. Of the joints that share one, the first updates it."""

    def __init__(
        self, values: FittedValues, updates: bool, arm: Arm, joint: int, seed: int
    ) -> None:
        self.values = values
        self._updates, self._first = updates, joint == 0
        self._samples: list[Vector] = []
        self._joint = joint
        #: No moves could earn more than this, in units of ‖k‖, so more is a sensor's mistake.
        self._most_reward = 3.0 + len(arm.joints)
        self.remodel(arm)
        self._rng = generator(seed, Stream.AGENT, joint)

    @classmethod
    def create(cls, arm: Arm, joints: Sequence[int], seed: int) -> Sequence[Learner]:
        values = FittedValues()
        return [cls(values, joint == joints[0], arm, joint, seed) for joint in joints]

    def remodel(self, limb: Arm) -> None:
        self._reach, self._tiny = limb.reach, 1e-9 * limb.reach
        #: A slide always has a good lever.
        self._slide = limb.reach * limb.joints[self._joint].prismatic

    @staticmethod
    def reward(before: Lane, after: Lane, reach: float, xp: Ops) -> Lane:
        return squared_distance_drop(before, after)

    def choose(self, state: State, explore: bool, xp: Ops) -> Lane:
        if not xp.any(state.step):  # the arm holds, or is on its way to a posture
            return state.step
        alignment, lever, distance = self._sense(state, xp)
        span = xp.minimum(state.step, distance / lever)
        self.action_values = values = self.values.values(alignment, span * lever / distance, xp)
        if explore:
            temperature = 0.02 + math.exp(-self.values.ticks / 100)
            weights = boltzmann(values, temperature, xp)
            return draw(weights, ACTION.peaks, xp.chance(self._rng, span)) * span
        # Motion has a price, so a joint with a poor lever leaves a far goal to the others.
        price = EFFORT * state.thrift * xp.minimum(distance, 0.3 * self._reach)
        price = price / xp.maximum(lever, self._slide)
        back, ease_back, stay, ease_on, on = values
        values = back - price, ease_back - price / 2, stay, ease_on - price / 2, on - price
        return defuzzify(boltzmann(values, TEMPERATURE, xp), ACTION.peaks) * span

    def credit(self, state: State, move: Lane, xp: Ops) -> Vector:
        alignment, lever, distance = self._sense(state, xp)
        # A late servo can move further than the span. Closeness then passes one, and the two
        # closeness sets extend as straight lines.
        span = xp.maximum(xp.minimum(state.step, distance / lever), abs(move))
        closeness = span * lever / distance
        weight = span * lever * distance * (length(state.goal, xp) > NOISE_FLOOR * self._reach)
        row = self.values.features(alignment, closeness, move / span, weight, xp)
        row.append((weight * xp.maximum(closeness, 1.0)) ** 2)
        return row

    def learn(self, evidence: Vector, reward: Lane) -> None:
        if self._updates:
            self._samples.append([*evidence, reward])

    def reflect(self) -> None:
        while self._samples:
            sample = np.array(self._samples.pop()).reshape(SIZE + 2, -1)
            norm = np.sqrt(sample[SIZE])
            credible = np.abs(sample[-1]) < self._most_reward * norm
            sample = sample[:, credible] / norm[credible]
            self.values.add(sample[:SIZE], sample[-1])

    def knowledge(self) -> Knowledge:
        return self.values.arrays() if self._first else {}

    def restore(self, knowledge: Mapping[str, np.ndarray]) -> None:
        self.values.restore(knowledge)

    def _sense(self, state: State, xp: Ops) -> tuple[Lane, Lane, Lane]:
        """Return the alignment, d and |e|. Neither length is ever quite zero."""
        motion, error, tiny = state.motion, state.error, self._tiny
        lever, distance = xp.sqrt(dot(motion, motion)) + tiny, xp.sqrt(dot(error, error)) + tiny
        return dot(motion, error) / (lever * distance), lever, distance
