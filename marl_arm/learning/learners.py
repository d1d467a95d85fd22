"""The learners that can be chosen by name."""

from collections.abc import Sequence
from pkgutil import resolve_name
from typing import TYPE_CHECKING

import numpy as np

from marl_arm.errors import InputError, listing, suggestion
from marl_arm.learning.default_learner import DefaultLearner
from marl_arm.learning.learner import Learner
from marl_arm.learning.paper.learner import IndependentLearner, PaperLearner
from marl_arm.robot.arm import Arm

if TYPE_CHECKING:
    from marl_arm.learning.settings import TeamSettings

LEARNERS: dict[str, type[Learner]] = {
    "default": DefaultLearner,
    "paper": PaperLearner,
    "paper-independent": IndependentLearner,
}


def learner_named(name: str) -> type[Learner]:
    """Look a learner up, or import one that is named as `module:Class`."""
    if isinstance(name, str) and ":" in name:
        try:
            kind = resolve_name(name)
        except (ImportError, AttributeError, ValueError) as error:
            raise InputError(f"cannot import learner '{name}': {error}") from None
        if not (isinstance(kind, type) and issubclass(kind, Learner)):
            raise InputError(f"'{name}' must be a subclass of Learner")
        if kind.__abstractmethods__:
            raise InputError(f"learner '{name}' lacks {listing(sorted(kind.__abstractmethods__))}")
        return kind
    if not isinstance(name, str) or name not in LEARNERS:
        raise InputError(f"unknown learner {name!r}; {suggestion(str(name), LEARNERS)}")
    return LEARNERS[name]


def make_learners(
    arm: Arm, settings: "TeamSettings", groups: Sequence[Sequence[int]]
) -> list[Learner]:
    """Make a learner for each joint of these agents, in the arm's order. It may refuse the arm."""
    kind, joints = learner_named(settings.learner), sorted(j for group in groups for j in group)
    learners: dict[int, Learner] = {}
    for limb in arm.limbs:
        own = [joint for joint in joints if limb.joints.start <= joint < limb.joints.stop]
        made = kind.create(limb.arm, [joint - limb.joints.start for joint in own], settings.seed)
        if len(made) != len(own):
            raise InputError(f"learner '{settings.learner}' must create one learner for each joint")
        learners.update(zip(own, made, strict=True))
    for group in groups:
        for joint in group if len(group) > 1 else ():
            limb = arm.limb_of(joint)
            mates = (mate for mate in group if mate != joint and arm.limb_of(mate) is limb)
            learners[joint].join({mate - limb.joints.start: learners[mate] for mate in mates})
    return list(learners.values())


def value_shapes(name: str, arm: Arm) -> dict[str, tuple[int, ...]]:
    """Give the name and shape of each of a learner's sums."""
    learners = (
        one
        for limb in arm.limbs
        for one in learner_named(name).create(limb.arm, range(len(limb.arm.joints)), 0)
    )
    return {
        key: np.shape(sums) for learner in learners for key, sums in learner.knowledge().items()
    }
