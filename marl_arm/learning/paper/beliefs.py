"""Fictitious play: what each agent expects the others to do."""

import numpy as np

ACTIONS = 3
#: Weights of the actions of others that need no guessing, by their place.
Known = dict[int, np.ndarray] | None
#: How often an agent mistakes another's action for one of the other two.
NOISE = 0.1


def observe(actions: np.ndarray, chances: np.ndarray) -> np.ndarray:
    """Return the actions as seen with noise, given a uniform draw for each."""
    return (actions + (chances < NOISE) + (chances < NOISE / 2)) % ACTIONS


class Beliefs:
    """Each agent's counts C of the actions that it saw each other agent take. They start at one."""

    def __init__(self, agents: int, others: int) -> None:
        self.counts = np.ones((agents, others, ACTIONS))

    def count(self, agents: np.ndarray, seen: np.ndarray) -> None:
        """Add what some agents saw, of shape (agents, others)."""
        np.add.at(self.counts, (agents[:, None], np.arange(seen.shape[1]), seen), 1.0)

    def joint(self, agents: np.ndarray, known: Known = None) -> np.ndarray:
        """Return Π Pr(aʲ), where Pr = C / ΣC, for each combination of the others' actions."""
        counts = self.counts[agents]
        for other, weights in (known or {}).items():
            counts[:, other] = weights
        product = np.ones((len(agents), 1))
        for other in range(counts.shape[1]):
            product = (product[:, :, None] * counts[:, None, other]).reshape(len(agents), -1)
        return product / product.sum(axis=1, keepdims=True)
