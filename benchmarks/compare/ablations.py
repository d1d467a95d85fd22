"""Our team with a part taken out: the learning, the road map, or both."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import lru_cache

import numpy as np

from marl_arm.learning.default_learner import DefaultLearner
from marl_arm.learning.learner import Knowledge, Learner
from marl_arm.learning.learners import LEARNERS
from marl_arm.learning.navigator import Navigator
from marl_arm.learning.perception import State
from marl_arm.learning.road_map import RoadMap
from marl_arm.robot.arm import Arm
from marl_arm.robot.lanes import Lane, Ops, Vector

OURS, OURS_NO_MAP = "marl_arm", "marl_arm, no road map"
RULE, RULE_NO_MAP = "Rule", "Rule, no road map"


class Rule(Learner):
    """u = clip(alignment / closeness): each joint takes out all of the error that it can.

    The move u · span comes to t·e / d², cut to the span.
    """

    def __init__(self, arm: Arm) -> None:
        self._tiny = 1e-9 * arm.reach

    @classmethod
    def create(cls, arm: Arm, joints: Sequence[int], seed: int) -> Sequence[Learner]:
        return [cls(arm) for _ in joints]

    @staticmethod
    def reward(before: Lane, after: Lane, reach: float, xp: Ops) -> Lane:
        return before - after

    def choose(self, state: State, explore: bool, xp: Ops) -> Lane:
        (tx, ty, tz), (ex, ey, ez) = state.motion, state.error
        lever = xp.sqrt(tx * tx + ty * ty + tz * tz) + self._tiny
        return xp.clip((tx * ex + ty * ey + tz * ez) / lever**2, -state.step, state.step)

    def credit(self, state: State, move: Lane, xp: Ops) -> Vector:
        return []

    def learn(self, evidence: Vector, reward: Lane) -> None:
        pass

    def knowledge(self) -> Knowledge:
        return {}

    def restore(self, knowledge: Mapping[str, np.ndarray]) -> None:
        pass


class MaplessNavigator(Navigator):
    """Plans as usual, but remembers no posture to take a shortcut or a detour to."""

    def __init__(self, arm: Arm, road_map: RoadMap, step: float) -> None:
        super().__init__(arm, _empty_map(arm), step)


class MaplessLearner(DefaultLearner):
    """The default learner with no road map."""

    navigator = MaplessNavigator


class MaplessRule(Rule):
    """The rule with no road map."""

    navigator = MaplessNavigator


@lru_cache(maxsize=1)
def _empty_map(arm: Arm) -> RoadMap:
    return RoadMap(arm)


ABLATIONS = {"default-no-map": MaplessLearner, "rule": Rule, "rule-no-map": MaplessRule}
#: The learner behind each row of the tables.
TEAMS = {OURS: "default", OURS_NO_MAP: "default-no-map", RULE: "rule", RULE_NO_MAP: "rule-no-map"}


@contextmanager
def registered() -> Iterator[None]:
    """Let `Team` know these learners by name, for a while."""
    LEARNERS.update(ABLATIONS)
    try:
        yield
    finally:
        for name in ABLATIONS:
            del LEARNERS[name]
