import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.robots import any_chain, arm_of, spatial_arm
from support.servo import Servos

from marl_arm import Team
from marl_arm.errors import InputError
from marl_arm.experiments.protocol import Trials, evaluate
from marl_arm.learning.default_learner import DefaultLearner
from marl_arm.learning.road_map import RoadMap

GOAL = [0.03, 0.06, 0.0]


def moves(team):
    return Servos(team.arm, team.arm.home).run(team, GOAL, 30)


def test_an_untrained_team_fails(arm):
    assert evaluate(Team(arm)).success(0.01) < 0.01


def test_100_ticks_reach_one_percent(arm):
    scores = [evaluate(Team(arm, seed).learn(100), seed=seed).success(0.01) for seed in range(10)]
    assert np.median(scores) >= 0.95


@pytest.mark.parametrize("seed", range(10))
def test_1000_ticks_reach_a_tenth_of_a_percent(arm, seed):
    assert evaluate(Team(arm, seed).learn(1000), seed=seed).success(0.001) >= 0.99


def test_the_road_map_gets_past_joint_limits():
    team = Team(spatial_arm()).learn(3000)
    assert evaluate(team).success(0.01) >= 0.99
    team._memory.road_maps[0] = RoadMap(team.arm)
    assert evaluate(team).success(0.01) < 0.9


def test_a_seed_repeats_a_run_however_it_is_split_or_scored(arm):
    split = Team(arm, seed=3).learn(25)
    evaluate(split, 5)
    assert np.array_equal(moves(split.learn(35)), moves(Team(arm, seed=3).learn(60)))
    assert not np.array_equal(moves(Team(arm, seed=4).learn(60)), moves(Team(arm, 3).learn(60)))


def test_several_arms_add_their_experience(arm):
    team = Team(arm).learn(15, arms=4)
    assert team.experience == 60
    assert evaluate(team, 200).success(0.01) >= 0.95


def test_a_batch_moves_as_single_arms_do(team):
    trials = Trials.draw(team.arm, 5)
    batch = Servos(team.arm, trials.starts).run(team, trials.goals, 25)
    for index, (start, goal) in enumerate(zip(trials.starts, trials.goals, strict=True)):
        team.reset()
        single = Servos(team.arm, start).run(team, goal, 25)
        np.testing.assert_allclose(batch[:, index], single, atol=1e-7)


def test_it_learns_on_the_callers_arm_and_goals(arm):
    team, servos = Team(arm), Servos(arm, arm.home)
    for goal in Trials.draw(arm, 10, seed=1).goals:
        servos.run(team, goal, 20, explore=True)
    assert team.experience == 200
    assert evaluate(team, 200).success(0.01) >= 0.95


def test_the_behaviour_comes_from_the_reward(arm, monkeypatch):
    monkeypatch.setattr(
        DefaultLearner, "reward", staticmethod(lambda a, b, *_: (b * b - a * a) / 2)
    )
    servos = Servos(arm, [1.0, 1.0, 1.0, 0.0])
    before = servos.error(GOAL)
    team = Team(arm).learn(100)
    team._memory.road_maps[0] = RoadMap(team.arm)
    servos.run(team, GOAL, 5)
    assert servos.error(GOAL) > before + 0.1


@given(any_chain, st.integers(0, 99), st.booleans())
def test_targets_keep_the_step_and_the_limits_whatever_the_arm_does(text, seed, explore):
    arm, rng = arm_of(text), np.random.default_rng(seed)
    team, [q] = Team(arm, seed, max_step=0.05).learn(30), arm.random_postures(rng, 1)
    for _ in range(30):
        target = team.step(q, rng.normal(size=3), explore=explore)
        assert np.all(np.abs(target - q) <= 0.05 * arm.units + 1e-12)
        assert np.all((arm.lower <= target) & (target <= arm.upper))
        q = (target + rng.choice([0, 0.03, 1]) * rng.normal(size=len(q))).clip(arm.lower, arm.upper)


def test_a_joint_outside_its_limits_is_led_back_gently():
    arm = spatial_arm()
    assert Team(arm).step([3.0, 0, 0, 0], GOAL)[0] == pytest.approx(2.9)


def test_with_no_goal_the_arm_holds(team):
    assert np.array_equal(team.step([0.1, 0.2, 0.3, 0.4], None), [0.1, 0.2, 0.3, 0.4])
    assert team.status == "waiting"


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda team: team.step([0] * 4, [np.nan, 0, 0]), "goal must be finite"),
        (lambda team: team.step([0] * 4, [0, 0]), "goal must hold 3"),
        (lambda team: team.step([0] * 4, [GOAL, GOAL]), "goal must have shape"),
        (lambda team: team.step([0] * 4, GOAL, tip=[np.inf, 0, 0]), "tip must be finite"),
        (lambda team: team.step([0] * 5, GOAL), "q must hold 4"),
        (lambda team: team.learn(-1), "ticks must"),
        (lambda team: team.learn(5, arms=0), "arms must"),
        (lambda team: Team(team.arm, learner="defualt"), "did you mean default"),
        (lambda team: Team(team.arm, max_step=0), "max_step must"),
        (lambda team: Team(team.arm, seed=-1), "seed must"),
        (lambda team: Team("arm.urdf"), "must be an Arm"),
    ],
)
def test_bad_input_is_refused_and_changes_nothing(team, policy, call, cause):
    with pytest.raises(InputError, match=cause):
        call(team)
    assert np.array_equal(moves(team), moves(Team.load(policy, team.arm)))
