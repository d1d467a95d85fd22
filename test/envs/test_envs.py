import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.robots import HAND, arm_of, chain, joint, random_tree

gymnasium = pytest.importorskip("gymnasium")
pytest.importorskip("pettingzoo")

from gymnasium.utils.env_checker import check_env
from pettingzoo.test import parallel_api_test, parallel_seed_test

from marl_arm.envs import Shaping, parallel_env
from marl_arm.envs.task import Senses
from marl_arm.experiments.pseudoinverse import jacobian

MIMIC = chain(
    joint(), joint("prismatic", axis="1 0 1"), joint(extra='<mimic joint="j1" multiplier="-1"/>')
)
ROBOTS = [{}, {"robot": "six_joint_arm.xacro"}, {"robot": HAND["path"], "tip": HAND["tip"]}]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("robot", ROBOTS)
def test_both_libraries_own_checkers_pass(robot):
    check_env(gymnasium.make("marl_arm/Reach-v0", **robot).unwrapped, skip_render_check=True)
    parallel_api_test(parallel_env(**robot), num_cycles=250)
    parallel_seed_test(lambda: parallel_env(**robot))


@given(st.integers(0, 1000))
def test_the_features_are_each_joints_pull_toward_the_goal(seed):
    text, tips = random_tree(seed)
    arm = arm_of(text, tip=tips) if seed % 3 else arm_of(MIMIC)
    q, other = arm.random_postures(np.random.default_rng(seed), 2)
    error = arm.tips_flat(other) - arm.tips_flat(q)
    view = Senses(arm, Shaping(gate=None)).look(q[None], arm.tip(other[None]))
    pull = 2 * error @ jacobian(arm, q) * arm.units / np.linalg.norm(error) / arm.reach
    assert view.features[0, : len(q)] == pytest.approx(pull, abs=1e-5)
    assert view.distances[0] == pytest.approx(np.linalg.norm(error) / arm.reach)


def test_agents_that_follow_their_own_feature_reach_the_goal():
    env = parallel_env(shaping=Shaping(gate=None, span=0.25, episode_ticks=200))
    (seen, _), ticks = env.reset(seed=1), 0
    while env.agents:
        seen, rewards, _, _, infos = env.step(
            {a: np.clip(2 * o[:1], -1, 1) for a, o in seen.items()}
        )
        ticks += 1
    assert (ticks, infos["joint_1"]["is_success"], len({*rewards.values()})) == (200, True, 1)


def test_a_missing_extra_names_its_install_command():
    script = "import sys; sys.modules['gymnasium'] = None; import marl_arm.envs"
    assert (
        b"pip install '.[gym]'"
        in subprocess.run([sys.executable, "-c", script], capture_output=True).stderr
    )
