"""Demonstrations on an arm, and how a team learns from them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from operator import sub
from typing import NamedTuple

import numpy as np

from marl_arm.checks import vectors
from marl_arm.errors import InputError
from marl_arm.learning.agent import JointAgent
from marl_arm.learning.crew import resolve
from marl_arm.learning.learner import Learner
from marl_arm.learning.passes import Order
from marl_arm.learning.teacher import teach
from marl_arm.robot.arm import Arm, Limb
from marl_arm.robot.lanes import MANY, difference, length, to_lanes

#: A demonstration is cut into stretches of this many steps. Without a goal, each leads to its end.
STRETCH = 40


@dataclass(frozen=True)
class Demonstration:
    """One unbroken motion of an arm, sampled at any rate.

    Attributes:
        q: Postures, of shape (samples, joints).
        tips: The tip as a sensor saw it, of shape (samples, 3). By default it comes from `q`.
        goal: Where the teacher was heading. By default, wherever the motion went.
    """

    q: np.ndarray
    tips: np.ndarray | None = None
    goal: np.ndarray | None = None


class Steps(NamedTuple):
    """One step of each of several stretches. Every field has a row for each."""

    q: np.ndarray
    next_q: np.ndarray
    tips: np.ndarray
    next_tips: np.ndarray
    goals: np.ndarray

    def of(self, limb: Limb) -> "Steps":
        """Keep one limb's joints and tips."""
        return Steps(*(f[:, limb.joints] for f in self[:2]), *(f[:, limb.lanes] for f in self[2:]))


def stretches(arm: Arm, demonstration: Demonstration, step: float) -> Iterator[Steps]:
    """Keep a sample for about each tick's worth of motion, and cut the result into stretches."""
    q = vectors("a demonstration's q", demonstration.q, len(arm.joints)).reshape(
        -1, len(arm.joints)
    )
    path = np.cumsum(np.abs(np.diff(q, axis=0, prepend=q[:1]) / arm.units).max(axis=1, initial=0))
    candidates = np.unique(np.floor(10 * path / step + 1e-6), return_index=True)[1]
    # Noise adds to the length of a path, so what counts is the distance from the last one kept.
    kept, last = [], [np.inf] * len(arm.joints)
    for index, posture in zip(candidates, (q[candidates] / arm.units).tolist(), strict=True):
        if max(map(abs, map(sub, posture, last))) > 0.95 * step:
            kept.append(index)
            last = posture
    if demonstration.tips is None:
        tips = arm.tips_flat(q[kept])
    elif (tips := arm.flatten("a demonstration's tips", demonstration.tips)).shape[:-1] == (
        len(q),
    ):
        tips = tips[kept]
    else:
        raise InputError(f"a demonstration has {len(q)} postures, but tips of shape {tips.shape}")
    goal = (
        None
        if demonstration.goal is None
        else arm.flatten("a demonstration's goal", demonstration.goal)
    )
    q = q[kept]
    for first in range(0, len(q) - 1, STRETCH):
        here, there = q[first : first + STRETCH + 1], tips[first : first + STRETCH + 1]
        goals = np.tile(there[-1] if goal is None else goal, (len(here) - 1, 1))
        yield Steps(here[:-1], here[1:], there[:-1], there[1:], goals)


def replay(arm: Arm, learners: Sequence[Learner], shown: Sequence[Steps], step: float) -> None:
    """Replay all stretches backwards, side by side, through the agents' own credit and update."""
    joined = Steps(*map(np.concatenate, zip(*shown, strict=True)))
    to_go = np.concatenate([np.arange(len(stretch.q))[::-1] for stretch in shown])
    steps = [Steps(*(f[to_go == left] for f in joined)) for left in range(to_go.max(), -1, -1)]
    for limb in arm.limbs:
        parts = [batch.of(limb) for batch in steps]
        teach([parts], partial(_learn, limb.arm, learners[limb.joints], step=step))


def _learn(arm: Arm, learners: Sequence[Learner], steps: Steps, step: float) -> None:
    """Show the agents two ticks, the second with the reward for the teacher's move between."""
    agents = [JointAgent(arm, index, learner, step, MANY) for index, learner in enumerate(learners)]
    q, next_q, tips, next_tips, goals = map(to_lanes, steps)
    before, after, still = difference(goals, tips), difference(goals, next_tips), [0.0] * len(q)
    reward = learners[0].reward(length(before, MANY), length(after, MANY), arm.reach, MANY)
    first = Order(0, False, False, reward, step, 0.0, before, before, q, q, q, q, still)
    resolve(agents, first)
    for agent in agents:
        agent.imitate(next_q[agent.index] - q[agent.index])
    report = resolve(agents, replace(first, tick=1, learn=True, error=after, q=next_q))
    for learner in learners:
        learner.learn(report.evidence, reward)
        learner.reflect()
