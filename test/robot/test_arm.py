import json
import math

import numpy as np
import pinocchio
import pytest
from hypothesis import given
from support.robots import MOVABLE, any_chain, arm_of, chain, joint, maker_arm, maker_file

from marl_arm import Arm
from marl_arm.errors import InputError, RobotError


def test_the_papers_arm_matches_table_one(arm):
    headings = np.radians([0, 20, 50, 90])
    expected = [np.cos(headings) @ [3, 2, 4, 3], np.sin(headings) @ [3, 2, 4, 3], 0]
    assert arm.tip(np.radians([0, 20, 30, 40])) * 100 == pytest.approx(expected)
    assert arm.reach == pytest.approx(0.12)


@given(any_chain)
def test_tip_agrees_with_pinocchio(text):
    arm, model = arm_of(text), pinocchio.buildModelFromXML(text)
    [q] = arm.random_postures(np.random.default_rng(0), 1)
    data = model.createData()
    pinocchio.framesForwardKinematics(
        model, data, pinocchio.integrate(model, pinocchio.neutral(model), q)
    )
    expected = data.oMf[model.getFrameId(arm.tip_link)].translation
    assert arm.tip(q) == pytest.approx(expected, abs=1e-12)


@given(any_chain)
def test_a_batch_gives_the_same_tips(text):
    arm = arm_of(text)
    q = arm.random_postures(np.random.default_rng(0), 6)
    one_by_one = np.reshape([arm.tip(posture) for posture in q], (2, 3, 3))
    np.testing.assert_allclose(arm.tip(q.reshape(2, 3, -1)), one_by_one, atol=1e-12)


@pytest.mark.parametrize("name", MOVABLE)
def test_makers_arms_match_their_reference(name):
    arm = maker_arm(name)
    reference = json.loads(maker_file(name)[0].with_suffix(".fk.json").read_text())
    assert arm.joint_names == reference["joints"]
    for case in reference["cases"]:
        assert arm.tip(case["q"]) == pytest.approx(case["tip"], abs=1e-9)


def test_a_mimic_joint_follows_its_leader():
    mimic = joint(extra='<mimic joint="j1" multiplier="-0.5" offset="0.2"/>')
    tied, free = arm_of(chain(joint(), joint(), mimic)), arm_of(chain(joint(), joint(), joint()))
    assert tied.joint_names == ["j1", "j2"]
    assert tied.tip([0.8, 0.3]) == pytest.approx(free.tip([0.8, 0.3, -0.2]))


def test_a_mimic_joints_limits_narrow_its_leaders():
    mimic = joint(limits=(-1, 1), extra='<mimic joint="j1" multiplier="-2" offset="0.2"/>')
    [leader] = arm_of(chain(joint(), mimic)).joints
    assert (leader.lower, leader.upper, leader.velocity) == pytest.approx((-0.4, 0.6, 5))


def test_reach_counts_prismatic_travel():
    arm = arm_of(chain(joint(), joint("prismatic", limits=(0.1, 0.5))))
    assert arm.reach == pytest.approx(0.3 + 0.4 + math.hypot(0.2, 0.03, 0.05))


def test_base_sets_the_frame_and_the_joints():
    arm = arm_of(chain(joint(), joint()), base="l1")
    assert arm.joint_names == ["j2"]
    assert arm.tip([0]) == pytest.approx([0.5, 0.03, 0.05])


def test_an_arm_that_cannot_move_is_refused():
    with pytest.raises(RobotError, match="limits are equal on joint1, joint2"):
        Arm.from_urdf(*maker_file("pendulum_zero_limits"))


@pytest.mark.parametrize("q", [[0, 0, 0], [0, 0, 0, math.nan], "abcd", None])
def test_a_bad_posture_is_refused(arm, q):
    with pytest.raises(InputError, match="q must"):
        arm.tip(q)
