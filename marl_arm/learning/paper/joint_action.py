"""Joint-action values over a fuzzified state, for any number of agents at once."""

from typing import NamedTuple

import numpy as np

from marl_arm.learning.action_selection import boltzmann
from marl_arm.learning.fuzzy import Ring
from marl_arm.learning.paper.beliefs import ACTIONS, Beliefs, Known, observe
from marl_arm.learning.value_table import ValueTable
from marl_arm.robot.lanes import MANY, Lane, Vector

#: Table I.
JOINT_ANGLE = Ring(20, overlap=0.15)
GOAL_ANGLE = Ring(9, overlap=0.25)
STATES = JOINT_ANGLE.count * GOAL_ANGLE.count
#: Each action's move, in units of `MOVE` radians.
MOVES = (-1.0, 0.0, 1.0)
MOVE = np.radians(1.0).item()
LEARNING_RATE = 0.1
T_MAX = 100.0
DECAY = 0.35


def temperature(step: Lane, decay: Lane) -> Lane:
    """T(x) = 1 + T_max · exp(−s · x), where x counts the steps of an epoch from one."""
    return 1 + T_MAX * np.exp(-decay * step)


class FuzzyState(NamedTuple):
    """For each of some agents: the four table rows that its state touches, and how much."""

    agents: np.ndarray
    rows: np.ndarray
    memberships: np.ndarray


class JointActionValues:
    """A table and beliefs of its own for each of `agents` agents, each of which watches `others`.

    A joint action is a number in base 3, with the agent's own action as its first digit. With no
    others, these are the paper's independent learners.
    """

    def __init__(self, agents: int, others: int) -> None:
        self.table = ValueTable(agents * STATES, ACTIONS ** (others + 1))
        self.beliefs = Beliefs(agents, others)
        self.others = others
        self._digits = ACTIONS ** np.arange(others)[::-1]

    @staticmethod
    def fuzzify(agents: np.ndarray, q: np.ndarray, bearing: np.ndarray) -> FuzzyState:
        """Fuzzify the joint angle, and the goal's direction from the tip."""
        (joint_sets, joint), (goal_sets, goal) = JOINT_ANGLE.fuzzify(q), GOAL_ANGLE.fuzzify(bearing)
        rows = (agents * STATES + joint_sets * GOAL_ANGLE.count)[:, None] + goal_sets
        return FuzzyState(agents, rows.reshape(4, -1), (joint[:, None] * goal).reshape(4, -1))

    def expected(self, state: FuzzyState, known: Known = None) -> np.ndarray:
        """EV(aⁱ) = Σ Q(a⁻ⁱ ∪ aⁱ) Π Pr(aʲ), of shape (3, agents)."""
        values = self.table.blend(state.rows, state.memberships)
        values = values.reshape(len(state.agents), ACTIONS, -1)
        return np.einsum("nao,no->an", values, self.beliefs.joint(state.agents, known))

    def weights(self, state: FuzzyState, heat: Lane) -> Vector:
        """Return the Boltzmann weights of the expected values at a temperature."""
        return boltzmann(list(self.expected(state)), heat, MANY)

    def learn(
        self,
        state: FuzzyState,
        own: np.ndarray,
        others: np.ndarray,
        chances: np.ndarray,
        rewards: np.ndarray,
    ) -> np.ndarray:
        """Watch the others, then Q(a) ← Q(a) + λ μ (r − Q(a)) in each of the state's rows.

        Return the joint actions as they were seen.
        """
        seen = observe(others, chances)
        self.beliefs.count(state.agents, seen)
        joint = own * ACTIONS**self.others + seen @ self._digits
        self.table.update(state.rows, joint, rewards, LEARNING_RATE * state.memberships)
        return joint


def neighbours(joint: int, joints: int, others: int) -> list[int]:
    """List the agents that one agent watches, in the order of its joint action's digits."""
    return [(joint + 1 + place) % joints for place in range(others)]
