"""Long snakes: whether they learn, and what a tick costs as they grow."""

import time
import tracemalloc
from typing import NamedTuple

from benchmarks.compare.arms import snake
from marl_arm import Team
from marl_arm.experiments.protocol import Score, Trials, evaluate

LINKS = (10, 100, 1000)
LONG, LONG_TICKS = 100, 300
TIMED_TICKS, GOAL_TICKS = 40, 4


class TickCost(NamedTuple):
    """CPU seconds and bytes."""

    learning: float
    reaching: float
    #: The most that a learning tick allocates on top of what the team holds.
    tick_bytes: int
    #: All that the team holds, with room for a full road map.
    team_bytes: int


def long_snake(seed: int, trials: int) -> Score:
    """Score a long snake that has learned from zero for a few ticks."""
    return evaluate(Team(snake(LONG), seed).learn(LONG_TICKS), trials, seed)


def tick_cost(links: int, seed: int) -> TickCost:
    """Measure one arm. Goals change often, so that it is always on its way."""
    arm = snake(links)
    tracemalloc.start()
    team = Team(arm, seed).learn(3)
    held = tracemalloc.get_traced_memory()[0]
    tracemalloc.reset_peak()
    team.learn(1)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()

    began = time.process_time()
    team.learn(TIMED_TICKS)
    learning = time.process_time() - began

    trials = Trials.draw(arm, TIMED_TICKS // GOAL_TICKS, seed)
    q = team.step(trials.starts[0], None)
    began = time.process_time()
    for goal in trials.goals.repeat(GOAL_TICKS, axis=0):
        q = team.step(q, goal)
    reaching = time.process_time() - began
    return TickCost(learning / TIMED_TICKS, reaching / TIMED_TICKS, peak - held, held)
