import subprocess

import pytest
from support.command import COMMAND, assert_refused, run, run_json
from support.graph import graph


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
