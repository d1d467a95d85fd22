import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.robots import arm_of, chain, joint

from marl_arm.learning.action_selection import boltzmann, defuzzify, draw
from marl_arm.learning.fuzzy import Partition
from marl_arm.learning.perception import Perception
from marl_arm.learning.road_map import CAPACITY, RoadMap
from marl_arm.learning.value_function import ACTION, FittedValues
from marl_arm.robot.kinematics import BASE_FRAME
from marl_arm.robot.lanes import MANY, ONE


@given(st.floats(-1, 1), st.integers(2, 9))
def test_memberships_add_up_and_give_the_value_back(value, count):
    sets = Partition(-1, 1, count)
    memberships = sets.memberships(value, ONE)
    assert sum(memberships) == pytest.approx(1)
    assert defuzzify(memberships, sets.peaks) == pytest.approx(value, abs=1e-12)
    index, upper = sets.locate(value, ONE)
    assert memberships[index + 1] == pytest.approx(upper, abs=1e-12)


def test_boltzmann_draws_follow_their_weights():
    weights = boltzmann([1000, 1000 + math.log(4), 1000], 2.0, ONE)
    assert weights == pytest.approx([0.5, 1, 0.5])
    picks = draw(weights, [-1, 0, 5], (np.arange(100) + 0.5) / 100)
    assert [np.sum(picks == action) for action in (-1, 0, 5)] == [25, 50, 25]


@given(st.floats(-1, 1), st.floats(0, 1))
def test_the_fit_recovers_a_known_value_function(alignment, closeness):
    rng, values = np.random.default_rng(0), FittedValues()
    a, c, u = rng.uniform(-1, 1, 500), rng.random(500), rng.choice(ACTION.peaks, 500)
    values.add(np.array(values.features(a, c, u, 1.0, MANY)), a * u - c * u * u / 2)
    expected = [alignment * u - closeness * u * u / 2 for u in ACTION.peaks]
    assert values.values(alignment, closeness, ONE) == pytest.approx(expected, abs=1e-3)


def test_nested_passes_give_each_joint_its_tip_motion():
    mimic = joint(axis="1 1 0", extra='<mimic joint="j1" multiplier="-2"/>')
    arm = arm_of(chain(joint(), joint("prismatic", axis="1 0 1"), mimic, joint(axis="0 1 0")))
    q, frame, coupled = [0.3, 0.1, -0.7], BASE_FRAME, ()
    agents = [Perception(arm, index) for index in range(3)]
    for agent in agents:
        frame, *_ = *agent.place(frame, q, ONE), None
    for index in (2, 1, 0):
        motion, coupled = agents[index].motion(agents[-1].join([]).tip, coupled)
        nudge = 1e-6 * np.eye(3)[index]
        assert motion == pytest.approx((arm.tip(q + nudge) - arm.tip(q - nudge)) / 2e-6, abs=1e-8)


def test_the_road_map_is_bounded_and_keeps_the_same_even_sample_in_any_order(arm):
    road_map, times = RoadMap(arm), np.linspace(0, 1, 4 * CAPACITY)
    road_map.remember(np.outer(times, np.ones(4)), np.outer(times, np.ones(3)))
    assert len(road_map) == CAPACITY
    assert road_map.arrays()["tips"].mean() == pytest.approx(0.5, abs=0.02)
    other = RoadMap(arm)
    for order in (times[::-2], times[::-1]):
        other.remember(np.outer(order, np.ones(4)), np.outer(order, np.ones(3)))
    assert other.digest == road_map.digest
    np.testing.assert_equal(other.arrays(), road_map.arrays())


def test_the_road_map_leaves_out_whole_turns(arm):
    road_map = RoadMap(arm)
    road_map.remember(np.array([[3.0, 0, 0, 0]]), np.array([[0.12, 0, 0]]))
    [posture], [gap] = road_map.near([0.06, 0, 0], np.array([-3.0, 0, 0, 0]), 5, 0.0)
    assert (posture[0], gap) == pytest.approx((3 - 2 * math.pi, 0.5))
