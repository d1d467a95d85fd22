import numpy as np
import pinocchio
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.robots import HAND, arm_of, chain, joint, maker_file, random_tree, trunk
from support.servo import Servos

from benchmarks.guarded_run import GuardedRun
from marl_arm import Arm, Team
from marl_arm.errors import InputError, RobotError
from marl_arm.experiments.protocol import evaluate
from marl_arm.experiments.pseudoinverse import jacobian, pseudoinverse_teacher
from marl_arm.robot.groups import joint_groups
from marl_arm.safety.rules import Rules

TREES = {
    "allegro": lambda: Arm.from_urdf(
        maker_file("allegro")[0], [f"link_{n}.0_tip" for n in (3, 7, 11, 15)]
    ),
    "baxter": lambda: Arm.from_urdf(maker_file("baxter")[0], ["left_gripper", "right_gripper"]),
    "trunk": trunk,
    "hand": lambda: Arm.from_urdf(**HAND),
}


@pytest.mark.parametrize("name", TREES)
def test_all_tips_reach_their_goals(name):
    assert evaluate(Team(TREES[name](), seed=8).learn(5000), seed=8).success(0.01) >= 0.95


@given(st.integers(0, 10_000))
def test_any_tree_agrees_with_pinocchio_and_each_agent_knows_its_levers(seed):
    text, tips = random_tree(seed)
    arm, model = arm_of(text, tip=tips), pinocchio.buildModelFromXML(text)
    [q], data = arm.random_postures(np.random.default_rng(seed), 1), model.createData()
    full = pinocchio.neutral(model)
    full[[model.idx_qs[model.getJointId(name)] for name in arm.joint_names]] = q
    pinocchio.framesForwardKinematics(model, data, full)
    expected = [data.oMf[model.getFrameId(tip)].translation for tip in tips]
    np.testing.assert_allclose(arm.tip(q), expected, atol=1e-12)

    team = Team(arm)
    team.step(q, arm.tip(q))
    for limb, agents in zip(arm.limbs, team._driving._limbs, strict=True):
        for agent, column in zip(agents, jacobian(arm, q)[limb.lanes, limb.joints].T, strict=True):
            assert agent._motion == pytest.approx(column[agent._own], abs=1e-7)


def test_goals_that_conflict_end_at_a_steady_compromise():
    arm = trunk()
    team, servos = Team(arm).learn(300), Servos(arm, arm.home + 0.3)
    goals = 0.95 * arm.reach * np.array([[1, 0, 0], [-1, 0, 0]])
    targets = servos.run(team, goals, 900)
    assert (team.status, np.ptp(targets[-50:], axis=0).max()) == ("blocked", 0)
    cloud = arm.tip(arm.random_postures(np.random.default_rng(0), 50_000))
    best = np.linalg.norm(cloud - goals, axis=(1, 2)).min()
    assert np.linalg.norm(arm.tip(servos.q) - goals) <= best + 0.01 * arm.reach


def test_a_tree_is_taught_saved_and_guarded(tmp_path):
    arm = Arm.from_urdf(**HAND)
    Team(arm).teach(pseudoinverse_teacher(arm, 60)).save(tmp_path / "hand.npz")
    assert evaluate(Team.load(tmp_path / "hand.npz", arm), 200).success(0.05) >= 0.9
    run = GuardedRun(arm, Rules(floor=-1), 0)
    for _ in range(900):  # all three fingertips are sent to one point
        status = run.tick([0.0, 0.0, 0.12] * 3)
    tips = arm.tip(run.postures)
    gaps = np.linalg.norm(tips - np.roll(tips, 1, axis=1), axis=-1)
    assert gaps.min() > 2 * 0.03 * arm.reach
    assert (status, gaps[-1].min() < 0.02) == ("blocked", True)


@pytest.mark.parametrize("groups", [2, "all", [["joint_1"], ["joint_4", "joint_2", "joint_3"]]])
def test_grouping_leaves_the_default_learners_moves_alone(arm, groups):
    scores = [evaluate(Team(arm, groups=g).learn(50), 20).errors for g in (1, groups)]
    assert np.array_equal(*scores)


def test_one_paper_agent_for_the_whole_arm_knows_its_own_joints(arm):
    team = Team(arm, learner="paper", groups="all")
    servos = Servos(arm, arm.home)
    moves = np.diff(
        servos.run(team, [0.1, 0.03, 0], 301, explore=True), axis=0, prepend=[arm.home]
    )[:300]
    counts = [np.sum(np.degrees(moves[:, 1]).round() == move) for move in (-1, 0, 1)]
    assert team.policy().ledger.total()["joint_1/counts"][0].tolist() == counts


@given(st.integers(0, 10_000), st.integers(1, 4))
def test_groups_by_size_are_neighbours_and_cover_every_joint(seed, size):
    text, tips = random_tree(seed)
    arm = arm_of(text, tip=tips)
    groups = joint_groups(arm, size)
    assert max(map(len, groups)) <= size
    assert joint_groups(arm, [[arm.joint_names[j] for j in group] for group in groups]) == groups


@pytest.mark.parametrize(
    ("groups", "cause"),
    [
        ([["joint_1", "joint_2"], ["joint_3"]], "leaves out joint_4"),
        ([["joint_1", "joint_2"], ["joint_2", "joint_3", "joint_4"]], "'joint_2' more than once"),
        ([["joint_1", "joint_3"], ["joint_2"], ["joint_4"]], "must be neighbours"),
        ([["joint_1", "elbow"]], "unknown joint 'elbow'"),
        (["joint_1"], "must be a list"),
        (0, "whole number"),
    ],
)
def test_a_bad_grouping_is_refused(arm, groups, cause):
    with pytest.raises(InputError, match=cause):
        Team(arm, groups=groups)


def test_bad_tips_and_goals_are_refused():
    with pytest.raises(RobotError, match="l3 is named more than once"):
        arm_of(chain(joint(), joint()), tip=["l3", "l3"])
    with pytest.raises(InputError, match=r"goal must have shape \(2, 3\)"):
        Team(trunk()).step(trunk().home, [0.1, 0.1, 0])
