import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.robots import maker_arm

from marl_arm import Demonstration, Team
from marl_arm.errors import InputError
from marl_arm.experiments.protocol import evaluate, lesson_error
from marl_arm.experiments.pseudoinverse import pseudoinverse_teacher
from marl_arm.learning.ledger import Entry, Ledger
from marl_arm.learning.paper.epochs import Epochs
from marl_arm.learning.road_map import RoadMap


@pytest.mark.parametrize("stated_goals", [True, False])
def test_40_demonstrations_and_no_exploring_are_enough(arm, stated_goals):
    shown = pseudoinverse_teacher(arm, 40, seed=3)
    team = Team(arm).teach(shown if stated_goals else [Demonstration(one.q) for one in shown])
    assert evaluate(team).success(0.01) >= 0.95
    team._memory.road_maps[0] = RoadMap(arm)
    assert evaluate(team).success(0.01) >= 0.95


def test_demonstrations_replace_the_so101s_exploring():
    arm = maker_arm("so101")
    assert evaluate(Team(arm).teach(pseudoinverse_teacher(arm, 40))).success(0.01) >= 0.95


def test_poor_demonstrations_do_no_lasting_harm(arm):
    rng, good = np.random.default_rng(0), pseudoinverse_teacher(arm, 40)
    backwards = [Demonstration(one.q[::-1], goal=one.goal) for one in good]
    aimless = [Demonstration(rng.normal(0, 0.05, (60, 4)).cumsum(axis=0)) for _ in range(40)]
    team = Team(arm).learn(50).teach(backwards + aimless).learn(100)
    assert evaluate(team).success(0.001) >= 0.99


def test_the_sampling_rate_does_not_matter(arm):
    coarse, fine = (Demonstration(np.linspace(0, [2, 1, -1, 0.5], count)) for count in (21, 2001))
    teams = [Team(arm).teach([one]) for one in (coarse, fine)]
    assert [team.experience for team in teams] == [20, 20]
    np.testing.assert_allclose(*(team.policy().ledger.total()["gram"] for team in teams), atol=1e-9)
    with pytest.raises(InputError, match="no motion"):
        Team(arm).teach([Demonstration(np.zeros((9, 4)))])


def test_a_teacher_gives_the_papers_learner_a_head_start(arm):
    goal, errors = Epochs.default_goal(arm), []
    for learner in ("paper", "paper-independent"):
        team = Team(arm, learner=learner).teach(pseudoinverse_teacher(arm, 200, lesson=goal))
        errors.append(lesson_error(team.learn(1)))
    assert lesson_error(Team(arm, learner="paper").learn(1)) == pytest.approx(0.04)
    assert max(errors) < 0.035


@given(st.lists(st.tuples(st.sampled_from("abc"), st.integers(1, 5))), st.randoms())
def test_ledgers_agree_in_any_order_and_count_nothing_twice(news, random):
    messages = [{origin: Entry(version, {"x": np.array(version)})} for origin, version in news]
    ledgers = [Ledger(), Ledger()]
    for ledger in ledgers:
        for message in random.sample(2 * messages, 2 * len(messages)):
            ledger.merge(message)
    latest = {origin: max(v for o, v in news if o == origin) for origin, _ in news}
    assert ledgers[0].versions() == ledgers[1].versions() == latest
    assert ledgers[0].total().get("x", 0) == sum(latest.values())


def test_two_checkpoints_of_one_run_count_once(arm):
    team = Team(arm).learn(30)
    ledger = team.policy().ledger
    ledger.merge(team.learn(30).policy().ledger)
    assert ledger.total()["experience"] == 60


def test_sensor_noise_and_glitches_teach_nothing(arm, team):
    rng = np.random.default_rng(0)
    with pytest.raises(InputError, match="no motion"):
        team.teach([Demonstration(rng.normal(0, 0.002, (7500, 4)))])
    tips = arm.tip(q := np.linspace(0, [2, 1, -1, 0.5], 21))
    tips[[5, 12]] = 1.0
    assert evaluate(team.teach([Demonstration(q, tips)]), 200).success(0.01) >= 0.99
