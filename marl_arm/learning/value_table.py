"""Tabular action values, as both papers use them."""

import numpy as np


class ValueTable:
    """Q(state, action) in one table, which any number of agents consult and update.

    Independent learners can share one object, each with its own range of states.
    """

    def __init__(self, states: int, actions: int) -> None:
        self.q = np.zeros((states, actions))

    def blend(self, states: np.ndarray, memberships: np.ndarray) -> np.ndarray:
        """Return Σ μ(s) Q(s, ·) of shape (agents, actions), from inputs of (sets, agents)."""
        return np.einsum("kn,kna->na", memberships, self.q.take(states, axis=0))

    def update(
        self, states: np.ndarray, actions: np.ndarray, targets: np.ndarray, rate: np.ndarray | float
    ) -> None:
        """Q(s, a) ← Q(s, a) + rate · (target − Q(s, a)).

        If several agents update the same entry at once, the last one's update stands.
        """
        entries, flat = states * self.q.shape[1] + actions, self.q.reshape(-1)
        values = flat.take(entries)
        flat[entries] = values + rate * (targets - values)
