"""Situations that people have met with real arms, each against a mock driver."""

import subprocess

import numpy as np
import pytest
from support.command import COMMAND
from support.driving import (
    ARM,
    FAR,
    NEAR,
    ROBOT,
    START,
    STEP,
    JointState,
    JointTrajectory,
    String,
    assert_gentle,
    driving,
    mock_driver,
)
from support.graph import LATCHED, graph, new_namespace

# isort: split
from geometry_msgs.msg import Point, Pose, PoseStamped

from marl_arm import Team
from marl_arm.learning.default_learner import DefaultLearner


@pytest.fixture(scope="module")
def policy(six_policy):
    return six_policy


def error(user, goal):
    return np.linalg.norm(ARM.tip(user.q) - goal) / ARM.reach


def test_nothing_is_sent_until_enabled_and_an_earlier_goal_is_dropped(policy):
    with driving(policy) as user:
        user.wait_status("disabled")
        user.send_goal(FAR)
        assert not user.call("explore", True).success
        user.wait_ticks(5)
        user.enable()
        user.wait_ticks(10)
        assert not user.commands
        user.call("explore", True)
        user.wait_status("exploring")
        user.wait_commands(20)
        user.call("enable", False)
        user.wait_status("disabled")
        assert_gentle([START, START, *user.sent, user.sent[-1]])


def test_no_command_comes_before_a_full_state_and_the_first_starts_there(policy):
    with driving(policy, {"silent": ["elbow"]}) as user:
        user.wait_reason("no position for elbow")
        user.call("enable", True)
        user.send_goal(NEAR)
        user.wait_states(150)
        assert (user.commands, user.status) == ([], "waiting")
        user.set(silent=[])
        user.wait_status("reached")
        assert np.abs(user.sent[0] - START).max() <= STEP


def test_an_arm_moved_by_hand_never_races_back(policy):
    with driving(policy) as user:
        user.set_off()
        user.call("enable", False)
        user.wait_status("disabled")
        user.wait_ticks(3)
        user.set(shift=[0, -1, 0, 0, 0, 0])
        user.wait(lambda: user.q[1] < START[1] - 0.5)
        user.wait_ticks(15)
        moved_to, user.commands = user.q, []
        user.set_off()
        assert np.abs(user.sent[0] - moved_to).max() <= STEP

        user.set(ignore_commands=True, shift=[0, 0, -1, 0, 0, 0])
        user.wait_reason("tracking error: elbow")
        user.assert_holds()
        assert_gentle(user.sent)


@pytest.mark.parametrize("output", ["trajectory", "array", "joint_state"])
def test_joints_are_matched_by_name_and_sent_in_the_drivers_terms(policy, output):
    names = ["twist", "gripper", "j_pan", "lift", "roll", "elbow", "pitch"]
    start = [START[3], 0.77, 0.25 - START[0], START[1], START[5], START[2], START[4]]
    mock = {"names": names, "start": start, "shuffle": True}
    with driving(
        policy, mock, output=output, command_order=names, joint_map=["pan j_pan -1 0.25"]
    ) as user:
        user.enable()
        user.wait_ticks(5)
        tips = [(tip.point.x, tip.point.y, tip.point.z) for tip in user.tips]
        np.testing.assert_allclose(tips, np.tile(ARM.tip(START), (len(tips), 1)))
        user.go(NEAR)
        twist, gripper, pan, lift, roll, elbow, pitch = user.sent[-1]
        assert ARM.tip([0.25 - pan, lift, elbow, twist, pitch, roll]) == pytest.approx(
            NEAR, abs=0.009
        )
        assert gripper == 0.77
        assert_gentle([start, start, *user.sent])


@pytest.mark.parametrize("reliable", [False, True])
def test_every_quality_of_service_connects(policy, reliable):
    with driving(policy, {"best_effort_state": True, "reliable_commands": reliable}) as user:
        user.enable()
        user.go(NEAR)
        assert error(user, NEAR) < 0.01


@pytest.mark.parametrize(
    ("topic", "reason"),
    [("state_topic", "nothing has come on"), ("command_topic", "nothing listens")],
)
def test_a_silent_topic_is_named(policy, topic, reason):
    with driving(policy, **{topic: "typo"}) as user:
        user.wait_reason(reason)
        user.wait_reason("/typo")
        assert user.status == "waiting"


