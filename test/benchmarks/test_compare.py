"""The peers work, and the benchmark's bookkeeping is fair to them."""

from dataclasses import replace
from functools import partial

import numpy as np
import pytest

for module in "stable_baselines3", "pink", "daqp":
    pytest.importorskip(module)

from benchmarks.compare import ablations, page, race, tuned
from benchmarks.compare.arms import MAKERS, PAPER, arm_named
from benchmarks.compare.broyden import Broyden
from benchmarks.compare.pink_peer import PinkPeer
from marl_arm import Team
from marl_arm.envs.task import ReachTask, Senses, Shaping
from marl_arm.experiments.protocol import Score, Trials, evaluate, run_trials


@pytest.mark.parametrize("name", [PAPER, *MAKERS])
def test_the_task_sees_the_arms_own_kinematics(name):
    arm = arm_named(name)
    trials = Trials.draw(arm, 5)
    view = Senses(arm, Shaping(gate=None)).look(trials.starts, trials.goals)

    def distances(q):
        return np.linalg.norm(trials.goals - arm.tip(q), axis=-1) / arm.reach

    nudged = trials.starts + 1e-7 * np.eye(len(arm.joints))[:, None]
    slopes = (view.distances - distances(nudged)).T / 1e-7
    assert view.distances == pytest.approx(distances(trials.starts))
    assert view.features[:, : len(arm.joints)] == pytest.approx(2 * slopes, abs=1e-4)


def test_moving_toward_the_goal_is_rewarded_until_time_is_up(arm):
    task = ReachTask(arm, Shaping(effort=0, episode_ticks=2), 8, np.random.default_rng(0))
    features, rewards, over = task.step(0.1 * task.reset()[:, :4])
    assert (rewards > 0).all()
    assert not over
    assert task.step(features[:, :4])[2]


def test_the_classical_peers_reach(arm):
    run = partial(run_trials, arm, Trials.draw(arm, 20))
    assert run(PinkPeer(arm, tuned.PINK[PAPER]).start).success(0.001) >= 0.95
    assert run(partial(Broyden, arm, tuned.BROYDEN[PAPER], 0)).success(0.001) >= 0.95


def test_stopping_pink_early_changes_no_figure():
    arm = arm_named("SO-101")
    early, full = (
        run_trials(arm, Trials.draw(arm, 10), PinkPeer(arm, tuned.PINK["SO-101"], stop).start)
        for stop in (True, False)
    )
    assert early.summary() == pytest.approx(full.summary(), abs=1e-3)


@ablations.registered()
def test_exploring_changes_the_rule_only_through_the_road_map(arm):
    def travel(label, ticks):
        score = evaluate(Team(arm, 0, ablations.TEAMS[label]).learn(ticks), 20)
        assert score.success(0.01) >= 0.9
        return score.travel.tolist()

    assert travel(ablations.RULE_NO_MAP, 300) == travel(ablations.RULE, 0)
    assert travel(ablations.RULE, 300) != travel(ablations.RULE, 0)


def test_the_referee_charges_nothing_for_scoring(monkeypatch):
    clock = [0.0]
    monkeypatch.setattr(race.time, "process_time", lambda: clock[0])

    def score(error, count):
        clock[0] += 100
        return Score(np.full(count, error), np.zeros(count), np.zeros(count))

    referee = race.Referee(trials=20, first=1)
    for experience, error in enumerate([1.0, 1.0, 0.0, 0.0], start=1):
        clock[0] += 1
        referee.watch(experience, partial(score, error))
    assert (referee.run.ticks, referee.run.seconds) == (3, 3)


def test_ppo_learns(arm):
    run = race.race_peer(arm, replace(tuned.DEEP[PAPER]["PPO"], ticks=8192), 0, 20)
    assert run.final[0] == 8192
    assert run.final[1].success(0.05) >= 0.7


def test_filling_the_page_keeps_its_prose():
    assert page.filled("a\n<!-- x -->old<!-- end -->b", {"x": "new"}).split() == (
        ["a", "<!--", "x", "-->", "new", "<!--", "end", "-->b"]
    )
    page.filled(page.PAGE.read_text(), {block.__name__: "" for block in page.BLOCKS})
    with pytest.raises(ValueError, match="no part marked 'y'"):
        page.filled("prose", {"y": ""})
