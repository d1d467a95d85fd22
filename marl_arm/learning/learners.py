"""The learners that can be chosen by name."""

from marl_arm.errors import InputError, suggestion
from marl_arm.learning.default_learner import DefaultLearner
from marl_arm.learning.learner import Learner

LEARNERS: dict[str, type[Learner]] = {"default": DefaultLearner}


def learner_named(name: str) -> type[Learner]:
    """Look a learner up."""
    if not isinstance(name, str) or name not in LEARNERS:
        raise InputError(f"unknown learner {name!r}; {suggestion(str(name), LEARNERS)}")
    return LEARNERS[name]