@pytest.mark.parametrize(
    ("fault", "reason"),
    [
        ({"silent": ARM.joint_names}, "stale state"),
        ({"silent": ["roll"]}, "for roll"),
        ({"frozen": ARM.joint_names}, "frozen"),
        ({"ignore_commands": True, "flicker": 0.0015}, "does not follow"),
        ({"frozen": ["pan"]}, "pan is frozen"),
        ({"garbled": ["lift"]}, "nan as the position of lift"),
    ],
)
def test_bad_state_brings_a_hold_until_enabled_again(policy, fault, reason):
    with driving(policy, timeout=0.35) as user:
        user.set_off()
        user.set(**fault)
        user.wait_reason(reason)
        user.set(silent=[], frozen=[], garbled=[], ignore_commands=False)
        user.assert_holds()
        assert np.array_equal(user.sent[-1], user.sent[-2])
        user.set_off()
        assert user.status == "reaching"


@pytest.mark.parametrize("clock", [5.0, "zero"])
def test_trajectories_suit_any_clock_and_have_no_end_velocity(policy, clock):
    with driving(policy, {"clock_offset": clock}) as user:
        user.set_off()
        for command in user.commands:
            [point] = command.points
            assert (command.header.stamp.sec, command.header.stamp.nanosec) == (0, 0)
            assert point.time_from_start.nanosec > 0
            assert not point.velocities
        assert np.abs(user.q - START).max() > 0.05


def test_a_late_lagging_noisy_arm_reaches_by_its_measured_tip_and_comes_to_rest(policy):
    offset = [0.02, -0.01, 0.02]
    mock = {"delay": 0.15, "lag": 0.03, "encoder_step": 0.0015}
    with driving(
        policy, mock | {"robot": ROBOT, "tip_offset": offset, "tip_noise": 5e-4 * ARM.reach}
    ) as user:
        user.enable()
        user.go(NEAR)
        user.wait(lambda: np.ptp(user.sent[-20:], axis=0).max() == 0)
        assert error(user, NEAR - offset) < 0.01
        assert "fault" not in [status.data for status in user.statuses]
        assert_gentle(user.sent)


def test_a_sagging_arm_does_not_drift(policy):
    with driving(policy, {"sag": 0.002}, rate=100) as user:
        user.enable()
        user.go(NEAR)
        user.wait_commands(1100)
        assert np.ptp(user.sent[-1000:], axis=0).max() == 0


def test_a_policy_that_flips_between_extremes_comes_out_gentle(policy, monkeypatch):
    signs = iter(np.repeat(np.tile([1e3, -1e3], 1000), 6))
    monkeypatch.setattr(
        "marl_arm.learning.agent.JointAgent.act",
        lambda agent, above: (next(signs), [above] * len(agent.children)),
    )
    with driving(policy) as user:
        user.set_off()
        user.wait_commands(20)
        assert np.ptp(user.sent) > 0
        assert_gentle([START, START, *user.sent])


def test_a_target_that_is_not_finite_brings_a_hold(policy, monkeypatch):
    with driving(policy) as user:
        user.set_off()
        monkeypatch.setattr(DefaultLearner, "choose", lambda *_: np.nan)
        user.wait_reason("not finite")
        user.assert_holds()
        assert np.isfinite(user.sent).all()


def test_a_continuous_joint_crosses_pi_on_wrapped_readings(arm, tmp_path):
    Team(arm).learn(100).save(policy := tmp_path / "paper.npz")
    mock = {"names": arm.joint_names, "start": [3.1, 0.3, 0.3, 0.3], "wrap": True}
    with driving(policy, mock, robot="paper_arm.urdf") as user:
        user.enable()
        user.go(arm.tip([3.5, 0.3, 0.3, 0.3]))
        assert (user.q[0] < -2.5, 3.2 < user.sent[-1][0] < 3.8) == (True, True)
        assert_gentle(user.sent)


