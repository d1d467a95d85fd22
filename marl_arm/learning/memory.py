"""What the observer keeps from one run to the next."""

from marl_arm.learning.learner import Knowledge
from marl_arm.learning.policy import Policy
from marl_arm.learning.road_map import RoadMap
from marl_arm.learning.seeds import Stream, generator
from marl_arm.learning.settings import TeamSettings
from marl_arm.robot.arm import Arm


class Memory:
    """The team's part of a policy. The agents keep the rest."""

    def __init__(self, arm: Arm, settings: TeamSettings) -> None:
        self.settings = settings
        self.road_map = RoadMap(arm, generator(settings.seed, Stream.ROAD_MAP))
        #: Every tick of every arm that was spent exploring.
        self.experience = 0
        self.lesson: list[float] | None = None
        self.rng = generator(settings.seed, Stream.PRACTICE, self.experience)

    def restore(self, policy: Policy) -> None:
        """Carry on from a policy. Further exploring does not retrace what it has seen."""
        self.road_map.restore(policy.road_map)
        self.experience, self.lesson = policy.experience, policy.lesson
        self.rng = generator(self.settings.seed, Stream.PRACTICE, self.experience)

    def policy(self, values: Knowledge) -> Policy:
        """Join the agents' values to what is kept here."""
        return Policy(self.settings, self.experience, values, self.road_map.arrays(), self.lesson)
