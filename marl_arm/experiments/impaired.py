"""The reach protocol on an arm whose joint locks or slows after the team has learned."""

import numpy as np

from marl_arm.experiments.protocol import MAX_STEP, Controller, Score, Trials, run_trials
from marl_arm.learning.seeds import Stream, generator
from marl_arm.learning.team import Team


def evaluate_impaired(
    team: Team, joint: int, speed: float, further_ticks: int, trials: int = 1000, seed: int = 0
) -> Score:
    """Limit a joint to a share of a full step, let the team explore a little more, and score it.

    The team is not told. With `speed` zero the joint is locked at a random position, and both
    the start and the goal of each trial come from postures that have it there.
    """
    arm, rng = team.arm, generator(seed, Stream.TRIALS, 2)
    postures = arm.random_postures(rng, 2 * trials + 1)
    if not speed:
        postures[:, joint] = postures[0, joint]
    steps = MAX_STEP * arm.units * np.where(np.arange(len(arm.joints)) == joint, speed, 1.0)

    def move(q: np.ndarray, targets: np.ndarray) -> np.ndarray:
        return targets.clip(q - steps, q + steps)

    def start(goals: np.ndarray) -> Controller:
        team.reset()
        return lambda q, tips: move(q, team.step(q, goals, tips))

    team.reset()
    q = postures[0]
    for _ in range(further_ticks):
        q = move(q, team.step(q, None, explore=True))
    return run_trials(arm, Trials(postures[1::2], arm.tip(postures[2::2])), start)