@pytest.mark.parametrize("victim", ["agent_3", "error_observer"])
def test_a_dead_node_brings_a_hold(policy, victim):
    with driving(policy, separate=[victim]) as user:
        user.set_off()
        user.processes[victim].kill()
        user.wait_reason("is dead" if victim == "error_observer" else "an agent")
        user.wait(lambda: np.array_equal(user.sent[-1], user.sent[-2]))
        user.wait(lambda: np.allclose(user.q, user.sent[-1]))


def test_a_false_reading_is_never_sent_back_as_a_command(policy):
    with driving(policy) as user:
        stray = user.create_publisher(JointState, "driver/state", 1)
        user.set_off()
        user.create_timer(
            0.1, lambda: stray.publish(JointState(name=ARM.joint_names, position=[0.0] * 6))
        )
        user.assert_holds()
        user.call("enable", True)
        user.wait_reason("second node")
        user.assert_holds()
        assert np.abs(np.diff(user.sent, axis=0)).max() <= STEP


def test_enabling_lapses_if_no_driver_comes(policy):
    with driving(policy, {"silent": ARM.joint_names}) as user:
        user.call("enable", True)
        user.send_goal(FAR)
        user.wait_reason("enabled too early")
        user.set(silent=[])
        user.wait_ticks(10)
        assert (user.commands, user.status) == ([], "fault")


@pytest.mark.parametrize(
    ("mock", "parameters", "reason"),
    [
        ({"start": np.degrees(START).tolist()}, {}, "far past its limits"),
        ({}, {"floor": 0.7}, "the floor overlap"),
        ({"robot": ROBOT, "tip_offset": [0, 0, 5]}, {}, "measured_tip is far"),
    ],
)
def test_a_setup_that_cannot_be_true_moves_nothing(policy, mock, parameters, reason):
    with driving(policy, mock, **parameters) as user:
        user.wait_ticks(10)
        user.call("enable", True)
        user.send_goal(NEAR)
        user.wait_reason(reason)
        user.wait_ticks(10)
        assert not user.commands


def test_a_first_2d_goal_keeps_the_tips_height(policy):
    with driving(policy) as user:
        tool = user.create_publisher(PoseStamped, "goal_pose", 1)
        user.enable()
        tool.publish(PoseStamped(pose=Pose(position=Point(x=NEAR[0], y=NEAR[1]))))
        user.wait_status("reached")
        assert error(user, [*NEAR[:2], ARM.tip(START)[2]]) < 0.01


def test_a_rival_publisher_brings_a_hold(policy):
    with driving(policy) as user:
        user.set_off()
        user.create_publisher(JointTrajectory, "driver/command", 1)
        user.wait_reason("rival publisher")
        user.assert_holds()


def test_the_robot_can_come_from_its_topic_and_is_then_learned_first(tmp_path):
    from xml.etree import ElementTree

    namespace = new_namespace()
    (tmp_path / "p.yaml").write_text(
        f"/**:\n  ros__parameters:\n    description_topic: {namespace}/description\n"
        "    timeout: 1\n"
        "    state_topic: driver/state\n    command_topic: driver/command\n    max_speed: 1"
    )
    text = ElementTree.tostring(ARM.urdf.element, "unicode") + "<!-- note:\tx -->"
    command = [*COMMAND, "drive", "--namespace", namespace, "--params-file", tmp_path / "p.yaml"]
    with mock_driver(namespace) as user, subprocess.Popen(command) as process:
        try:
            user.create_publisher(String, "description", LATCHED).publish(String(data=text))
            user.enable()
            user.go(NEAR)
        finally:
            process.terminate()
        assert error(user, NEAR) < 0.01


def test_the_simulator_keeps_off_a_real_arms_topics(arm):
    real = new_namespace()
    with graph(
        state_topic=f"{real}/state", command_topic=f"{real}/command", rate=100, explore=1
    ) as user:
        foreign = JointState(name=arm.joint_names, position=[1.0] * 4)
        publishers = [
            user.create_publisher(JointState, t, 1) for t in ("/joint_states", f"{real}/state")
        ]
        user.create_timer(0.01, lambda: [publisher.publish(foreign) for publisher in publishers])
        user.wait_status("reached")
        assert [publisher.get_subscription_count() for publisher in publishers] == [0, 0]
        assert user.count_publishers(f"{real}/command") == 0
