import os
from pathlib import Path

from support.command import assert_refused, run, run_json
from support.graph import new_namespace

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
NAME = "gain_learner:GainLearner"


def test_the_example_learner_runs_in_the_nodes_and_in_a_policy(tmp_path):
    path = os.pathsep.join(filter(None, [str(EXAMPLES), os.environ.get("PYTHONPATH")]))
    options = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": path}}
    tour = ["sim", "--lockstep", "--namespace", new_namespace(), "--tour", 10, "--save", "p.npz"]
    assert run_json(*tour, "--learner", NAME, **options)["held"] >= 9
    assert (
        run_json("evaluate", "--policy", "p.npz", "--learner", NAME, **options)["success_1pct"]
        > 0.95
    )
    # A file alone must never make the package import code.
    assert_refused(run("evaluate", "--policy", "p.npz", **options), f"name the learner '{NAME}'")
    assert_refused(run("train", "--learner", "absent:Learner", **options), "No module named")


def test_a_tour_that_faults_for_good_ends_with_an_error(tmp_path):
    (tmp_path / "broken.py").write_text(
        "from marl_arm.learning.default_learner import DefaultLearner\n"
        "class Broken(DefaultLearner):\n"
        "    def choose(self, *_): return float('nan')\n"
    )
    tour = ["sim", "--lockstep", "--namespace", new_namespace(), "--tour", 1]
    result = run(*tour, "--learner", "broken:Broken", cwd=tmp_path)
    assert result.returncode == 1
    assert "not finite" in result.stderr
    assert "given up" in result.stderr
