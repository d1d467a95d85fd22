"""The choices that make one team differ from another on the same arm."""

from dataclasses import dataclass

from marl_arm.checks import MAX_SEED, real_number, whole_number
from marl_arm.learning.learners import learner_named

MAX_STEP_RANGE = (1e-4, 0.5)


@dataclass(frozen=True)
class TeamSettings:
    """A checked learner name, seed and step."""

    learner: str = "default"
    seed: int = 0
    max_step: float = 0.1

    def __post_init__(self) -> None:
        learner_named(self.learner)
        object.__setattr__(self, "seed", whole_number("seed", self.seed, 0, MAX_SEED))
        object.__setattr__(
            self, "max_step", real_number("max_step", self.max_step, *MAX_STEP_RANGE)
        )
