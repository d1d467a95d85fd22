import numpy as np
import pinocchio
import pytest
from hypothesis import given
from support.robots import HAND, any_chain, arm_of

from marl_arm import Arm, Team
from marl_arm.errors import InputError, RobotError
from marl_arm.experiments.self_model import evaluate_on, explore, real_trials
from marl_arm.learning.trail import Trail
from marl_arm.robot.mismatch import CHANGES, Camera, RealBody
from marl_arm.robot.screws import Screws
from marl_arm.robot.urdf import Urdf

SIX = Arm.from_urdf("six_joint_arm.xacro")


def blind(arm):
    return Arm.from_limits(arm.joint_names, *arm.working_range())


def success(team, arm, body, camera):
    return evaluate_on(team, arm, body, camera, real_trials(arm, body, 200, 0)).success(0.01)


@given(any_chain)
def test_screws_keep_the_kinematics_and_know_their_derivative(text):
    arm = arm_of(text)
    screws, q = Screws.of(arm), arm.random_postures(np.random.default_rng(0), 3)
    again = Arm(Urdf(screws.tightened(0).urdf("again", "base", arm.joints)))
    np.testing.assert_allclose([screws.predict(q), again.tip(q)], [arm.tip(q)] * 2, atol=1e-9)
    nudges = 1e-6 * np.eye(len(screws.vector()))
    ahead, behind = (
        [screws.with_vector(screws.vector() + n).predict(q) for n in way]
        for way in (nudges, -nudges)
    )
    np.testing.assert_allclose(
        screws.derivative(q), np.moveaxis(np.subtract(ahead, behind), 0, 2) / 2e-6, atol=1e-6
    )


@pytest.mark.parametrize("flaws", [(0, 0), (0.05, 0.1)], ids=["clean", "outliers and dropouts"])
@pytest.mark.parametrize("real", [Arm.paper(), SIX], ids=lambda arm: arm.name)
def test_an_arm_learns_its_body_from_limits_alone(real, flaws, tmp_path):
    rng, team = np.random.default_rng(5), Team(blind(real))
    body, camera = RealBody.of(real, ["moved_camera"], rng), Camera(real.reach, rng, 5e-4, *flaws)
    explore(team, body, camera, real.home, 1000)
    team.save(tmp_path / "p.npz")
    team = Team.load(tmp_path / "p.npz", blind(real))
    assert success(team, real, body, camera) >= 0.95

    team.export_urdf(path := tmp_path / "learned.urdf")
    assert "m from the measured one" in path.read_text()
    model = pinocchio.buildModelFromUrdf(str(path))
    data = model.createData()
    for q in real.random_postures(rng, 50):
        pinocchio.framesForwardKinematics(model, data, q)
        tip = data.oMf[model.getFrameId("tip")].translation
        assert np.linalg.norm(tip - body.tip(q)) < 0.003 * real.reach
    assert Team.load(tmp_path / "p.npz", Arm.from_urdf(path)).experience == 1000


@pytest.mark.parametrize("kind", CHANGES)
def test_a_change_in_mid_run_is_reported_and_overcome(kind):
    rng, team = np.random.default_rng(2), Team(SIX).learn(3000)
    camera = Camera(SIX.reach, rng)
    q = explore(team, RealBody.of(SIX, [], rng), camera, SIX.home, 200)
    assert (team.model, team.notice) == (SIX, "")
    explore(team, body := RealBody.of(SIX, [kind], rng), camera, q, 300)
    assert "has been corrected" in team.notice
    assert success(team, SIX, body, camera) >= 0.95


def test_a_change_is_overcome_while_reaching_without_any_exploring():
    rng, team, q = np.random.default_rng(3), Team(SIX).learn(3000), SIX.home
    body, camera = RealBody.of(SIX, ["all"], rng), Camera(SIX.reach, rng)
    for goal in real_trials(SIX, body, 6, 1).goals.repeat(50, axis=0):
        q = team.step(q, goal, camera.see(body.tip(q)))
    assert success(team, SIX, body, camera) >= 0.95


@pytest.mark.parametrize("known", [True, False])
@pytest.mark.parametrize(
    ("noise", "cause"), [(0, "frozen"), (0.3, "does not depend on the joints")]
)
def test_a_tip_that_says_nothing_brings_a_hold(known, noise, cause):
    team, q, rng = Team(SIX if known else blind(SIX)), SIX.home, np.random.default_rng(0)
    for _ in range(800):
        before, q = q, team.step(q, None, rng.normal([0.3, 0.1, 0.5], noise), explore=True)
    assert (team.status, cause in team.notice, np.array_equal(before, q)) == ("fault", True, True)


def test_an_unknown_arm_holds_until_it_has_explored():
    team = Team(arm := blind(SIX))
    assert np.array_equal(team.step(arm.home, [0.3, 0, 0.3], tip=[0, 0, 1]), arm.home)
    for call in (lambda: team.learn(5), lambda: arm.tip(arm.home)):
        with pytest.raises(InputError, match="geometry, which is unknown"):
            call()


