import numpy as np
import pinocchio
import pytest
from support.robots import MOVABLE, arm_of, chain, joint, maker_arm, maker_file

from marl_arm.robot.dynamics import PdPlant
from marl_arm.robot.limits import step_at_rate
from marl_arm.robot.rigid_body import build_model


def assert_follows(arm):
    plant, step = PdPlant(arm), min(0.1, step_at_rate(arm, 20)) * arm.units
    for target in arm.random_postures(np.random.default_rng(1), 2):
        for _ in range(1000):
            plant.command(target.clip(plant.q - step, plant.q + step), 0.05)
            plant.advance(0.05)
            assert np.all(np.abs(plant.effort) <= plant.effort_limit * (1 + 1e-9))
            if np.abs(plant.velocity).max() < 1e-5:
                break
        assert plant.q == pytest.approx(target, abs=1e-4)


def test_the_papers_arm_settles_on_its_targets(arm):
    assert_follows(arm)


@pytest.mark.parametrize("size", [0.01, 0.3, 3])
@pytest.mark.parametrize("link", ["", '<inertial><mass value="-1"/></inertial>'])
def test_arms_without_usable_masses_settle_under_gravity(size, link):
    assert_follows(arm_of(chain(*[joint(xyz=f"{size} 0 0", axis="0 1 0")] * 3, link=link)))


@pytest.mark.parametrize("name", MOVABLE)
def test_makers_arms_settle_under_gravity(name):
    assert_follows(maker_arm(name))


def test_a_long_gantry_without_masses_settles():
    slides = (joint("prismatic", "0 0 0", axis=axis, limits=(0, 4)) for axis in ("1 0 0", "0 1 0"))
    assert_follows(arm_of(chain(*slides)))


def test_the_torque_limit_bounds_the_acceleration():
    rod = '<inertial><mass value="1"/><inertia ixx="500" iyy="500" izz="500"/></inertial>'
    plant = PdPlant(arm_of(chain(joint(), link=rod)))
    plant.command(np.array([1.0]), 0.0)
    plant.advance(0.5)
    assert plant.effort == pytest.approx([100])
    assert plant.velocity == pytest.approx([0.5 * 100 / 1050], rel=0.02)


def test_the_mass_matrix_agrees_with_pinocchios_own_reading():
    ours, q = build_model(maker_arm("ur5")), np.arange(6.0) / 3
    theirs = pinocchio.buildModelFromUrdf(str(maker_file("ur5")[0]))
    masses = [np.triu(pinocchio.crba(model, model.createData(), q)) for model in (ours, theirs)]
    np.testing.assert_allclose(*masses, atol=1e-6)
