import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.robots import MOVABLE, arm_of, chain, joint, maker_arm
from support.servo import Servos

from marl_arm import Arm, Team
from marl_arm.experiments.impaired import evaluate_impaired
from marl_arm.experiments.protocol import Trials, evaluate
from marl_arm.robot.arguments import load_arm


def arm_named(name):
    if name.endswith(".xacro"):
        return load_arm(name, None, None, None)
    return Arm.paper() if name == "paper" else maker_arm(name)


@pytest.mark.parametrize("name", ["six_joint_arm.xacro", *MOVABLE])
def test_3000_ticks_reach_nearly_every_goal(name):
    score = evaluate(Team(arm_named(name), seed=41).learn(3000), seed=41)
    assert score.success(0.01) >= 0.99
    assert score.success(0.001) >= 0.98


@pytest.mark.parametrize("spatial", ["false", "true"])
def test_a_100_joint_snake_learns_in_300_ticks(spatial):
    snake = load_arm("snake.xacro", None, None, f"links:=100 spatial:={spatial}")
    assert evaluate(Team(snake).learn(300), 100).success(0.001) >= 0.98


@pytest.mark.parametrize(
    ("name", "joint"), [("paper", j) for j in range(4)] + [("panda", j) for j in range(6)]
)
def test_the_others_make_up_for_a_locked_joint(name, joint):
    team = Team(arm_named(name), seed=joint).learn(3000)
    assert evaluate_impaired(team, joint, 0.0, 500, 300, seed=joint).success(0.01) >= 0.95


@pytest.mark.parametrize(("speed", "word"), [(0.0, "locked"), (0.1, "slow")])
def test_an_impaired_joint_is_reported_until_it_recovers(team, speed, word):
    q, most = team.arm.home, np.array([0.1, 0.1 * speed, 0.1, 0.1])
    for _ in range(100):
        q = team.step(q, None, explore=True).clip(q - most, q + most)
    assert team.impaired == {"joint_2": word}
    Servos(team.arm, q).run(team, None, 100, explore=True)
    assert team.impaired == {}


def test_late_servos_are_not_taken_for_impaired_ones(team):
    trials = Trials.draw(team.arm, 50)
    servos = Servos(team.arm, trials.starts, delay=4, follow=0.3, sag=0.02)
    for _ in range(100):
        servos.run(team, trials.goals, 2)
        assert not any(team.impaired)


@pytest.mark.parametrize("name", ["paper", "six_joint_arm.xacro"])
def test_a_moving_goal_is_tracked(name):
    arm = arm_named(name)
    team, servos, errors = Team(arm).learn(300), Servos(arm, arm.home + 0.5), []
    centre = 0.7 * arm.tip(servos.q)
    for angle in np.arange(300) * 0.05:  # 0.75% of reach in each tick
        goal = centre + 0.15 * arm.reach * np.array([np.cos(angle), np.sin(angle), 0])
        servos.run(team, goal, 1)
        errors.append(servos.error(goal))
    assert max(errors[100:]) < 0.01


@given(st.floats(-10, 10), st.floats(0.1, 15))
def test_exploring_covers_a_joints_range_up_to_a_turn_wherever_its_zero_is(lower, width):
    arm = arm_of(chain(joint(limits=(lower, lower + width))))
    [low], [high] = arm.working_range()
    assert lower <= low < high <= lower + width + 1e-9
    assert high - low == pytest.approx(min(width, 2 * np.pi))
    assert np.ptp(arm.random_postures(np.random.default_rng(0), 300)) > 0.7 * (high - low)
