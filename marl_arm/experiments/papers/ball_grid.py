"""Uc Cetina's testbed: agents on a 25×25 grid intercept a ball that rolls to the edge."""

from typing import NamedTuple

import numpy as np

from marl_arm.learning.concurrent import Transitions

SIZE = 25
#: North, east, south and west.
DIRECTIONS = np.array([(0, 1), (1, 0), (0, -1), (-1, 0)])
#: North, north-east, and so on round the compass.
MOVES = np.array([(0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1)])
_SPAN = 2 * SIZE - 1
STATES = _SPAN * _SPAN * len(DIRECTIONS)
CATCH, MISS = 10.0, -1.0


class Chases(NamedTuple):
    """Agents, each after a ball. Every field has one row for each."""

    agent: np.ndarray
    ball: np.ndarray
    direction: np.ndarray
    #: The first state of the table that this agent uses.
    table: np.ndarray

    @classmethod
    def draw(cls, rng: np.random.Generator, balls: np.ndarray, table: np.ndarray) -> "Chases":
        """Place everything at random. Agents with the same number in `balls` share a ball."""
        count = balls.max() + 1
        ball, direction = rng.integers(SIZE, size=(count, 2)), rng.integers(4, size=count)
        return cls(rng.integers(SIZE, size=(len(balls), 2)), ball[balls], direction[balls], table)

    def only(self, rows: np.ndarray) -> "Chases":
        """Keep some of the chases, by their numbers."""
        return Chases(*(field.take(rows, axis=0) for field in self))

    def steps_left(self) -> np.ndarray:
        """Count each ball's moves until it is at the edge."""
        x, y = self.ball.T
        return np.choose(self.direction, (SIZE - 1 - y, SIZE - 1 - x, y, x))

    def states(self) -> np.ndarray:
        """Number each state (bx, by, d)."""
        x, y = (self.ball - self.agent + (SIZE - 1)).T
        return np.asarray(self.table + (x * _SPAN + y) * len(DIRECTIONS) + self.direction)

    def step(self, states: np.ndarray, actions: np.ndarray) -> tuple["Chases", Transitions]:
        """Move agents and balls at once. A catch is both moving into the same cell."""
        agent = np.minimum(np.maximum(self.agent + MOVES.take(actions, axis=0), 0), SIZE - 1)
        ball = self.ball + DIRECTIONS.take(self.direction, axis=0)
        after = Chases(agent, ball, self.direction, self.table)
        same = agent == ball
        caught = same[:, 0] & same[:, 1]
        rewards = np.where(caught, CATCH, MISS)
        return after, Transitions(states, actions, rewards, after.states(), caught)

    def soonest(self) -> np.ndarray:
        """Return the fewest steps in which each ball can be caught, or zero if it cannot be."""
        soonest, left = np.zeros(len(self.agent), int), self.steps_left()
        for steps in range(SIZE - 1, 0, -1):
            gap = np.abs(self.ball + steps * DIRECTIONS[self.direction] - self.agent).max(axis=1)
            # An agent cannot stand still, except by pushing against the edge.
            stays = ((self.agent == 0) | (self.agent == SIZE - 1)).any(axis=1)
            soonest[(steps <= left) & (gap <= steps) & ((gap > 0) | (steps > 1) | stays)] = steps
        return soonest

    def best_moves(self) -> np.ndarray:
        """Return the move of a teacher who knows the geometry: toward the soonest catch."""
        outcomes = []
        for move in range(len(MOVES)):
            after, step = self.step(self.table, np.full(len(self.agent), move))
            steps = after.soonest()
            meeting = after.ball + steps[:, None] * DIRECTIONS[self.direction]
            directness = np.abs(meeting - after.agent).sum(axis=1) / (2 * SIZE)
            outcomes.append(np.where(step.final, 0, np.where(steps, steps + directness, np.inf)))
        return np.asarray(np.argmin(outcomes, axis=0))


def ceiling() -> float:
    """Return the share of balls that can be caught at all, over every start."""
    # The four directions are alike, so one serves.
    cells = np.indices((SIZE,) * 4).reshape(4, -1).T
    zeros = np.zeros(len(cells), int)
    return float(np.mean(Chases(cells[:, :2], cells[:, 2:], zeros, zeros).soonest() > 0))
