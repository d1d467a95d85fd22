"""A real arm's driver or `marl-arm drive` is stopped, suspended or restarted."""

import signal
import subprocess

import numpy as np
import pytest
from support.command import COMMAND
from support.driving import ARM, ROBOT, STEP, driving, mock_driver
from support.graph import new_namespace

from marl_arm import Team


@pytest.fixture
def drive(tmp_path):
    """Yield the command's process and its operator. The timeout suits a busy test machine."""
    Team(ARM).learn(300).save(policy := tmp_path / "six.npz")
    (parameters := tmp_path / "p.yaml").write_text("/**:\n  ros__parameters:\n    timeout: 1")
    command = [*COMMAND, "drive", "--namespace", namespace := new_namespace(), "--policy", policy]
    command += ["--robot", ROBOT, "--params-file", parameters]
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
