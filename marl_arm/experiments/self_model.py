"""The reach protocol for a team that sees an arm only through its encoders and a camera."""

import numpy as np

from marl_arm.experiments.protocol import Controller, Score, Trials, run_trials
from marl_arm.learning.team import Team
from marl_arm.robot.arm import Arm
from marl_arm.robot.mismatch import Camera, RealBody


def explore(team: Team, body: RealBody, camera: Camera, q: np.ndarray, ticks: int) -> np.ndarray:
    """Explore from a posture, and return the last one."""
    for _ in range(ticks):
        q = team.step(q, None, camera.see(body.tip(q)), explore=True)
    return q


def real_trials(arm: Arm, body: RealBody, count: int, seed: int) -> Trials:
    """Draw the protocol's trials, with goals that the real body can reach."""
    return Trials.draw(arm, count, seed, body.tip)


def evaluate_on(team: Team, arm: Arm, body: RealBody, camera: Camera, trials: Trials) -> Score:
    """Score a team by where the real tip ends. `arm` gives the limits and the reach."""

    def start(goals: np.ndarray) -> Controller:
        team.reset()
        return lambda q, tips: team.step(q, goals, camera.see(tips))

    return run_trials(arm, trials, start, true_tip=body.tip)
