"""The second paper's figures 3 to 5, as numbers. Success is in per cent."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from marl_arm.experiments.papers.ball_grid import ceiling
from marl_arm.experiments.papers.concurrent import GridTeams, Setting
from marl_arm.experiments.parallel import Advance, Job
from marl_arm.experiments.statistics import mean_interval
from marl_arm.learning.seeds import Stream, generator

SETTINGS = {
    "1 agent": Setting(1),
    "3 agents": Setting(3),
    "5 agents": Setting(5),
    "9 agents": Setting(9),
    "1 agent, taught": Setting(1, taught_at=0),
    "9 agents, taught": Setting(9, taught_at=0),
}
STRETCH = 1000
STRETCHES = 10
REPEATS_PER_JOB = 16

#: Each claim is that one (setting, stretch) does better than another.
CLAIMS = {
    "3 agents beat 1, after 10,000 episodes": (("3 agents", 10), ("1 agent", 10)),
    "9 agents beat 3, after 10,000 episodes": (("9 agents", 10), ("3 agents", 10)),
    "A teacher gives a head start, before any episode": (("1 agent, taught", 0), ("1 agent", 0)),
    "A taught agent is ahead after 1,000 episodes": (("1 agent, taught", 1), ("1 agent", 1)),
    "9 taught agents are ahead after 1,000 episodes": (("9 agents, taught", 1), ("9 agents", 1)),
    "9 taught agents keep improving after 1,000": (
        ("9 agents, taught", 10),
        ("9 agents, taught", 1),
    ),
    "Against the paper: 1 taught agent still improves after 1,000": (
        ("1 agent, taught", 10),
        ("1 agent, taught", 1),
    ),
}


def grid_jobs(seed: int, repeats: int) -> list[Job]:
    """Split the repeats into jobs of a fixed size, so no number depends on the count of cores."""
    sizes = [min(REPEATS_PER_JOB, repeats - first) for first in range(0, repeats, REPEATS_PER_JOB)]
    return [Job(learn, (seed, number, size), 10 + size) for number, size in enumerate(sizes)]


def learn(
    seed: int, number: int, repeats: int, advance: Advance, stretch: int = STRETCH
) -> np.ndarray:
    """Return the success of shape (repeats, settings, stretches + 1)."""
    teams = GridTeams([*SETTINGS.values()] * repeats, generator(seed, Stream.GRID, number))
    success = [teams.test()]
    for _ in range(STRETCHES):
        teams.train(stretch)
        success.append(teams.test())
        advance(1 / STRETCHES)
    return 100 * np.transpose(success).reshape(repeats, len(SETTINGS), -1)


def concurrent(results: Sequence[np.ndarray]) -> dict[str, Any]:
    """Means over the repeats, with 95% confidence intervals."""
    success = dict(zip(SETTINGS, np.concatenate(results).swapaxes(0, 1), strict=True))
    return {
        "repeats": sum(map(len, results)),
        "episodes": [STRETCH * stretch for stretch in range(STRETCHES + 1)],
        "ceiling_percent": 100 * ceiling(),
        "success_percent": {name: mean_interval(values) for name, values in success.items()},
        "lead_points": {
            claim: mean_interval(success[a][:, at] - success[b][:, bt])
            for claim, ((a, at), (b, bt)) in CLAIMS.items()
        },
    }
