import subprocess
import sys

import pytest
from PIL import Image
from support.command import assert_refused, run, run_json
from support.robots import chain, joint


def test_train_then_evaluate(tmp_path):
    trained = run_json("train", "--ticks", 100, cwd=tmp_path)
    assert [point["experience"] for point in trained["curve"]] == [0, 1, 3, 10, 30, 100]
    assert trained["curve"][0]["median_ticks_to_1pct"] is None
    with Image.open(tmp_path / trained["plot"]) as picture:
        assert picture.format == "PNG"
    score = run_json("evaluate", "--policy", trained["policy"], "--plot", "e.svg", cwd=tmp_path)
    assert (score["trials"], score["experience"]) == (1000, 100)
    assert score["success_1pct"] >= 0.95
    assert (tmp_path / "e.svg").exists()


def test_training_again_keeps_the_earlier_files(tmp_path):
    first = run_json("train", "--ticks", 20, "--no-plot", cwd=tmp_path)
    again = run_json("train", "--ticks", 5, "--no-plot", "--policy", first["policy"], cwd=tmp_path)
    assert (first["policy"], again["policy"]) == ("paper_arm.npz", "paper_arm-2.npz")
    assert again["experience"] == 25


def test_training_needs_neither_ros_nor_pinocchio(tmp_path):
    script = "import sys; sys.modules.update(rclpy=None, pinocchio=None); import marl_arm.__main__"
    command, options = [sys.executable, "-c", script], {"cwd": tmp_path, "capture_output": True}
    assert subprocess.run([*command, "train", "--ticks", "5"], **options).returncode == 0
    assert_refused(subprocess.run([*command, "sim"], text=True, **options), "'.[ros]'")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("train --robot absent.urdf", "No such file"),
        ("train --tip tipp", "did you mean tip"),
        ("train --ticks many", "'many' is not a valid integer"),
        ("train --ticks -3", "--ticks must"),
        ("train --out absent/p.npz", "no folder"),
        ("train --out arm.urdf", "not a policy file"),
        ("train --plot arm.urdf", "must end in"),
        ("train --out a.png --plot a.png", "something else"),
        ("evaluate --policy arm.urdf", "damaged or not a policy"),
        ("evaluate --policy {policy} --robot arm.urdf", "another arm"),
        ("evaluate --policy {policy} --trials 0", "trials must"),
        ("train --robot arm.urdf --out {policy}", "belongs to another arm"),
        ("train --robot=", "it is empty"),
        ("train --xacro-args links", "name:=value"),
        ("drive --robot arm.urdf", "command_topic"),
        ("drive --preset ur5", "did you mean ur"),
        ("drive --robot arm.urdf --preset so101", "command_order lacks j1"),
        ("drive --robot arm.urdf --command-topic c --output array", "command_order must"),
        ("drive --robot arm.urdf --command-topic c --joint-map j1", "must read"),
        ("drive --robot arm.urdf --command-topic c --rate 5", "timeout must"),
        ("sim --rate 0", "rate must"),
        ("sim --goal nan 0 0", "goal must be finite"),
        ("sim --policy absent.npz", "No such file"),
        ("sim --params-file absent.yaml", "No such file"),
        ("sim --namespace 1x", "namespace '1x'"),
        ("sim --animation absent/a.gif", "no folder"),
    ],
)
def test_bad_input_gets_one_line_and_harms_nothing(tmp_path, policy, arguments, cause):
    (tmp_path / "arm.urdf").write_text(text := chain(joint()))
    assert_refused(run(*arguments.format(policy=policy).split(), cwd=tmp_path), cause)
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("arm.urdf", text)]
