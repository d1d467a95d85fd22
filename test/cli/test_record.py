import subprocess

import pytest
from support.command import COMMAND, assert_refused, run, run_json
from support.driving import ROBOT, mock_driver
from support.graph import graph, new_namespace


def test_a_killed_recording_keeps_what_it_had_and_teaches(tmp_path):
    with graph(rate=100, explore=1000, dynamics="ideal") as user:
        command = [*COMMAND, "record", "--state-topic", f"{user.get_namespace()}/joint_states"]
        file = tmp_path / "paper_arm-demo.csv"
        with subprocess.Popen(command, cwd=tmp_path) as process:
            try:
                user.wait(lambda: file.exists() and file.read_text().count("\n") > 200)
            finally:
                process.kill()
    assert_refused(run("record", "--out", file), "will not replace")
    result = run_json("train", "--demos", file, "--ticks", 0, cwd=tmp_path)
    assert result["experience"] == result["demonstrated_ticks"] > 100
    assert result["curve"][-1]["success_1pct"] == pytest.approx(1, abs=0.05)


def test_a_recording_says_when_the_state_stops(tmp_path):
    with mock_driver(namespace := new_namespace()) as user:
        command = [
            *COMMAND,
            "record",
            "--robot",
            ROBOT,
            "--state-topic",
            f"{namespace}/driver/state",
        ]
        with (log := tmp_path / "log").open("w") as errors:
            process = subprocess.Popen(command, cwd=tmp_path, stderr=errors)
        try:
            user.wait(lambda: "Recording" in log.read_text())
            user.set(silent=["roll"])
            user.wait(lambda: "not recording: stale state" in log.read_text())
        finally:
            process.terminate()
        assert (process.wait(30), "for roll" in log.read_text()) == (0, True)
