"""The reach protocol: how every figure of this project is measured."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from marl_arm.checks import MAX_SEED, whole_number
from marl_arm.learning.paper.epochs import EPOCH
from marl_arm.learning.seeds import Stream, generator
from marl_arm.learning.team import Team
from marl_arm.robot.arm import Arm
from marl_arm.robot.lanes import from_lanes, to_lanes

TICKS = 200
MAX_STEP = 0.1
MAX_TRIALS = 1_000_000
#: Trials run in batches of at most this many joints in all, which bounds the memory.
BATCH_JOINTS = 20_000

#: Takes postures of shape (trials, joints) and their tips, and returns the next targets.
Controller = Callable[[np.ndarray, np.ndarray], np.ndarray]
#: Gives the tips of postures, where a real body differs from the arm's model.
Kinematics = Callable[[np.ndarray], np.ndarray]
Progress = Callable[[float], object]


@dataclass(frozen=True)
class Trials:
    """Start postures, and goals that are the tips of other postures."""

    starts: np.ndarray
    goals: np.ndarray

    @classmethod
    def draw(
        cls, arm: Arm, count: int, seed: int = 0, true_tip: Kinematics | None = None
    ) -> "Trials":
        """Draw from a stream that training never uses. Fewer trials are the first of more."""
        count = whole_number("trials", count, 1, MAX_TRIALS)
        rng = generator(whole_number("seed", seed, 0, MAX_SEED), Stream.TRIALS)
        postures = arm.random_postures(rng, 2 * count)
        return cls(postures[::2], (true_tip or arm.tip)(postures[1::2]))


@dataclass(frozen=True)
class Score:
    """What happened in each trial."""

    #: The distance at the last tick, as a share of reach; of several tips, the worst.
    errors: np.ndarray
    #: The first tick within 1% of reach; infinite if there was none.
    ticks: np.ndarray
    #: The sum of all joints' motion in radians, with 0.2 m counting as one.
    travel: np.ndarray

    def success(self, share: float) -> float:
        """Return the share of trials that ended within `share` of reach."""
        return float(np.mean(self.errors <= share))

    def summary(self) -> dict[str, float | None]:
        """Return the protocol's figures. The median is None if half never came within 1%."""
        median = float(np.median(self.ticks))
        return {
            "trials": len(self.errors),
            "success_5pct": self.success(0.05),
            "success_1pct": self.success(0.01),
            "success_0.1pct": self.success(0.001),
            "median_ticks_to_1pct": median if np.isfinite(median) else None,
            "mean_travel": float(np.mean(self.travel)),
        }


def run_trials(
    arm: Arm,
    trials: Trials,
    start: Callable[[np.ndarray], Controller],
    progress: Progress | None = None,
    true_tip: Kinematics | None = None,
) -> Score:
    """Score any controller. `start` makes one for a batch of goals; `progress` counts trials."""
    size, parts = max(1, BATCH_JOINTS // len(arm.joints)), []
    for first in range(0, len(trials.goals), size):
        starts, goals = trials.starts[first : first + size], trials.goals[first : first + size]
        parts.append(_run_batch(arm, starts, goals, start(goals), progress, true_tip or arm.tip))
    return Score(*map(np.concatenate, zip(*parts, strict=True)))


def evaluate(
    team: Team, trials: int = 1000, seed: int = 0, progress: Progress | None = None
) -> Score:
    """Score a team, which is left as it was."""

    def start(goals: np.ndarray) -> Controller:
        crew, lanes = team.crew(len(goals)), to_lanes(team.arm.flatten("goals", goals))
        return lambda q, tips: from_lanes(
            crew.tick(to_lanes(q), lanes, to_lanes(team.arm.flatten("tips", tips)), False)
        )

    arm = team.model or team.arm
    return run_trials(arm, Trials.draw(arm, trials, seed), start, progress)


def _run_batch(
    arm: Arm,
    q: np.ndarray,
    goals: np.ndarray,
    controller: Controller,
    progress: Progress | None,
    tip: Kinematics,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    step = MAX_STEP * arm.units
    ticks, travel = np.full(len(q), np.inf), np.zeros(len(q))
    for tick in range(TICKS + 1):
        tips = tip(q)
        errors = np.linalg.norm(goals - tips, axis=-1).reshape(len(q), -1).max(axis=1) / arm.reach
        ticks[(errors <= 0.01) & (ticks > tick)] = tick
        if tick < TICKS:
            moved = controller(q, tips).clip(q - step, q + step).clip(arm.lower, arm.upper)
            travel += np.abs(moved - q) @ (1 / arm.units)
            q = moved
            if progress:
                progress(len(q) / TICKS)
    return errors, ticks, travel


def lesson_error(team: Team) -> float | None:
    """For a learner of one goal: the distance in metres from that goal, after an epoch's ticks."""
    if team.lesson is None:
        return None
    crew, q = team.crew(), to_lanes(team.arm.home)
    for _ in range(EPOCH):
        q = crew.tick(q, team.lesson, None, False)
    return float(np.linalg.norm(team.arm.tips_flat(q) - team.lesson))
