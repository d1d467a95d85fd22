"""Each of the first paper's equations, against values worked out by hand."""

import itertools
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.robots import arm_of, chain, joint, spatial_arm
from support.servo import Servos

from marl_arm import Team
from marl_arm.errors import InputError, PolicyError
from marl_arm.experiments.papers.nested import Run, Teams, paper_goal
from marl_arm.learning.action_selection import defuzzify
from marl_arm.learning.paper.beliefs import Beliefs, observe
from marl_arm.learning.paper.epochs import START, Epochs
from marl_arm.learning.paper.joint_action import (
    GOAL_ANGLE,
    JOINT_ANGLE,
    MOVES,
    JointActionValues,
    temperature,
)
from marl_arm.learning.reward import three_cases
from marl_arm.robot.lanes import ONE

FIRST = np.array([0])


def memberships(ring, degrees):
    sets, shares = ring.fuzzify(np.radians([degrees]))
    return {s: share for s, share in zip(sets.ravel(), shares.ravel(), strict=True) if share > 1e-9}


def test_the_fuzzy_sets_of_table_one():
    # Goal sets are 40° apart and overlap by a quarter, so each reaches 26⅔° from its peak.
    assert memberships(GOAL_ANGLE, 13) == {0: 1}
    assert memberships(GOAL_ANGLE, 16) == pytest.approx({0: 0.8, 1: 0.2})
    assert memberships(GOAL_ANGLE, -20) == pytest.approx({8: 0.5, 0: 0.5})
    # Joint sets are 18° apart, and each reaches 9 / 0.85 = 10.588°.
    assert memberships(JOINT_ANGLE, 36 + 7.4) == {2: 1}
    assert memberships(JOINT_ANGLE, 36 + 8) == pytest.approx({2: 22 / 27, 3: 5 / 27})


@given(st.floats(-1000, 1000), st.floats(-4, 4))
def test_a_state_belongs_wholly_to_the_agents_own_rows(q, bearing):
    state = JointActionValues.fuzzify(np.array([2]), np.array([q]), np.array([bearing]))
    assert state.memberships.sum() == pytest.approx(1)
    assert len({*state.rows.ravel()} & {*range(360, 540)}) == 4


def test_the_temperature_schedule():
    assert temperature(1, 0.35) == pytest.approx(71.4688, abs=1e-4)
    assert temperature(10, 0.75) == pytest.approx(1.05531, abs=1e-5)


@pytest.mark.parametrize(
    ("before", "after", "reward"),
    [(2.5, 2, 0.135335), (1, 1, 0.367879), (3.5, 3, 0.049787), (1, 2, -1), (5, 3.1, -2)],
)
def test_the_three_case_reward(before, after, reward):
    assert three_cases(before / 100, after / 100, 0.12, ONE) == pytest.approx(reward, abs=1e-6)


def test_one_observation_in_ten_is_wrong():
    seen = observe(np.full(1000, 2), (np.arange(1000) + 0.5) / 1000)
    assert np.bincount(seen).tolist() == [50, 50, 900]


def test_beliefs_are_relative_frequencies():
    beliefs = Beliefs(1, 2)
    for seen in ([0, 2], [0, 1]):
        beliefs.count(FIRST, np.array([seen]))
    # The counts are now (3, 1, 1) and (1, 2, 2).
    assert beliefs.joint(FIRST)[0] * 25 == pytest.approx([3, 6, 6, 1, 2, 2, 1, 2, 2])


def test_expected_values_sum_over_the_others_actions():
    values, rng = JointActionValues(1, 3), np.random.default_rng(0)
    values.table.q[:] = rng.normal(size=values.table.q.shape)
    values.beliefs.counts[:] = counts = rng.integers(1, 9, (3, 3))
    q, expected = (0.8 * values.table.q[9] + 0.2 * values.table.q[10]).reshape(3, 3, 3, 3), [0] * 3
    for own, *others in itertools.product(range(3), repeat=4):
        chance = math.prod(counts[j, a] / counts[j].sum() for j, a in enumerate(others))
        expected[own] += q[(own, *others)] * chance
    state = values.fuzzify(FIRST, np.radians([18]), np.radians([16]))
    assert values.expected(state).ravel() == pytest.approx(expected)


def test_boltzmann_selection_and_defuzzification():
    values = JointActionValues(1, 0)
    values.table.q[0] = [0, math.log(4), math.log(25)]
    weights = values.weights(values.fuzzify(FIRST, np.zeros(1), np.zeros(1)), 2.0)
    assert np.ravel(weights) / sum(weights) == pytest.approx([1 / 8, 2 / 8, 5 / 8])
    assert defuzzify(weights, MOVES) == pytest.approx([0.5])


def test_the_update_moves_the_joint_action_toward_the_reward():
    values = JointActionValues(1, 2)
    state = values.fuzzify(FIRST, np.zeros(1), np.radians([16]))
    for _ in range(2):
        values.learn(state, np.array([2]), np.array([[0, 1]]), np.ones((1, 2)), np.array([-2.0]))
    # Action (2, 0, 1) is number 19. Two steps at rates 0.08 and 0.02:
    assert values.table.q[:2, 19] == pytest.approx([-0.3072, -0.0792])
    assert np.count_nonzero(values.table.q) == 2


@pytest.mark.parametrize("learner", ["paper", "paper-independent"])
def test_the_batched_experiment_learns_what_team_learns(arm, learner):
    teams, goal = Teams([Run(9, 0.75), Run(4, 0.35)], learner != "paper"), paper_goal(arm)
    errors, _ = teams.epoch(goal)
    team, servos = Team(arm, 4, learner), Servos(arm, START)
    postures = servos.run(team, goal, 500, explore=True)
    team.step(servos.q, goal)
    assert np.linalg.norm(arm.tip(postures) - goal, axis=1) == pytest.approx(errors[1])
    tables = np.vstack([team.policy().ledger.total()[f"joint_{n}/q"] for n in (1, 2, 3, 4)])
    np.testing.assert_allclose(tables, teams.values.table.q[720:], atol=1e-9)


def test_team_learns_the_papers_goal_and_keeps_it_in_a_file(arm, tmp_path):
    goal = Epochs.default_goal(arm)
    assert goal == pytest.approx([0.0345, 0.0675, 0], abs=1e-4)
    Team(arm, learner="paper").learn(4000, arms=16).save(tmp_path / "p.npz")
    servos, team = Servos(arm, arm.home), Team.load(tmp_path / "p.npz", arm)
    servos.run(team, team.lesson, 500)
    assert servos.error(goal) * arm.reach < 0.005
    with pytest.raises(PolicyError, match="holds learner 'paper'"):
        Team.load(tmp_path / "p.npz", arm, learner="default")


def test_it_explores_a_spatial_arm_in_moves_of_one_degree():
    arm = spatial_arm()
    targets = Servos(arm, arm.home).run(Team(arm, learner="paper"), [0.3, 0.2, 0.4], 50, True)
    assert set(np.degrees(np.diff(targets, axis=0)).round(6).ravel()) == {-1, 0, 1}


def test_a_table_that_is_too_large_is_refused():
    snake = arm_of(chain(*[joint()] * 9))
    with pytest.raises(InputError, match=r"3\^9 joint-action values"):
        Team(snake, learner="paper")
    assert Team(snake, learner="paper-independent").learn(5).experience == 5
