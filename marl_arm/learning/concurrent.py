"""Uc Cetina's concurrent Q-learning: identical agents that refine one value function."""

from typing import NamedTuple

import numpy as np

from marl_arm.learning.value_table import ValueTable


class Transitions(NamedTuple):
    """One step ⟨s, a, r, s′⟩ of each of several agents or teachers."""

    states: np.ndarray
    actions: np.ndarray
    rewards: np.ndarray
    next_states: np.ndarray
    #: Whether the step reached a goal state, after which nothing more is earned.
    final: np.ndarray


class ConcurrentQ:
    """Q-learning on a table that all agents share. They need no other communication."""

    def __init__(self, table: ValueTable, rate: float, discount: float) -> None:
        self.table, self._rate, self._discount = table, rate, discount

    def choose(self, states: np.ndarray, epsilon: float, rng: np.random.Generator) -> np.ndarray:
        """Give each agent a best action, ties broken at random, or with chance ε any action."""
        values = self.table.q.take(states, axis=0).T
        allowed = (values == values.max(axis=0)) | (rng.random(len(states)) < epsilon)
        return (allowed + rng.random(values.shape)).argmax(axis=0)

    def learn(self, steps: Transitions) -> None:
        """Q(s, a) ← Q(s, a) + α (r + γ max Q(s′, ·) − Q(s, a))."""
        future = self.table.q.take(steps.next_states, axis=0).max(axis=1) * ~steps.final
        targets = steps.rewards + self._discount * future
        self.table.update(steps.states, steps.actions, targets, self._rate)
