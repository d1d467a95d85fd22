import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.robots import any_chain, arm_of, chain, joint

from benchmarks.guarded_run import RATE, GuardedRun
from marl_arm import Arm
from marl_arm.errors import RobotError
from marl_arm.learning.plan import Status
from marl_arm.safety.guard import Guard
from marl_arm.safety.rules import Rules
from marl_arm.safety.watchdog import Watchdog

ARM = Arm.from_urdf("six_joint_arm.xacro")
BOX = (-0.6, -0.3, -0.1, 0.5, 0.6, 0.8)
CUBE = "\n".join(f"v {x} {y} {z}" for x in (0, 1) for y in (0, 1) for z in (0, 1)) + "".join(
    f"\nf {face}" for face in ("1 2 4 3", "5 7 8 6", "1 5 6 2", "3 4 8 7", "1 3 7 5", "2 6 8 4")
)


def wild_stream(arm, rules, q, seed, ticks):
    """Return what the guard makes of far targets that change at random moments."""
    rng, narrowed = np.random.default_rng(seed), arm.narrowed(rules.limit_margin)
    guard, sent = Guard(narrowed, rules.motion(arm, 0.1, RATE), rules.clearance_of(arm)), [q, q]
    for tick in range(ticks):
        if tick == 0 or rng.random() < 0.02:
            target = rng.normal(0, 5, len(q)).tolist()
        sent.append(guard.command(target, sent[-1]))
    return np.array(sent)


@given(any_chain, st.integers(0, 999))
def test_any_stream_keeps_position_speed_and_acceleration(text, seed):
    arm = arm_of(text)
    sent = wild_stream(arm, Rules(collisions=False), arm.home.tolist(), seed, 300) / arm.units
    assert np.all(np.abs(sent) <= arm.upper / arm.units - 0.05 + 1e-9)
    assert np.abs(np.diff(sent, axis=0)).max() * RATE < 0.5
    assert np.abs(np.diff(sent, 2, axis=0)).max() * RATE**2 < 2


def test_speed_keeps_a_fifth_of_the_urdfs_limit():
    arm = arm_of(chain(joint()).replace('velocity="10"', 'velocity="1"'))
    assert (
        0.18 < np.abs(np.diff(wild_stream(arm, Rules(), [0.0], 0, 50), axis=0)).max() * RATE < 0.2
    )


@settings(max_examples=6)
@given(st.integers(0, 999))
def test_no_stream_takes_a_link_into_the_floor_a_wall_or_another_link(seed):
    """The check is on the links' centre lines, and shares no code with the guard's."""
    sent = wild_stream(ARM, Rules(workspace=BOX), [1.0, 0.2, 1.6, 0, 0, 0], seed, 1500)
    assert np.abs(np.diff(sent, 2, axis=0)).max() * RATE**2 < 2
    points = np.array([ARM.skeleton(q) for q in sent.tolist()])[:, 2:6]
    assert points[..., 2].min() > 0.012
    assert np.all((np.add(BOX[:3], 0.012) < points) & (points < np.subtract(BOX[3:], 0.012)))
    beside_base = points[..., 2] < 0.18
    assert np.hypot(points[..., 0], points[..., 1])[beside_base].min(initial=1) > 0.04 + 0.012


def test_an_arm_that_starts_in_the_floor_can_get_out_but_no_deeper():
    run = GuardedRun(ARM, Rules(floor=0.1), 0)
    run.place(np.array([0, 1.2, 1.0, 0, 0, 0]))
    lowest = ARM.tip(run.q)[2]
    assert lowest < 0.1
    assert run.visit(np.array([0.4, 0.1, 0.5]))[0] is Status.REACHED
    assert ARM.tip(run.postures)[:, 2].min() >= lowest - 1e-3


def test_free_goals_are_reached_and_others_end_blocked():
    run = GuardedRun(ARM, Rules(), 1, delay=3, follow=0.5, noise=5e-4)
    errors = [run.visit(ARM.tip(run.free_posture()))[1] for _ in range(20)]
    assert np.mean(np.less_equal(errors, 0.01)) >= 0.9
    assert run.visit(np.array([0.4, 0, -0.2]), 6000)[0] is Status.BLOCKED
    assert 0 < ARM.tip(run.q)[2] < 0.04


def test_meshes_are_found_scaled_or_named(tmp_path):
    mesh = '<mesh filename="package://parts/cube.obj" scale=".1 .1 .1"/>'
    mesh = f"<collision><geometry>{mesh}</geometry></collision>"
    (tmp_path / "arm.urdf").write_text(chain(joint(xyz="0 0 1", axis="0 1 0"), link=mesh))
    arm = Arm.from_urdf(tmp_path / "arm.urdf")
    with pytest.raises(RobotError, match=r"link 'l1': cannot find .*package://parts/cube\.obj"):
        Rules().clearance_of(arm)
    (tmp_path / "parts").mkdir()
    (tmp_path / "parts/cube.obj").write_text(CUBE)
    assert Rules().clearance_of(arm).distances(np.array([np.pi / 2]), [0]) == pytest.approx([0.9])


def test_a_link_without_shapes_is_a_capsule():
    arm = arm_of(chain(joint(xyz="0 0 1", axis="0 1 0")))
    distances = Rules().clearance_of(arm).distances(np.array([np.pi / 2]), [0])
    assert distances == pytest.approx([0.8 - 0.03 * arm.reach])


@given(st.integers(0, 20), st.floats(0.1, 1), st.integers(0, 99))
def test_the_watchdog_lets_a_late_arm_be_and_catches_a_frozen_one(delay, follow, seed):
    """The servo runs at 100 Hz, up to 200 ms late."""
    arm = arm_of(chain(joint("continuous")))
    commands = wild_stream(arm, Rules(collisions=False), [0.0], seed, 100).repeat(5, axis=0)
    dog, q = Watchdog(arm, 0.25), np.zeros(1)
    for cycle, command in enumerate(commands):
        if cycle % 5 == 0:
            dog.record(cycle / 100, command)
        q = q + max(follow, 0.2) * (commands[max(0, cycle - delay)] - q)
        assert not dog.frozen(cycle / 100, q)
    for cycle in range(len(commands), len(commands) + 100):
        dog.record(cycle / 100, commands[-1] + 0.005 * (cycle - len(commands)))
        verdict = dog.frozen(cycle / 100, q)
    assert "j1 is frozen" in verdict
