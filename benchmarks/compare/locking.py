"""Success with each joint locked in turn."""

from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.compare.reaching import EXPERIENCE
from marl_arm import Arm, Team
from marl_arm.experiments.impaired import evaluate_impaired

FURTHER_TICKS = 500


def locked_success(arm: Arm, seed: int, trials: int) -> list[float]:
    """Return the success at 1% for each joint, starting from the same healthy team each time."""
    with TemporaryDirectory() as folder:
        policy = Path(folder) / "team.npz"
        Team(arm, seed).learn(EXPERIENCE).save(policy)
        teams = [Team.load(policy, arm) for _ in arm.joints]
    return [
        evaluate_impaired(team, joint, 0.0, FURTHER_TICKS, trials, seed).success(0.01)
        for joint, team in enumerate(teams)
    ]
