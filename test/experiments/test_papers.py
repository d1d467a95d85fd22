import json
from functools import partial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from support.command import assert_refused, run

from marl_arm.experiments.papers import arm_study, ball_grid, grid_study, reproduce
from marl_arm.experiments.papers.ball_grid import Chases
from marl_arm.experiments.papers.concurrent import GridTeams, Setting, demonstrations
from marl_arm.experiments.papers.nested import paper_goal
from marl_arm.experiments.parallel import Job, run_jobs
from marl_arm.experiments.pseudoinverse import pseudoinverse_solution
from marl_arm.experiments.statistics import mean_interval
from marl_arm.learning.concurrent import ConcurrentQ, Transitions
from marl_arm.learning.paper.epochs import START
from marl_arm.learning.teacher import teach
from marl_arm.learning.value_table import ValueTable


def ignore(_):
    pass


def chase(agent, ball, direction):
    return Chases(*(np.array([value]) for value in (agent, ball, direction, 0)))


@pytest.mark.parametrize(
    ("held", "degrees"), [(1, [0, 24.1, 53.7, 59.8]), (0, [-5.2, 34, 49.6, 56.1])]
)
def test_the_pseudoinverse_column(arm, held, degrees):
    solution = pseudoinverse_solution(arm, START, paper_goal(arm), held)
    assert np.degrees(solution) == pytest.approx(degrees, abs=0.1)


def test_the_papers_learner_gets_within_3_mm_by_epoch_200():
    arrays = arm_study.learn(range(500, 516), False, ignore)
    assert np.all(np.median(arrays["tails"][:, :, 0], axis=0) > 1)
    assert np.all(np.median(arrays["tails"][:, :, -1], axis=0) <= 0.3)


def test_a_seeds_numbers_do_not_depend_on_its_batch():
    alone, together = (arm_study.learn(seeds, True, ignore, epochs=2) for seeds in ([3], [1, 3]))
    assert np.array_equal(alone["independent_tails"][0], together["independent_tails"][1])


def test_backwards_replay_carries_the_reward_to_the_start():
    learner = ConcurrentQ(ValueTable(4, 2), rate=0.5, discount=0.5)
    steps = [(0, 1, -1.0, 1, False), (1, 0, -1.0, 2, False), (2, 1, 10.0, 3, True)]
    teach([[Transitions(*(np.array([x]) for x in step)) for step in steps]], learner.learn)
    # ½ · 10, then ½ (−1 + ½ · 5), then ½ (−1 + ½ · 0.75).
    assert learner.table.q[:3].tolist() == [[0, -0.3125], [0.75, 0], [0, 5]]


def test_choices_are_greedy_but_for_epsilon():
    learner = ConcurrentQ(ValueTable(1, 4), 0.5, 0.5)
    learner.table.q[0] = [1, 0, 1, 0]
    choices = learner.choose(np.zeros(40_000, int), 0.2, np.random.default_rng(0))
    assert np.bincount(choices) / 40_000 == pytest.approx([0.45, 0.05, 0.45, 0.05], abs=0.01)


def test_a_catch_is_both_moving_into_one_cell():
    _, caught = chase((5, 5), (7, 6), 3).step(np.zeros(1, int), np.array([1]))
    _, swapped = chase((6, 6), (7, 6), 3).step(np.zeros(1, int), np.array([2]))
    assert (caught.rewards[0], swapped.rewards[0]) == (10, -1)


cells = st.tuples(st.integers(0, 24), st.integers(0, 24))


@given(cells, cells, st.integers(0, 3))
def test_the_soonest_catch_agrees_with_a_search(agent, ball, direction):
    reachable, soonest, (x, y) = {agent}, 0, ball
    dx, dy = ball_grid.DIRECTIONS[direction]
    for step in range(1, 25):
        x, y = x + dx, y + dy
        moved = [np.clip(np.add(cell, ball_grid.MOVES), 0, 24) for cell in reachable]
        reachable = set(map(tuple, np.vstack(moved).tolist()))
        if (x, y) in reachable:
            soonest = step
            break
    assert chase(agent, ball, direction).soonest()[0] == soonest


def test_the_teacher_catches_40_hard_balls():
    shown = demonstrations(np.random.default_rng(0))
    assert len(shown) == 40
    assert all(steps[-1].final and len(steps) >= 12 for steps in shown)


def test_more_agents_learn_sooner_and_a_teacher_helps():
    success = grid_study.learn(7, 0, 8, ignore, stretch=100)
    names = list(grid_study.SETTINGS)
    for better, worse in (
        ("3 agents", "1 agent"),
        ("9 agents", "3 agents"),
        ("1 agent, taught", "1 agent"),
    ):
        lead = success[:, names.index(better), -1] - success[:, names.index(worse), -1]
        assert mean_interval(lead)["low"] > 0


def test_a_teacher_can_speak_during_learning():
    teams = GridTeams([Setting(1), Setting(1, taught_at=20)], np.random.default_rng(0))
    teams.train(19)
    assert teams.test().max() < 0.04
    teams.train(1)
    untaught, taught = teams.test()
    assert taught > untaught + 0.03


def test_jobs_give_the_same_numbers_on_any_number_of_cores():
    short = partial(grid_study.learn, stretch=5)
    jobs = [Job(short, (0, number, 1), weight) for number, weight in enumerate((1, 2))]
    expected = [job.work(*job.arguments, ignore) for job in jobs]
    np.testing.assert_array_equal(run_jobs(jobs, 2, ignore), expected)


def test_the_report_holds_every_figure(tmp_path, monkeypatch):
    def briefly(jobs, workers, progress):
        return [job.work(*job.arguments, ignore, 10) for job in jobs]

    monkeypatch.setattr(reproduce, "run_jobs", briefly)
    report = reproduce.reproduce("all", tmp_path / "new" / "folder", repeats=2)
    numbers = json.loads(report.with_name("numbers.json").read_text())
    assert numbers["table-ii"]["largest_pseudoinverse_difference_degrees"] < 0.1
    assert numbers["concurrent"]["ceiling_percent"] == pytest.approx(43, abs=0.1)
    assert max(numbers["new-goals"]["default_error_cm"]["value"]) < 0.012
    pictures = sorted(report.parent.glob("*.png"))
    assert len(pictures) == 6
    for picture in pictures:
        assert f"({picture.name})" in report.read_text()
        with Image.open(picture) as image:
            assert image.width > 600


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("tabel-ii --out new", "did you mean table-ii"),
        ("--out new --repeats 0", "repeats must"),
        ("--out report.md/inside", "cannot write to folder"),
        ("--out /proc", "cannot write"),
        ("--out .", "will not replace"),
    ],
)
def test_reproduce_refuses_before_any_work(tmp_path, arguments, cause):
    (tmp_path / "report.md").write_text("mine")
    assert_refused(run("reproduce", *arguments.split(), cwd=tmp_path), cause)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]
