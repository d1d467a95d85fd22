import signal
import subprocess
from contextlib import contextmanager

import pytest
from PIL import Image
from support.command import COMMAND, assert_refused, run, run_json
from support.graph import new_namespace, user_of
from support.robots import maker_file

from marl_arm import Team


def tour(*arguments):
    return run_json("sim", "--lockstep", "--namespace", new_namespace(), *arguments)


@contextmanager
def simulation(*arguments):
    namespace = new_namespace()
    command = [*COMMAND, "sim", "--namespace", namespace, *map(str, arguments)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, **pipes) as process, user_of(namespace) as user:
        try:
            yield process, user
        finally:
            process.kill()


@pytest.mark.parametrize(("name", "seconds"), [(None, 15), ("planar_iiwa", 180), ("so101", 180)])
def test_100_goals_are_reached_and_held_on_the_pd_arm(name, seconds):
    robot = ["--robot", maker_file(name)[0], "--tip", maker_file(name)[1]] if name else []
    result = tour("--tour", 100, "--explore", seconds, *robot)
    assert (result["goals"], result["explored_seconds"]) == (100, seconds)
    assert result["held"] >= 95
    assert result["max_chatter"] < 1e-4 * result["arm"]["reach"]


def test_lock_step_repeats_exactly():
    first, second, other = (tour("--tour", 5, "--seed", seed) for seed in (1, 1, 2))
    assert first == second != other


def test_a_trained_policy_runs_and_is_animated(policy, tmp_path):
    result = tour("--tour", 2, "--policy", policy, "--animation", tmp_path / "a.gif")
    assert (result["held"], result["explored_seconds"]) == (2, 0)
    with Image.open(tmp_path / "a.gif") as animation:
        assert animation.n_frames > 20


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_it_follows_goals_until_it_is_stopped(arm, tmp_path, stop):
    with simulation("--rate", 100, "--explore", 1, "--save", tmp_path / "p.npz") as (process, user):
        user.wait_status("reached")
        user.go([0.03, 0.06, 0])
        process.send_signal(stop)
        process.send_signal(stop)
        output, errors = process.communicate(timeout=60)
    assert (process.returncode, errors) == (0, "")
    assert "reached   ( 0.030,  0.060,  0.000)" in output
    assert Team.load(tmp_path / "p.npz", arm).experience == 100


def test_a_second_simulation_in_one_namespace_is_refused():
    with simulation() as (_, user):
        user.wait_status("exploring")
        assert_refused(
            run("sim", "--tour", 1, "--namespace", user.get_namespace()), "another graph"
        )


def test_a_run_that_learned_nothing_fails_and_keeps_the_old_policy(policy):
    before, options = policy.read_bytes(), ["--lockstep", "--namespace", new_namespace()]
    result = run("sim", "--tour", 1, "--explore", 0, "--save", policy, *options)
    assert result.returncode == 1
    assert "nothing has been learned" in result.stderr
    assert policy.read_bytes() == before


def test_a_tour_goes_on_after_a_refused_goal(policy):
    with simulation("--tour", 2, "--policy", policy) as (process, user):
        user.wait_status("reaching")
        user.send_goal([float("nan"), 0, 0])
        output, errors = process.communicate(timeout=60)
    assert "goal refused" in errors
    assert "2 of 2 goals" in output
