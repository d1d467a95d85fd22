"""Success, ticks and travel of every controller that needs no long training."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from benchmarks.compare.ablations import TEAMS, registered
from benchmarks.compare.arms import arm_named
from benchmarks.compare.broyden import Broyden
from benchmarks.compare.pink_peer import PinkPeer
from benchmarks.compare.tuned import BROYDEN, PINK, PINK_BETWEEN, PINK_LEAST_TRAVEL
from marl_arm import Team
from marl_arm.experiments.protocol import Score, Trials, evaluate, run_trials

EXPERIENCE = 3000
PINK_BEST, PINK_DAMPED, PINK_FRUGAL = "pink", "pink, damping 1", "pink, least travel"
ESTIMATOR = "Broyden"


def contest(name: str, seeds: Sequence[int], trials: int) -> dict[str, list[Score]]:
    """Run every controller on one arm, and return its score for each seed."""
    rounds = [_round(name, seed, trials) for seed in seeds]
    return {label: [scores[label] for scores in rounds] for label in rounds[0]}


@registered()
def _round(name: str, seed: int, trials: int) -> dict[str, Score]:
    arm = arm_named(name)
    run = partial(run_trials, arm, Trials.draw(arm, trials, seed))
    scores = {
        label: evaluate(Team(arm, seed, learner).learn(EXPERIENCE), trials, seed)
        for label, learner in TEAMS.items()
    }
    scores[PINK_BEST] = run(PinkPeer(arm, PINK[name]).start)
    scores[PINK_DAMPED] = run(PinkPeer(arm, PINK_BETWEEN).start)
    scores[PINK_FRUGAL] = run(PinkPeer(arm, PINK_LEAST_TRAVEL[name]).start)
    scores[ESTIMATOR] = run(partial(Broyden, arm, BROYDEN[name], seed))
    return scores


def pooled(scores: Sequence[Score]) -> Score:
    """Join the trials of several scores."""
    parts = ((score.errors, score.ticks, score.travel) for score in scores)
    return Score(*map(np.concatenate, zip(*parts, strict=True)))
