"""The second paper's experiment: teams of several sizes on the grid, with and without a teacher."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from marl_arm.experiments.papers.ball_grid import MOVES, STATES, Chases
from marl_arm.learning.concurrent import ConcurrentQ, Transitions
from marl_arm.learning.teacher import teach
from marl_arm.learning.value_table import ValueTable

RATE = DISCOUNT = 0.5
EPSILON = 0.1
DEMONSTRATIONS = 40
#: The demonstrations are the longest catches among this many random starts.
CANDIDATES = 1000
REPLAYS = 5
TEST_TRIALS = 500


class Setting(NamedTuple):
    """A team's size, and the episode before which a teacher speaks, if one does."""

    agents: int
    taught_at: int | None = None


class GridTeams:
    """Independent teams side by side. The agents of a team share a ball and a table."""

    def __init__(self, settings: Sequence[Setting], rng: np.random.Generator) -> None:
        self._settings, self._rng = settings, rng
        table = ValueTable(STATES * len(settings), len(MOVES))
        self.learner = ConcurrentQ(table, RATE, DISCOUNT)
        self._teams = np.arange(len(settings)).repeat([setting.agents for setting in settings])
        self._episodes = 0
        self._lessons = {setting.taught_at for setting in settings}
        self._teach_if_due()

    def train(self, episodes: int) -> None:
        """Let every team learn for some more episodes."""
        for _ in range(episodes):
            chases = Chases.draw(self._rng, self._teams, STATES * self._teams)
            self._play(chases, EPSILON, self.learner.learn)
            self._episodes += 1
            self._teach_if_due()

    def test(self) -> np.ndarray:
        """Return the share of balls that one greedy agent catches with each team's table."""
        teams = np.arange(len(self._settings)).repeat(TEST_TRIALS)
        caught = np.zeros(len(self._settings))

        def count(steps: Transitions) -> None:
            np.add.at(caught, steps.states[steps.final] // STATES, 1)

        self._play(Chases.draw(self._rng, np.arange(len(teams)), STATES * teams), 0.0, count)
        return caught / TEST_TRIALS

    def _play(self, chases: Chases, epsilon: float, watch: Callable[[Transitions], None]) -> None:
        left, states = chases.steps_left(), chases.states()
        while len(rows := np.flatnonzero(left)):
            chases, states = chases.only(rows), states[rows]
            chases, steps = chases.step(states, self.learner.choose(states, epsilon, self._rng))
            watch(steps)
            left, states = (left[rows] - 1) * ~steps.final, steps.next_states

    def _teach_if_due(self) -> None:
        if self._episodes in self._lessons:
            for team, setting in enumerate(self._settings):
                if setting.taught_at == self._episodes:
                    teach(demonstrations(self._rng, STATES * team), self.learner.learn, REPLAYS)


def demonstrations(rng: np.random.Generator, table: int = 0) -> list[list[Transitions]]:
    """Record a teacher's catches from hard starts: those that take the most steps."""
    chases = Chases.draw(rng, np.arange(CANDIDATES), np.full(CANDIDATES, table))
    chases = chases.only(np.argsort(-chases.soonest(), kind="stable")[:DEMONSTRATIONS])
    recorded: list[list[Transitions]] = [[] for _ in range(DEMONSTRATIONS)]
    running = np.arange(DEMONSTRATIONS)
    while len(running):
        chases, steps = chases.step(chases.states(), chases.best_moves())
        for row, number in enumerate(running):
            recorded[number].append(Transitions(*(field[row : row + 1] for field in steps)))
        going = np.flatnonzero(~steps.final)
        chases, running = chases.only(going), running[going]
    return recorded
