"""A real arm's driver or `marl-arm drive` is stopped, suspended or restarted."""

import signal
import subprocess
import time

import numpy as np
import pytest
from support.command import COMMAND, assert_refused, run
from support.driving import ARM, NEAR, ROBOT, START, STEP, JointState, driving, mock_driver
from support.graph import new_namespace

from marl_arm import Team
from marl_arm.safety.guard import Guard


@pytest.fixture
def drive(six_policy, tmp_path):
    """Yield the command's process and its operator. The timeout suits a busy test machine."""
    (parameters := tmp_path / "p.yaml").write_text("/**:\n  ros__parameters:\n    timeout: 1")
    command = [*COMMAND, "drive", "--namespace", namespace := new_namespace()]
    command += ["--robot", ROBOT, "--policy", six_policy, "--params-file", parameters]
    command += ["--state-topic", "driver/state", "--command-topic", "driver/command"]
    with (
        mock_driver(namespace) as user,
        subprocess.Popen(command, stderr=subprocess.PIPE) as process,
    ):
        try:
            yield process, user
        finally:
            process.kill()


@pytest.mark.parametrize("signals", [[signal.SIGINT], [signal.SIGINT] * 2, [signal.SIGTERM]])
def test_a_signal_ends_the_command_with_a_hold(drive, signals):
    process, user = drive
    user.set_off()
    for number in signals:
        process.send_signal(number)
    user.wait(lambda: process.poll() is not None)
    user.wait_states(10)
    assert (process.returncode, b"Traceback" in process.stderr.read()) == (0, False)
    assert np.array_equal(user.sent[-1], user.sent[-2])
    user.wait(lambda: np.allclose(user.q, user.sent[-1]))


@pytest.mark.parametrize("ending", [None, signal.SIGTERM])
def test_an_arm_moved_while_the_command_was_suspended_stays_there(drive, ending):
    process, user = drive
    user.set_off()
    process.send_signal(signal.SIGSTOP)
    user.runtime.spin_until(lambda: False, 1.0)
    user.set(shift=[0, -1, 0, 0, 0, 0])
    user.runtime.spin_until(lambda: False, 1.0)
    user.commands = []
    if ending:
        process.send_signal(ending)
    process.send_signal(signal.SIGCONT)
    user.wait(lambda: process.poll() is not None if ending else user.status == "fault")
    user.wait_states(30)
    assert not user.commands


@pytest.mark.parametrize("start", [3.3, 6.28])
def test_a_driver_that_restarts_at_zero_gets_no_whole_turn(arm, policy, start):
    mock = {"names": arm.joint_names, "start": [start, 0.3, 0.3, 0.3]}
    with driving(policy, mock, robot="paper_arm.urdf") as user:
        user.wait_status("disabled")
        user.set(silent=arm.joint_names)
        user.wait_reason("stale state")
        user.set(silent=[], shift=[-start, 0, 0, 0])
        user.wait(lambda: abs(user.q[0]) < 0.1)
        user.wait_states(100)
        user.enable()
        user.go(arm.tip([0.3, 0.3, 0.3, 0.3]))
        assert np.abs(user.sent[0] - [0, 0.3, 0.3, 0.3]).max() <= STEP


def test_a_driver_that_wraps_keeps_its_turns_across_a_silence(arm, policy):
    mock = {"names": arm.joint_names, "start": [3.1, 0.3, 0.3, 0.3], "wrap": True}
    with driving(policy, mock, robot="paper_arm.urdf") as user:
        user.enable()
        user.go(arm.tip([3.5, 0.3, 0.3, 0.3]))
        user.set(silent=arm.joint_names)
        user.wait_status("fault")
        user.set(silent=[])
        user.wait_states(100)
        user.set_off(arm.tip([4.2, 0.3, 0.3, 0.3]))
        assert np.abs(np.diff(user.sent, axis=0)).max() <= STEP


def test_a_command_that_was_held_up_is_not_sent(six_policy, monkeypatch):
    def held_up(*given):
        time.sleep(1.1)
        user.commands, late[:] = [], command(*given)
        return list(late)

    command, late = Guard.command, []
    with driving(six_policy) as user:
        user.set_off()
        monkeypatch.setattr(Guard, "command", held_up)
        user.assert_holds()
        assert late
        assert late not in user.sent.tolist()


def test_enabling_again_at_once_starts_from_the_readings(six_policy):
    mock = {"names": [*ARM.joint_names, "gripper"], "start": [*START, 0.0]}
    with driving(six_policy, mock, output="array", command_order=mock["names"]) as user:
        user.enable()
        user.go(NEAR)
        user.call("enable", False)
        user.wait_status("disabled")
        user.set(shift=[0, 0.18, 0, 0, 0, 0, 0.8])
        user.wait(lambda: user.q[-1] > 0.7)
        moved_to, user.commands = user.q, []
        user.call("enable", True)
        user.send_goal(NEAR)
        user.wait_commands(3)
        assert np.abs(user.sent[0] - moved_to).max() <= STEP


def test_a_geometry_that_was_learned_for_another_setup_is_refused(tmp_path):
    team, q = Team(ARM), ARM.home
    for _ in range(150):
        q = team.step(q, None, ARM.tip(q) + 0.2, explore=True)
    team.save(policy := tmp_path / "p.npz")
    result = run("drive", "--robot", ROBOT, "--policy", policy, "--command-topic", "command")
    assert_refused(result, "learned geometry puts the tip 0.35 m")


def test_at_a_high_rate_commands_pause_with_the_readings(six_policy):
    with driving(six_policy, rate=100, timeout=5) as user:
        user.set_off(NEAR)
        heard = []
        user.create_subscription(
            JointState, "driver/state", lambda _: heard.append(len(user.commands)), 1000
        )
        user.wait(lambda: heard)
        user.set(silent=ARM.joint_names)
        user.runtime.spin_until(lambda: False, 0.8)
        assert len(user.commands) - heard[-1] <= 10
