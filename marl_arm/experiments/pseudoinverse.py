"""The pseudoinverse of the Jacobian: a point of comparison, and a teacher. No learner uses it."""

from collections.abc import Sequence

import numpy as np

from marl_arm.checks import whole_number
from marl_arm.learning.demonstration import STRETCH, Demonstration
from marl_arm.learning.paper.epochs import START, from_home
from marl_arm.learning.plan import TOLERANCE
from marl_arm.learning.seeds import Stream, generator
from marl_arm.robot.arm import Arm

MAX_DEMONSTRATIONS = 10_000


def jacobian(arm: Arm, q: np.ndarray) -> np.ndarray:
    """Return the tip's motion per unit of each joint, of shape (3, joints)."""
    nudges = 1e-6 * np.eye(len(q))
    return (arm.tips_flat(q + nudges) - arm.tips_flat(q - nudges)).T / 2e-6


def pseudoinverse_solution(arm: Arm, start: np.ndarray, goal: np.ndarray, held: int) -> np.ndarray:
    """Iterate Δθ = J⁺ Δp in full steps, with the first `held` joints still."""
    q = start.copy()
    for _ in range(50):
        q[held:] += np.linalg.pinv(jacobian(arm, q)[:, held:], 1e-6) @ (goal - arm.tip(q))
    return q


def pseudoinverse_teacher(
    arm: Arm,
    count: int,
    seed: int = 0,
    max_step: float = 0.1,
    lesson: Sequence[float] | None = None,
) -> list[Demonstration]:
    """Demonstrate the way from random postures to random goals. A limit may stop it short.

    With a `lesson`, for a learner of one goal, all lead to it from round that learner's start.
    """
    count = whole_number("the number of demonstrations", count, 1, MAX_DEMONSTRATIONS)
    rng, shown = generator(seed, Stream.TEACHER), []
    starts, goals = arm.random_postures(rng, count), arm.tip(arm.random_postures(rng, count))
    if lesson is not None:
        starts = from_home(arm, START) + rng.normal(0, 0.4, starts.shape) * arm.units
        starts, goals = (
            starts.clip(arm.lower, arm.upper),
            np.broadcast_to(np.reshape(lesson, arm.tip_shape), goals.shape),
        )
    for start, goal in zip(starts, goals, strict=True):
        path = [start]
        for _ in range(STRETCH):
            error = arm.flatten("goal", goal) - arm.tips_flat(path[-1])
            if np.linalg.norm(error) <= TOLERANCE * arm.reach:
                break
            move = np.linalg.pinv(jacobian(arm, path[-1]) * arm.units, 0.02) @ error
            move /= max(1.0, np.abs(move).max() / max_step)
            path.append((path[-1] + move * arm.units).clip(arm.lower, arm.upper))
        shown.append(Demonstration(np.array(path), goal=goal))
    return shown
