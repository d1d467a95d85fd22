"""The second paper's plots on an arm: several arms, with and without a teacher."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from marl_arm.experiments.parallel import Advance, Job
from marl_arm.experiments.protocol import evaluate
from marl_arm.experiments.pseudoinverse import pseudoinverse_teacher
from marl_arm.experiments.statistics import mean_interval
from marl_arm.learning.team import Team
from marl_arm.robot.arm import Arm

ROBOT = "six_joint_arm.xacro"
ARMS = (1, 2, 4, 9)
TICKS = (0, 2, 5, 10, 20, 50, 100)
DEMONSTRATIONS = 2
TRIALS = 40


def arms_jobs(seeds: Sequence[int]) -> list[Job]:
    """One job for each seed."""
    return [Job(learn, (seed,), 2.0) for seed in seeds]


def learn(seed: int, advance: Advance, trials: int = TRIALS) -> np.ndarray:
    """Return the per cent of goals reached at 1%, of shape (untaught and taught, arms, ticks)."""
    arm, success = Arm.from_urdf(ROBOT), np.empty((2, len(ARMS), len(TICKS)))
    for taught, row in np.ndindex(success.shape[:2]):
        team = Team(arm, seed)
        if taught:
            team.teach(pseudoinverse_teacher(arm, DEMONSTRATIONS, seed))
        for column, ticks in enumerate(np.diff(TICKS, prepend=0).tolist()):
            if row and not ticks:
                success[taught, row, column] = success[taught, 0, column]
            else:
                score = evaluate(team.learn(ticks, ARMS[row]), trials, seed)
                success[taught, row, column] = 100 * score.success(0.01)
        advance(1 / (2 * len(ARMS)))
    return success


def several_arms(results: Sequence[np.ndarray]) -> dict[str, Any]:
    """Means over the seeds, with 95% confidence intervals."""
    return {
        "repeats": len(results),
        "arms": ARMS,
        "ticks_per_arm": TICKS,
        "success_percent_by_teacher_arms_ticks": mean_interval(np.array(results)),
    }
