"""The interface between a joint agent and the way it learns."""

import math
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

import numpy as np

from marl_arm.errors import InputError
from marl_arm.learning.detours import beyond_reach
from marl_arm.learning.ledger import Knowledge
from marl_arm.learning.navigator import Navigator
from marl_arm.learning.perception import State
from marl_arm.learning.practice import Practice
from marl_arm.robot.arm import Arm
from marl_arm.robot.lanes import Lane, Ops, Vector


class Learner(ABC):
    """One joint's action selection and learning. Values are lanes: floats, or arrays over arms."""

    #: What plans an arm's way to a goal, and its exploring.
    navigator: ClassVar[Any] = Navigator
    practice: ClassVar[Any] = Practice
    #: The largest move that it makes, in radians, where that is less than the team's step.
    largest_move: ClassVar[float] = math.inf
    #: How long `marl-arm train` explores unless it is told.
    training_ticks: ClassVar[int] = 3000
    #: Whether it needs all of `training_ticks` for the one goal that `practice` is given.
    learns_one_goal: ClassVar[bool] = False
    #: What each action was worth at the last choice, for the live view.
    action_values: Vector = ()

    @classmethod
    @abstractmethod
    def create(cls, arm: Arm, joints: Sequence[int], seed: int) -> Sequence["Learner"]:
        """Make the learners of those joints of a limb that run here. They may share values."""

    @classmethod
    def lesson(cls, arm: Arm, goal: Vector | None) -> list[float] | None:
        """Return the goal that a learner of one goal learns: the given one, or its own."""
        if not cls.learns_one_goal:
            return None
        if goal and any(beyond_reach(limb.arm, goal[limb.lanes]) > 0 for limb in arm.limbs):
            raise InputError(f"the goal to learn is beyond the arm's reach of {arm.reach:.3g} m")
        return list(goal or cls.practice.default_goal(arm))

    @staticmethod
    @abstractmethod
    def reward(before: Lane, after: Lane, reach: float, xp: Ops) -> Lane:
        """Give the team's reward for a tick, from the distances to the goal in metres."""

    @abstractmethod
    def choose(self, state: State, explore: bool, xp: Ops) -> Lane:
        """Return the joint's move, of at most `state.step`."""

    @abstractmethod
    def credit(self, state: State, move: Lane, xp: Ops) -> Vector:
        """Describe this joint's part in the last tick, given the move that was measured.

        The shares of all joints are summed, so all have the same length.
        """

    @abstractmethod
    def learn(self, evidence: Vector, reward: Lane) -> None:
        """Learn from the sum of all shares and the reward. Either is NaN if the tick is void."""

    def remodel(self, limb: Arm) -> None:  # noqa: B027
        """Take note that the limb's geometry is now believed to be this."""

    def join(self, mates: Mapping[int, "Learner"]) -> None:  # noqa: B027
        """Meet the learners of the other joints that the same agent owns, by joint number."""

    def imitate(self, state: State, move: Lane, xp: Ops) -> None:  # noqa: B027
        """Take a teacher's move as though it had been chosen, if `credit` needs to know that."""

    def reflect(self) -> None:  # noqa: B027
        """Do slow work that `learn` put off. It is called once the tick's command has gone."""

    @abstractmethod
    def knowledge(self) -> Knowledge:
        """Return sums of what it has learned itself. Only the first joint gives shared values."""

    @abstractmethod
    def restore(self, knowledge: Mapping[str, np.ndarray]) -> None:
        """Take the sum of all that others have learned, in place of the last such sum."""
