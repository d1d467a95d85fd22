import numpy as np
import pytest
from support.command import assert_refused, run, run_json
from support.driving import ARM, NEAR, ROBOT, START, String, driving
from support.graph import graph, new_namespace

from marl_arm import Arm, Team
from marl_arm.ros.parameters import Parameters
from marl_arm.ros.setup import Setup


@pytest.mark.parametrize(
    "options", [["--model", "none", "--mismatch", "moved_camera"], ["--mismatch", "all"]]
)
def test_the_simulated_arm_learns_its_body_and_exports_it(options, tmp_path):
    common = ["--robot", ROBOT, "--lockstep", "--namespace", new_namespace(), "--save", "p.npz"]
    assert run_json("sim", "--tour", 20, *common, *options, cwd=tmp_path)["held"] >= 18
    assert (
        "mm from the measured tip"
        in run("export", "--policy", "p.npz", "--out", "a.urdf", cwd=tmp_path).stdout
    )
    body = Setup.load(Parameters.read({"robot": ROBOT, "mismatch": options[-1]})).real_body()
    learned = Arm.from_urdf(tmp_path / "a.urdf")
    assert learned.tip(START) == pytest.approx(body.tip(START), abs=0.003 * ARM.reach)
    (tmp_path / "a.urdf").write_text("edited by the user")
    assert_refused(
        run("export", "--policy", "p.npz", "--out", "a.urdf", cwd=tmp_path), "will not replace"
    )


def test_a_change_in_mid_run_is_reported_and_the_learned_body_is_drawn():
    with graph(mismatch="tool", lockstep=True) as user:
        change = user.create_publisher(String, "mismatch", 1)
        user.wait_status("reached")
        user.wait(lambda: "learned_links" in [marker.ns for marker in user.markers[-1].markers])
        user.diagnostics.clear()
        change.publish(String(data="camera"))
        user.wait(
            lambda: any("disagrees" in report.status[0].message for report in user.diagnostics)
        )


def test_on_a_driver_an_unknown_arm_explores_inside_its_stated_ranges():
    ranges = [
        f"{name} {q - 0.25} {q + 0.25}" for name, q in zip(ARM.joint_names, START, strict=True)
    ]
    options = {
        "robot": "",
        "model": "none",
        "joint_ranges": ranges,
        "rate": 50,
        "max_speed": 2,
        "max_acceleration": 30,
    }
    with driving("", {"robot": ROBOT, "tip_noise": 2e-4}, **options) as user:
        user.enable()
        user.call("explore", True)
        user.wait(lambda: user.markers and len(user.markers[-1].markers) > 4)
        for _ in range(10):  # a first fit may be doubted, and users are told to explore on
            user.diagnostics.clear()
            user.wait_commands(200)
            if not any("disagrees" in report.status[0].message for report in user.diagnostics):
                break
        user.call("explore", False)
        user.go(goal := (NEAR + 3 * ARM.tip(START)) / 4)
        assert ARM.tip(user.q) == pytest.approx(goal, abs=0.01 * ARM.reach)
        assert np.abs(user.sent - START).max() <= 0.25


def test_without_stated_ranges_it_refuses_to_start(tmp_path):
    assert_refused(run("drive", "--model", "none", "--command-topic", "c"), "joint_ranges must")
    assert_refused(
        run("drive", "--model", "none", "--command-topic", "c", "--joint-ranges", "a 1"),
        "must read",
    )
    Team(ARM).save(tmp_path / "p.npz")
    assert_refused(
        run("export", "--policy", "p.npz", "--out", "a.urdf", cwd=tmp_path), "no learned geometry"
    )
