"""The learners that can be chosen by name."""

from marl_arm.errors import InputError, suggestion
from marl_arm.learning.default_learner import DefaultLearner
from marl_arm.learning.learner import Learner
from marl_arm.learning.paper.learner import IndependentLearner, PaperLearner
from marl_arm.robot.arm import Arm

LEARNERS: dict[str, type[Learner]] = {
    "default": DefaultLearner,
    "paper": PaperLearner,
    "paper-independent": IndependentLearner,
}


def learner_named(name: str) -> type[Learner]:
    """Look a learner up."""
    if not isinstance(name, str) or name not in LEARNERS:
        raise InputError(f"unknown learner {name!r}; {suggestion(str(name), LEARNERS)}")
    return LEARNERS[name]


def value_shapes(name: str, arm: Arm) -> dict[str, tuple[int, ...]]:
    """Give the name and shape of each of a learner's sums. It may refuse the arm."""
    learners = learner_named(name).create(arm, range(len(arm.joints)), 0)
    return {key: sums.shape for learner in learners for key, sums in learner.knowledge().items()}
