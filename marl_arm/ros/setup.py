"""What the parameters stand for: the arm, the policy, and each `auto` worked out."""

from dataclasses import dataclass

from marl_arm.errors import InputError
from marl_arm.learning.learner import Learner
from marl_arm.learning.learners import learner_named
from marl_arm.learning.policy import Policy, check_policy_target, settings_for
from marl_arm.learning.seeds import Stream, generator
from marl_arm.learning.settings import TeamSettings
from marl_arm.robot.arm import Arm, load_arm
from marl_arm.robot.limits import step_at_rate
from marl_arm.ros.parameters import Parameters

EXPLORE_SECONDS = 15.0
MAX_JOINTS = 100


@dataclass(frozen=True)
class Setup:
    """Everything that a node needs in order to start. Each process works it out alike."""

    parameters: Parameters
    arm: Arm
    policy: Policy | None
    team: TeamSettings

    @classmethod
    def load(cls, parameters: Parameters) -> "Setup":
        """Read the files that the parameters name, and refuse what cannot run."""
        arm = load_arm(parameters.robot, parameters.tip, parameters.base, parameters.xacro_args)
        if len(arm.joints) > MAX_JOINTS:
            raise InputError(f"the arm has {len(arm.joints)} joints; the nodes take {MAX_JOINTS}")
        policy = Policy.load(parameters.policy, arm) if parameters.policy else None
        team = settings_for(policy, parameters.learner, parameters.seed, parameters.max_step)
        learner_named(team.learner).create(arm, [0], 0)  # it may refuse the arm
        if parameters.save_to:
            check_policy_target(parameters.save_to, arm)
        return cls(parameters, arm, policy, team)

    @property
    def period(self) -> float:
        """The seconds in a tick."""
        return 1 / self.parameters.rate

    @property
    def step(self) -> float:
        """The most that a joint turns in a tick. The ideal arm has no velocity limits."""
        if self.parameters.dynamics == "ideal":
            return self.team.max_step
        return step_at_rate(self.arm, self.team.max_step, self.parameters.rate)

    @property
    def explore_ticks(self) -> int:
        """How long the team explores at the start."""
        seconds = self.parameters.explore
        if seconds is None and self._learner.learns_one_goal and not self.policy:
            return self._learner.training_ticks
        if seconds is None:
            seconds = 0.0 if self.policy else EXPLORE_SECONDS
        return round(seconds * self.parameters.rate)

    @property
    def lesson(self) -> list[float] | None:
        """The goal to explore toward, for a learner that learns only one."""
        if not self._learner.learns_one_goal:
            return None
        return self.parameters.goal or self._learner.practice.default_goal(self.arm)

    @property
    def _learner(self) -> type[Learner]:
        return learner_named(self.team.learner)

    def tour(self, count: int) -> list[list[float]]:
        """Return reachable goals that the seed picks, with the `goal` parameter first if set."""
        postures = self.arm.random_postures(generator(self.team.seed, Stream.TRIALS, 1), count)
        goals: list[list[float]] = self.arm.tip(postures).tolist()
        return [self.parameters.goal or self.lesson or goals[0], *goals[1:]]

    @property
    def first_goal(self) -> list[float] | None:
        """Where the arm goes before anyone sends a goal."""
        return None if self.parameters.goal == [] else self.tour(1)[0]
