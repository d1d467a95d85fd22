import math

import numpy as np
import pytest

from marl_arm import Team
from marl_arm.errors import InputError
from marl_arm.learning.default_learner import DefaultLearner
from marl_arm.learning.learner import Learner


class Pushy(DefaultLearner):
    def choose(self, state, explore, xp):
        return 5.0


class Broken(DefaultLearner):
    def choose(self, state, explore, xp):
        return math.nan


class Unfinished(Learner):
    pass


def test_no_learner_can_move_an_arm_that_holds(arm):
    team = Team(arm, learner=f"{__name__}:Pushy")
    assert np.array_equal(team.step(arm.home, None), arm.home)
    assert team.step(arm.home, [0.02, 0.05, 0]) == pytest.approx(arm.home + 0.1)


@pytest.mark.parametrize(("name", "cause"), [("Broken", "NaN"), ("Unfinished", "lacks choose")])
def test_a_faulty_learner_is_named(arm, name, cause):
    with pytest.raises(InputError, match=f"{name}.*{cause}"):
        Team(arm, learner=f"{__name__}:{name}").step(arm.home, [0.02, 0.05, 0])
