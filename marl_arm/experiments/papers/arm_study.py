"""The first paper's figures 9 to 12 and Table II, as numbers. Errors are in centimetres."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from marl_arm.experiments.papers.nested import TAIL, Run, Teams, paper_goal
from marl_arm.experiments.parallel import Advance, Job
from marl_arm.experiments.pseudoinverse import pseudoinverse_solution
from marl_arm.experiments.statistics import quartiles
from marl_arm.learning.paper.epochs import EPOCH, SOLUTION, START
from marl_arm.learning.paper.joint_action import DECAY
from marl_arm.learning.seeds import Stream, generator
from marl_arm.learning.team import Team
from marl_arm.robot.arm import Arm

DECAYS = (0.05, 0.35, 0.75)
EPOCHS = 200
SHOWN_EPOCHS = (1, 10, 100, 200)
RADII_CM = (0.7, 1.4, 2.1, 2.8, 4.2)
GOALS_PER_DISC = 5
DEFAULT_LEARNER_TICKS = 300
SEEDS_PER_JOB = 32

#: Table II as printed, in degrees.
PAPER_PSEUDOINVERSE = np.degrees(SOLUTION)
PAPER_SOLUTIONS = {
    0.05: [(-46.8, 120.8, 5.3, 10.4), (-46.9, 119.0, 25.7, -25.0), (-27.6, 93.2, 6.3, 43.9)],
    0.35: [(-13.9, 39.1, 64.7, 26.1), (-39.0, 137.3, -33.3, 27.2), (29.4, 22.6, -2.9, 120.3)],
    0.75: [(-2.0, 63.9, 0.1, 84.1), (-5.8, 41.9, 40.1, 59.8), (-11.8, 57.8, 28.1, 55.9)],
}

Arrays = dict[str, np.ndarray]


def arm_jobs(seeds: Sequence[int]) -> list[Job]:
    """Split the work by seed. No number depends on the split."""
    parts = [seeds[first : first + SEEDS_PER_JOB] for first in range(0, len(seeds), SEEDS_PER_JOB)]
    return [
        Job(learn, (part, independent), (20 + len(part)) * (0.6 if independent else 1.0))
        for part in parts
        for independent in (False, True)
    ]


def learn(
    seeds: Sequence[int], independent: bool, advance: Advance, epochs: int = EPOCHS
) -> Arrays:
    """Train a team for each seed and decay factor. Each array starts with (seeds, decays)."""
    decays = (DECAY,) if independent else DECAYS
    teams = Teams([Run(seed, decay) for seed in seeds for decay in decays], independent)
    goal, curves, tails = paper_goal(teams.arm), [], []
    for epoch in range(1, epochs + 1):
        errors, postures = teams.epoch(goal)
        tails.append(errors[:, -TAIL:].mean(axis=1))
        if epoch in SHOWN_EPOCHS:
            curves.append(errors)
        advance(1 / epochs)
    goals = np.array([_new_goals(goal, seed) for seed in seeds])
    arrays = {
        "curves": 100 * np.stack(curves, axis=1),
        "tails": 100 * np.stack(tails, axis=1),
        "postures": np.degrees(postures),
        "new_goals": 100 * teams.reach(goals.repeat(len(decays), axis=0)),
    }
    shaped = {k: v.reshape(len(seeds), len(decays), *v.shape[1:]) for k, v in arrays.items()}
    if independent:
        return {"independent_tails": shaped["tails"]}
    default = [_default_learner(teams.arm, *pair) for pair in zip(seeds, goals, strict=True)]
    return shaped | {"default_new_goals": 100 * np.array(default)}


def merge(results: Sequence[Arrays]) -> Arrays:
    """Join the jobs' arrays along the seeds."""
    names = dict.fromkeys(name for result in results for name in result)
    return {name: np.concatenate([r[name] for r in results if name in r]) for name in names}


def error_curves(arrays: Mapping[str, np.ndarray]) -> dict[str, Any]:
    """Figures 9 and 10: medians and quartiles over the seeds."""
    return {
        "repeats": len(arrays["tails"]),
        "decays": DECAYS,
        "epochs": SHOWN_EPOCHS[: arrays["curves"].shape[2]],
        "error_cm_by_decay_epoch_step": quartiles(arrays["curves"]),
        "late_error_cm_by_decay_epoch": quartiles(arrays["tails"]),
        "independent_late_error_cm_by_epoch": quartiles(arrays["independent_tails"][:, 0]),
    }


def table_two(arrays: Mapping[str, np.ndarray]) -> dict[str, Any]:
    """Table II: the paper's columns, and ours."""
    arm = Arm.paper()
    goal = paper_goal(arm)

    def column(source: str, name: str, degrees: Any) -> dict[str, Any]:
        q = np.radians(degrees)
        return {
            "source": source,
            "name": name,
            "degrees": np.degrees(q).round(6).tolist(),
            "error_cm": 100 * float(np.linalg.norm(arm.tip(q) - goal)),
            "degrees_from_start": float(np.degrees(np.linalg.norm(q - START))),
        }

    held, free = (np.degrees(pseudoinverse_solution(arm, START, goal, n)) for n in (1, 0))
    columns = [
        column("paper", "pseudoinverse", PAPER_PSEUDOINVERSE),
        column("here", "pseudoinverse, joint 1 held", held),
        column("here", "pseudoinverse, all joints free", free),
    ]
    for index, decay in enumerate(DECAYS):
        columns += [column("paper", f"s = {decay}", q) for q in PAPER_SOLUTIONS[decay]]
        columns += [column("here", f"s = {decay}", q) for q in arrays["postures"][:3, index]]
    moved = np.linalg.norm(arrays["postures"] - np.degrees(START), axis=-1)
    return {
        "goal_cm": (100 * goal).tolist(),
        "columns": columns,
        "largest_pseudoinverse_difference_degrees": float(np.abs(held - PAPER_PSEUDOINVERSE).max()),
        "degrees_from_start_by_decay": quartiles(moved),
    }


def new_goals(arrays: Mapping[str, np.ndarray]) -> dict[str, Any]:
    """Figure 12: the mean error in each disc, for both learners."""
    paper, default = arrays["new_goals"][:, DECAYS.index(DECAY)], arrays["default_new_goals"]
    shape = (len(paper), len(RADII_CM), GOALS_PER_DISC)
    return {
        "repeats": len(paper),
        "radii_cm": RADII_CM,
        "paper_error_cm": quartiles(paper.reshape(shape).mean(axis=2)),
        "default_error_cm": quartiles(default.reshape(shape).mean(axis=2)),
    }


def _new_goals(centre: np.ndarray, seed: int) -> np.ndarray:
    radii = np.repeat(RADII_CM, GOALS_PER_DISC) / 100
    area, turn = generator(seed, Stream.TRIALS).random((2, len(radii)))
    offsets = radii * np.sqrt(area) * np.exp(2j * np.pi * turn)
    return np.asarray(centre + np.column_stack([offsets.real, offsets.imag, 0 * radii]))


def _default_learner(arm: Arm, seed: int, goals: np.ndarray) -> np.ndarray:
    team, q = Team(arm, seed).learn(DEFAULT_LEARNER_TICKS), np.tile(START, (len(goals), 1))
    postures = [q := team.step(q, goals) for _ in range(EPOCH)]
    return np.asarray(np.linalg.norm(arm.tip(postures[-TAIL:]) - goals, axis=-1).mean(axis=0))
