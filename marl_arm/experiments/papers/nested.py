"""The first paper's experiment, with many teams side by side.

Each team draws the numbers that `Team(arm, seed, "paper")` draws and makes the same moves. Here all
their agents go through `JointActionValues` in one call, which is what makes many seeds quick.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from marl_arm.learning.action_selection import defuzzify, draw
from marl_arm.learning.paper.epochs import EPOCH, START, Epochs
from marl_arm.learning.paper.joint_action import (
    MOVE,
    MOVES,
    FuzzyState,
    JointActionValues,
    neighbours,
    temperature,
)
from marl_arm.learning.reward import three_cases
from marl_arm.learning.seeds import Stream, generator
from marl_arm.robot.arm import Arm
from marl_arm.robot.lanes import MANY

JOINTS = len(START)
#: An epoch's error is the mean over this many last steps.
TAIL = 100


def paper_goal(arm: Arm) -> np.ndarray:
    """Return the point 4 cm to the left of the starting tip."""
    return np.array(Epochs.default_goal(arm))


@dataclass(frozen=True)
class Run:
    """One team's settings."""

    seed: int
    decay: float


class Teams:
    """Teams on the paper's arm, each with its own tables."""

    def __init__(self, runs: Sequence[Run], independent: bool = False) -> None:
        self.arm, self._count = Arm.paper(), len(runs)
        others = 0 if independent else JOINTS - 1
        self.values = JointActionValues(JOINTS * len(runs), others)
        self._watched = np.array([neighbours(j, JOINTS, others) for j in range(JOINTS)], np.intp)
        self._decays = np.repeat([run.decay for run in runs], JOINTS)
        self._rngs = [generator(run.seed, Stream.AGENT, j) for run in runs for j in range(JOINTS)]

    def epoch(self, goal: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Learn for an epoch. Return the errors, of shape (teams, steps), and the last postures."""
        teams, others = np.arange(self._count), self.values.others
        chances = np.stack([rng.random((EPOCH, 1 + others)) for rng in self._rngs], axis=1)
        q, errors = np.tile(START, (self._count, 1)), np.empty((self._count, EPOCH))
        state, distance = self._look(teams, q, goal)
        for step, chance in enumerate(chances):
            weights = self.values.weights(state, temperature(step + 1, self._decays))
            moves = draw(weights, MOVES, chance[:, 0]).reshape(-1, JOINTS)
            q = q + moves * MOVE
            next_state, errors[:, step] = self._look(teams, q, goal)
            rewards = three_cases(distance, errors[:, step], self.arm.reach, MANY).repeat(JOINTS)
            actions = (moves + 1).astype(np.intp)
            watched = actions[:, self._watched].reshape(actions.size, others)
            self.values.learn(state, actions.ravel(), watched, chance[:, 1:], rewards)
            state, distance = next_state, errors[:, step]
        return errors, q

    def reach(self, goals: np.ndarray) -> np.ndarray:
        """Try goals of shape (teams, goals, 3) from the start, without exploring or learning."""
        teams = np.arange(self._count).repeat(goals.shape[1])
        q, errors = np.tile(START, (len(teams), 1)), []
        for _ in range(EPOCH + 1):
            state, distance = self._look(teams, q, goals.reshape(-1, 3))
            q = q + MOVE * defuzzify(self.values.weights(state, 1.0), MOVES).reshape(-1, JOINTS)
            errors.append(distance)
        return np.mean(errors[-TAIL:], axis=0).reshape(goals.shape[:2])

    def _look(
        self, teams: np.ndarray, q: np.ndarray, goals: np.ndarray
    ) -> tuple[FuzzyState, np.ndarray]:
        x, y, _ = (goals - self.arm.tip(q)).T
        agents = (JOINTS * teams[:, None] + np.arange(JOINTS)).ravel()
        bearings = np.arctan2(y, x).repeat(JOINTS)
        return self.values.fuzzify(agents, q.ravel(), bearings), np.hypot(x, y)
