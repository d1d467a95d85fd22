import numpy as np
import pytest
from support.robots import spatial_arm
from support.servo import Servos

from marl_arm import Team
from marl_arm.experiments.protocol import Trials
from marl_arm.learning.road_map import RoadMap


@pytest.mark.parametrize(
    "flaws",
    [{}, {"delay": 3, "follow": 0.4, "noise": 5e-4}, {"delay": 2, "follow": 0.5, "sag": 0.03}],
    ids=["ideal", "late and noisy", "sagging"],
)
def test_it_learns_reaches_and_comes_to_rest_on_flawed_servos(arm, flaws):
    team, trials = Team(arm), Trials.draw(arm, 400)
    Servos(arm, arm.home, **flaws).run(team, None, 300, explore=True)
    servos = Servos(arm, trials.starts, **flaws)
    targets = servos.run(team, trials.goals, 400)
    still = np.ptp(targets[-20:], axis=0).max(axis=1) == 0
    reached = np.equal(team.status, "reached")
    assert np.mean(still & reached & (servos.error(trials.goals) <= 0.01)) >= 0.98


@pytest.mark.parametrize(
    ("goal", "nearest"),
    [
        ([-0.15, 0.2, 0], [-0.072, 0.096, 0]),
        ([0.03, 0.05, 0.04], [0.03, 0.05, 0]),
        ([0, -5, 0], [0, -0.12, 0]),
    ],
)
def test_an_unreachable_goal_ends_blocked_at_the_nearest_point(team, goal, nearest):
    servos = Servos(team.arm, [0.3, 1, 1, -0.5])
    targets = servos.run(team, goal, 300)
    assert team.status == "blocked"
    assert np.ptp(targets[-50:], axis=0).max() == 0
    assert servos.error(nearest) < 0.01


def test_a_goal_behind_a_limit_ends_as_near_as_any_posture():
    arm, goal = spatial_arm(), np.array([-1.5, 0.3, -0.8])
    team, servos = Team(arm).learn(3000), Servos(arm, arm.home)
    servos.run(team, goal, 600)
    cloud = arm.tip(arm.random_postures(np.random.default_rng(0), 100_000))
    assert team.status == "blocked"
    assert servos.error(goal) <= np.linalg.norm(cloud - goal, axis=1).min() / arm.reach + 0.01


def test_a_held_arm_comes_back_after_a_push(team):
    servos, goal = Servos(team.arm, team.arm.home), [0.03, 0.06, 0]
    servos.run(team, goal, 60)
    servos.q = servos.q + 0.15
    servos.run(team, goal, 60)
    assert (team.status, servos.error(goal) < 0.001) == ("reached", True)


@pytest.mark.parametrize(
    ("goal", "jitter", "status"),
    [([0.2, 0.1, 0], 0.005, "blocked"), ([0.03, 0.06, 0], 0.001, "reached")],
)
def test_a_goal_that_jitters_keeps_its_status(team, goal, jitter, status):
    servos, rng, statuses = Servos(team.arm, team.arm.home), np.random.default_rng(0), []
    for _ in range(600):
        servos.run(team, goal + rng.normal(0, jitter * team.arm.reach, 3) * [1, 1, 0], 1)
        statuses.append(team.status)
    assert set(statuses[300:]) == {status}


def test_preparing_for_a_goal_changes_no_move(arm, monkeypatch):
    searches, near = [], RoadMap.near
    monkeypatch.setattr(RoadMap, "near", lambda *given: searches.append(1) or near(*given))
    team, goals = Team(arm).learn(300), Trials.draw(arm, 20).goals.tolist()

    def path(prepared):
        crew, postures, in_ticks = team.crew(), [arm.home.tolist()], 0
        for goal in (goal for goal in goals for _ in range(15)):
            if prepared:
                crew.observer.anticipate(goal)
            searches.clear()
            postures.append(crew.tick(postures[-1], goal, None, False))
            in_ticks += len(searches)
        return postures, in_ticks

    (plain, many), (quick, few) = path(False), path(True)
    assert quick == plain
    assert few < many / 4