@pytest.mark.parametrize(
    ("names", "lower", "upper", "cause"),
    [
        (["a", "a"], [0, 0], [1, 1], "different joints"),
        (["a", "b"], [0, 1], [1, 1], "below its upper"),
        (["a", "b"], [-90, -90], [90, 90], "in radians"),
        (["a", "b"], [0], [1], "lower must hold 2"),
        (["a"], [-np.inf], [np.inf], "must be finite"),
    ],
)
def test_bad_limits_are_refused(names, lower, upper, cause):
    with pytest.raises((RobotError, InputError), match=cause):
        Arm.from_limits(names, lower, upper)


def at_a_goal():
    team, q, goal = Team(SIX).learn(600), SIX.home, SIX.tip([0.5, 0.4, 0.6, 0.2, 0.3, 0.1])
    for _ in range(150):
        q = team.step(q, goal, SIX.tip(q))
    return team, q, goal


def test_a_frozen_tip_stops_the_arm_before_it_has_gone_far():
    team, q, goal = at_a_goal()
    seen = SIX.tip(q)
    for _ in range(50):
        q = team.step(q, goal + np.array([0.02, 0, 0]), seen)
    assert "frozen" in team.notice
    assert np.linalg.norm(SIX.tip(q) - goal) < 0.2 * SIX.reach


def test_a_tip_that_lacks_one_coordinate_counts_as_missed():
    team, q, goal = at_a_goal()
    assert team.step(q, goal, SIX.tip(q) * [1, 1, np.nan]) == pytest.approx(q)
    assert team.step(q, goal, SIX.tip(q)) == pytest.approx(q)


def test_a_tip_in_millimetres_brings_a_hold_and_a_reason():
    team, q, goal = at_a_goal()
    start = q
    for _ in range(100):
        q = team.step(q, goal, 1000 * SIX.tip(q))
    assert "check its units" in team.notice
    assert np.abs(q - start).max() <= 0.3


def test_an_unknown_arm_does_not_go_on_exploring_unseen():
    team, q = Team(blind(SIX)), SIX.home
    for _ in range(120):
        before, q = q, team.step(q, None, explore=True)
    assert "no measured tip" in team.notice
    assert np.array_equal(before, q)


def follow(team, real, tip_of, lag=0.0, every=1, explore=0, goals=8):
    """Count the goals reached with a noisy sensor that is `lag` ticks late, and may be slow."""
    rng, trail, q, reached = np.random.default_rng(3), Trail(), real.home, 0
    targets = tip_of(real.random_postures(rng, goals))
    for goal, ticks in [(None, explore), *((goal, 180) for goal in targets)]:
        for tick in range(ticks):
            trail.add(q.tolist())
            if tick % every == 0:
                seen = rng.normal(tip_of(np.array(trail.at(lag))), 5e-4 * real.reach)
            q = team.step(q, goal, seen, explore=goal is None)
        if goal is not None:
            reached += np.linalg.norm(tip_of(q) - goal, axis=-1).max() < 0.01 * real.reach
    return reached


@pytest.mark.parametrize(("lag", "every"), [(1, 1), (2.5, 1), (4, 1), (1, 3)])
def test_a_late_tip_leaves_a_true_model_as_it_is(lag, every):
    team = Team(SIX).learn(1000)
    assert follow(team, SIX, SIX.tip, lag, every) == 8
    assert (team.model, f"{lag:.1f} ticks late" in team.notice) == (SIX, True)


def test_an_unknown_arm_is_learned_from_a_late_tip():
    body = RealBody.of(SIX, ["moved_camera"], rng := np.random.default_rng(1))
    assert follow(team := Team(blind(SIX)), SIX, body.tip, 3, explore=800) == 8
    q = SIX.random_postures(rng, 100)
    assert np.linalg.norm(team.model.tip(q) - body.tip(q), axis=1).max() < 0.003 * SIX.reach


def test_several_tips_may_be_late_but_not_frozen():
    team = Team(hand := Arm.from_urdf(**HAND)).learn(3000)
    assert follow(team, hand, hand.tip, 4) >= 7
    assert "4.0 ticks late" in team.notice
    q, frozen = hand.home, hand.tip(hand.home)
    for _ in range(40):
        q = team.step(q, hand.tip(hand.upper), frozen)
    assert (team.status, "frozen" in team.notice) == ("fault", True)


@pytest.mark.parametrize("tip", [SIX.tip_link, [SIX.tip_link]])
def test_a_bumped_camera_is_reported_and_put_right_for_all_postures_at_once(tip):
    team, q = Team(arm := Arm.from_urdf(SIX.source, tip)).learn(300), SIX.home
    for _ in range(100):
        q = team.step(q, None, arm.tip(q) + 0.03, explore=True)
    assert "has been corrected" in team.notice
    q = arm.random_postures(np.random.default_rng(0), 100)
    np.testing.assert_allclose(team.model.tip(q), arm.tip(q) + 0.03, atol=1e-3)
