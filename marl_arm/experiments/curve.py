"""Learning curves: success against experience."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from marl_arm.experiments.protocol import Score, evaluate
from marl_arm.learning.team import Team

TRIALS = 200


class CurvePoint(NamedTuple):
    """A team's score after some experience."""

    experience: int
    score: Score


def checkpoints(ticks: int) -> list[int]:
    """Return 0, then 1, 3, 10, 30 and so on, then `ticks`."""
    rounds = [first * 10**power for power in range(len(str(ticks))) for first in (1, 3)]
    return sorted({0, ticks, *(tick for tick in rounds if tick < ticks)})


def learn_with_curve(
    team: Team,
    ticks: int,
    arms: int = 1,
    progress: Callable[[int], object] | None = None,
    goal: Sequence[float] | None = None,
) -> list[CurvePoint]:
    """Learn as `team.learn` does, and score the team on the way. Scoring teaches it nothing."""
    curve = []
    for stretch in np.diff(checkpoints(ticks), prepend=0).tolist():
        team.learn(stretch, arms, progress, goal)
        curve.append(CurvePoint(team.experience, evaluate(team, TRIALS)))
    return curve


def curve_summary(curve: Sequence[CurvePoint]) -> list[dict[str, float | None]]:
    """Return each point's figures."""
    return [{"experience": point.experience, **point.score.summary()} for point in curve]
