"""The CPU time of one control step, and of batched evaluation. Contenders take turns."""

import time
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from benchmarks.compare.arms import PAPER, arm_named
from benchmarks.compare.deep_rl import DeepPeer
from benchmarks.compare.pink_peer import PinkPeer
from benchmarks.compare.reaching import EXPERIENCE
from benchmarks.compare.tuned import DEEP, PINK
from marl_arm import Team
from marl_arm.experiments.protocol import TICKS, Trials, evaluate, run_trials

GOALS = 200
#: pink solves one trial at a time. This many make the protocol's own cost per tick negligible.
PINK_TRIALS = 100


class StepCost(NamedTuple):
    """Mean CPU seconds for one call on the paper's arm."""

    team: float
    ppo: float
    pink: float


class Throughput(NamedTuple):
    """Arm-ticks per CPU second."""

    team: float
    pink: float


def step_cost(seed: int) -> StepCost:
    """Time the ticks on the way to each goal, and the peers on the same postures."""
    arm = arm_named(PAPER)
    team, trials = Team(arm, seed).learn(EXPERIENCE), Trials.draw(arm, GOALS, seed)
    ppo, pink = DeepPeer(arm, DEEP[PAPER]["PPO"], seed), PinkPeer(arm, PINK[PAPER])
    predict = partial(ppo.model.predict, deterministic=True)
    q, ticks, ours, ppos, pinks = trials.starts[0], 0, 0.0, 0.0, 0.0
    for goal in trials.goals:
        path, began = [], time.process_time()
        while not path or (team.status == "reaching" and len(path) < TICKS):
            path.append(q)
            q = team.step(q, goal)
        ours += time.process_time() - began
        features = [ppo.senses.look(posture[None], goal).features[0] for posture in path]
        ppos += _seconds(partial(list, map(predict, features)))
        pinks += _seconds(partial(list, map(partial(pink.step, goal=goal), path)))
        ticks += len(path)
    return StepCost(ours / ticks, ppos / ticks, pinks / ticks)


def throughput(name: str, seed: int, trials: int) -> Throughput:
    """Time whole runs of the protocol, in which both compute every tick of every trial."""
    arm = arm_named(name)
    team, pink = Team(arm, seed).learn(EXPERIENCE), PinkPeer(arm, PINK[name], stop_early=False)
    ours = _seconds(lambda: evaluate(team, trials, seed))
    pinks = _seconds(lambda: run_trials(arm, Trials.draw(arm, PINK_TRIALS, seed), pink.start))
    return Throughput(trials * TICKS / ours, PINK_TRIALS * TICKS / pinks)


def _seconds(work: Callable[[], object]) -> float:
    began = time.process_time()
    work()
    return time.process_time() - began
