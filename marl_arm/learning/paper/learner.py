"""The first paper's learner, behind the interface that a joint agent uses."""

from collections.abc import Mapping, Sequence

import numpy as np

from marl_arm.errors import InputError
from marl_arm.learning.action_selection import boltzmann, defuzzify, draw
from marl_arm.learning.learner import Knowledge, Learner
from marl_arm.learning.paper.epochs import EPOCH, Epochs, Unguided
from marl_arm.learning.paper.joint_action import (
    DECAY,
    LEARNING_RATE,
    MOVE,
    MOVES,
    STATES,
    FuzzyState,
    JointActionValues,
    neighbours,
    temperature,
)
from marl_arm.learning.perception import State
from marl_arm.learning.reward import NEAR, three_cases
from marl_arm.learning.seeds import Stream, generator
from marl_arm.learning.value_table import ValueTable
from marl_arm.robot.arm import Arm
from marl_arm.robot.lanes import MANY, ONE, Lane, Ops, Vector, length

MAX_JOINTS = 8


class PaperLearner(Learner):
    """A joint-action learner: it values its own action together with all the others'."""

    navigator = Unguided
    practice = Epochs
    training_ticks = 200 * EPOCH
    learns_one_goal = True
    largest_move = MOVE

    def __init__(self, arm: Arm, index: int, seed: int) -> None:
        self._index, self._joints = index, len(arm.joints)
        self._reach, self._name = arm.reach, arm.joint_names[index]
        self._above = _ancestors(arm, index)
        #: By their place among the watched: the agent's other joints, and those that choose first.
        self._mates: list[int] = []
        self._leaders: dict[int, PaperLearner] = {}
        #: The probability of each action in this tick.
        self.choice = np.empty((0, len(MOVES)))
        self._unit = arm.joints[index].unit
        self._watched = neighbours(index, self._joints, self.others(arm))
        self.values = JointActionValues(1, len(self._watched))
        #: Its own part of the table: the values, and the weight that they have gathered.
        self._own, self._weights = (ValueTable(*self.values.table.q.shape) for _ in range(2))
        self._other_counts: Lane = 0.0
        self._across = _axes_across(arm, index)
        self._rng = generator(seed, Stream.AGENT, index)
        self._steps: Lane = 0
        self._last: tuple[FuzzyState, np.ndarray, np.ndarray] | None = None

    @staticmethod
    def others(arm: Arm) -> int:
        """Say how many other agents each one watches."""
        joints = len(arm.joints)
        if joints > MAX_JOINTS:
            raise InputError(
                f"learner 'paper' would need {STATES} × 3^{joints} joint-action values for each of "
                f"{joints} agents; it takes {MAX_JOINTS} joints at most. Use 'paper-independent' "
                "or the default learner"
            )
        return joints - 1

    @classmethod
    def create(cls, arm: Arm, joints: Sequence[int], seed: int) -> Sequence[Learner]:
        return [cls(arm, joint, seed) for joint in joints]

    @staticmethod
    def reward(before: Lane, after: Lane, reach: float, xp: Ops) -> Lane:
        return three_cases(before, after, reach, xp)

    def choose(self, state: State, explore: bool, xp: Ops) -> Lane:
        fuzzy = self._fuzzify(state)
        if explore:
            action = self._explore(fuzzy, np.broadcast_to(state.step, len(fuzzy.agents)) > 0)
        else:
            weights = self._weights_at(fuzzy, 1.0)
            action, self.choice = defuzzify(weights, MOVES), np.transpose(weights)
        return xp.split(action[None])[0] * xp.minimum(MOVE * self._unit, state.step)

    def credit(self, state: State, move: Lane, xp: Ops) -> Vector:
        """Put the number of the last action in this joint's place, for the others to watch."""
        share = [0.0 * move] * self._joints
        share[self._index] = xp.split(self._last[1][None])[0] if self._last else move * np.nan
        return share

    def learn(self, evidence: Vector, reward: Lane) -> None:
        if self._last is None:
            return
        state, _, chances = self._last
        actions, rewards = np.reshape(evidence, (self._joints, -1)).T, np.reshape(reward, -1)
        sound = np.isfinite(actions.sum(axis=1) + rewards)
        if sound.any():
            state = FuzzyState(*(part[..., sound] for part in state))
            actions = actions[sound].astype(np.intp)
            own, others = actions[:, self._index], actions[:, self._watched]
            joint = self.values.learn(state, own, others, chances[sound], rewards[sound])
            rates = LEARNING_RATE * state.memberships
            self._own.update(state.rows, joint, rewards[sound], rates)
            self._weights.update(state.rows, joint, np.ones(len(joint)), rates)

    def join(self, mates: Mapping[int, Learner]) -> None:
        """An agent need not guess at its own joints: each is chosen given those above it."""
        places = {
            place: mates[joint] for place, joint in enumerate(self._watched) if joint in mates
        }
        self._mates = list(places)
        self._leaders = {
            place: mate
            for place, mate in places.items()
            if isinstance(mate, PaperLearner) and self._watched[place] in self._above
        }

    def imitate(self, state: State, move: Lane, xp: Ops) -> None:
        actions = np.rint(np.reshape(move, -1) / (MOVE * self._unit)).clip(-1, 1) + 1
        # Far from the goal every move earns −2, so a teacher's would look worse than the rest.
        actions[np.reshape(length(state.goal, xp), -1) > NEAR * self._reach] = np.nan
        self._last = (
            self._fuzzify(state),
            actions,
            self._rng.random((len(actions), len(self._watched))),
        )

    def knowledge(self) -> Knowledge:
        counts = self.values.beliefs.counts[0] - 1 - self._other_counts
        arrays = {"q": self._own.q.copy(), "weights": self._weights.q.copy(), "counts": counts}
        return {f"{self._name}/{name}": array for name, array in arrays.items()}

    def restore(self, knowledge: Mapping[str, np.ndarray]) -> None:
        """Average the arms' values by their weights. With one arm, that is its table unchanged."""
        names = (f"{self._name}/{name}" for name in ("q", "weights", "counts"))
        q, weights, counts = (knowledge.get(name, 0.0) for name in names)
        self.values.table.q[:] = (self._own.q + q) / np.maximum(self._weights.q + weights, 1.0)
        self.values.beliefs.counts[0] += counts - self._other_counts
        self._other_counts = counts

    def _weights_at(self, state: FuzzyState, heat: Lane) -> Vector:
        known = {place: leader.choice for place, leader in self._leaders.items()}
        self.action_values = list(self.values.expected(state, known))
        return boltzmann(self.action_values, heat, MANY)

    def _fuzzify(self, state: State) -> FuzzyState:
        q = np.reshape(state.q, -1) / self._unit
        return self.values.fuzzify(np.zeros(len(q), np.intp), q, self._bearing(state))

    def _explore(self, state: FuzzyState, free: np.ndarray) -> np.ndarray:
        """Draw a move. An arm that is not `free` is on its way back to start an epoch."""
        steps = self._steps if np.shape(self._steps) == free.shape else 0
        self._steps = (steps % EPOCH + 1) * free
        if not free.any():
            self._last = None
            return np.zeros(len(free))
        chances = self._rng.random((len(free), 1 + len(self._watched)))
        weights = self._weights_at(state, temperature(self._steps, DECAY))
        move = draw(weights, MOVES, chances[:, 0])
        self.choice = 1.0 * np.equal.outer(move, MOVES)
        chances[:, 1:][:, self._mates] = 1.0  # it makes no mistakes about its own joints
        self._last = state, np.where(free, move + 1, np.nan), chances[:, 1:]
        return np.asarray(move)

    def _bearing(self, state: State) -> np.ndarray:
        """Return the goal's direction from the tip, as an angle about the joint's axis."""
        first, second, third = self._across
        axis, goal = state.frame[6:9], [sum(state.goal[i::3]) for i in range(3)]
        along = axis[0] * goal[0] + axis[1] * goal[1] + axis[2] * goal[2]
        x = goal[first] - along * axis[first]
        y = goal[second] * axis[third] - goal[third] * axis[second]
        return np.reshape(np.arctan2(y, x), -1)


class IndependentLearner(PaperLearner):
    """The same, but each agent values its own action alone."""

    @staticmethod
    def others(arm: Arm) -> int:
        return 0


def _ancestors(arm: Arm, index: int) -> set[int]:
    found, joint = set(), arm.joints[index].parent
    while joint is not None:
        found.add(joint)
        joint = arm.joints[joint].parent
    return found


def _axes_across(arm: Arm, index: int) -> tuple[int, int, int]:
    """Order the base axes so that the first, from which angles count, lies across the joint's."""
    frame = arm.frames(arm.home.tolist(), ONE)[arm.joints[index].hinges[0].number]
    first = int(np.argmin(np.round(np.abs(frame[6:9]), 6)))
    return first, (first + 1) % 3, (first + 2) % 3
