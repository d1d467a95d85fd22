import math
import signal

import numpy as np
import pytest
from support.graph import JointState, graph
from support.robots import chain, joint
from support.servo import Servos

from benchmarks.processes import running
from marl_arm import Arm, Team
from marl_arm.experiments.protocol import evaluate
from marl_arm.learning.paper.epochs import Epochs
from marl_arm.ros.graph import graph_nodes
from marl_arm.ros.one_process import start_nodes
from marl_arm.ros.parameters import Parameters
from marl_arm.ros.setup import Setup

LAYOUTS = ["one process", "process per node"]
GOAL = [0.03, 0.06, 0.0]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_nodes_and_team_make_the_same_moves(arm, layout):
    team, servos = Team(arm, seed=7), Servos(arm, arm.home)
    expected = np.vstack([servos.run(team, None, 100, explore=True), servos.run(team, GOAL, 60)])
    with graph(layout, seed=7, explore=5, goal=GOAL, lockstep=True, dynamics="ideal") as user:
        user.wait(lambda: len(user.commands) >= 160)
    moves = np.array([command.points[0].positions for command in user.commands])
    assert np.array_equal(moves[:160], expected)
    assert team.status == "reached"


def test_the_papers_learner_runs_in_the_same_nodes(arm, tmp_path):
    team, options = Team(arm, 2, "paper"), {"lockstep": True, "dynamics": "ideal", "seed": 2}
    servos, goal = Servos(arm, arm.home), Epochs.default_goal(arm)
    expected = np.vstack([servos.run(team, None, 600, explore=True), servos.run(team, goal, 20)])
    with graph(learner="paper", explore=30, save_to=str(tmp_path / "p.npz"), **options) as user:
        user.wait(lambda: len(user.commands) >= 620)
        assert user.call("save_policy").success
    assert np.array_equal(
        [command.points[0].positions for command in user.commands[:620]], expected
    )
    team.reset()
    loaded = Team.load(tmp_path / "p.npz", arm)
    assert np.array_equal(loaded.step(servos.q, goal), team.step(servos.q, goal))


@pytest.mark.parametrize("layout", LAYOUTS)
def test_it_learns_from_zero_follows_goals_and_saves(arm, layout, tmp_path):
    with graph(layout, rate=100, explore=2, max_step=0.05, save_to=str(tmp_path / "p.npz")) as user:
        user.wait_status("exploring")
        user.wait_status("reached")
        user.go(GOAL)
        assert arm.tip(user.q) == pytest.approx(GOAL, abs=0.01 * arm.reach)
        assert user.errors[-1].header.frame_id == "base_link"
        assert max(reward.data for reward in user.rewards) > 0
        user.go([0.0, -0.3, 0.0], "blocked")
        assert arm.tip(user.q) == pytest.approx([0, -0.12, 0], abs=0.01 * arm.reach)
        assert user.errors[-1].vector.y == pytest.approx(-0.18, abs=0.002)
        assert user.call("save_policy").success
    assert {marker.ns for marker in user.markers[-1].markers} == {
        "goal",
        "error",
        "trail",
        "status",
    }
    assert evaluate(Team.load(tmp_path / "p.npz", arm), 200).success(0.01) >= 0.95


@pytest.mark.parametrize(("goal", "frame"), [([math.nan, 0, 0], ""), (GOAL, "moon")])
def test_a_bad_goal_is_refused_and_the_arm_holds(policy, goal, frame, capfd):
    with graph(policy=str(policy), rate=100, max_step=0.002, goal=[-0.1, 0.0, 0.0]) as user:
        user.wait_status("reaching")
        user.send_goal(goal, frame)
        user.wait_status("waiting")
        user.wait_states(3)
        sent = len(user.commands)
        user.wait_states(30)
        assert len(user.commands) == sent
    assert (frame or "finite") in capfd.readouterr().err


def test_a_goal_in_a_fixed_frame_is_transformed(tmp_path):
    (path := tmp_path / "arm.urdf").write_text(chain(joint("fixed", "1 0 0"), joint(), joint()))
    arm = Arm.from_urdf(path, base="l1")
    with graph(robot=str(path), base="l1", lockstep=True) as user:
        user.wait_status("reached")
        user.go(arm.tip([0.5, 1.0]) + np.array([1, 0, 0]), frame="l0")
        assert arm.tip(user.q) == pytest.approx(arm.tip([0.5, 1.0]), abs=0.01 * arm.reach)


def test_a_locked_joint_is_reported_and_worked_around(arm, policy):
    def findings():
        return {entry.key: entry.value for entry in user.diagnostics[-1].status[0].values}

    with graph(policy=str(policy), lockstep=True) as user:
        impair = user.create_publisher(JointState, "impair", 10)
        user.wait_status("reached")
        impair.publish(JointState(name=["joint_2"], velocity=[0.0]))
        held = user.q[1]
        user.go(arm.tip([2.0, held, 0.5, 0.5]))
        assert (findings(), user.q[1]) == ({"joint_2": "locked"}, pytest.approx(held, abs=1e-3))
        impair.publish(JointState(name=["joint_2"], velocity=[-1.0]))
        user.call("explore", True)
        user.wait(lambda: not findings())


def test_enable_and_explore(policy):
    with graph(policy=str(policy), rate=100) as user:
        user.wait_status("reached")
        assert user.call("explore", True).success
        user.wait_status("exploring")
        assert user.call("explore", False).success
        user.wait_status("waiting")  # and does not go back to its last goal
        assert user.call("explore", True).success
        user.wait_status("exploring")
        assert user.call("enable", False).success
        user.wait_status("disabled")
        sent = len(user.commands)
        assert not user.call("explore", True).success
        user.send_goal(GOAL)
        user.wait_states(20)
        user.call("enable", True)
        user.wait_status("waiting")
        user.wait_states(20)
        assert len(user.commands) == sent
        user.call("enable", False)
        user.call("enable", True)
        user.go(GOAL)


def test_a_dead_agent_brings_a_hold_and_the_rest_stop_cleanly(arm, policy, tmp_path):
    options = {"policy": str(policy), "save_to": str(saved := tmp_path / "p.npz")}
    with graph("process per node", rate=50, **options) as user:
        user.wait_status("reached")
        user.processes.pop("agent_3").kill()
        user.wait_status("fault")
        sent = len(user.commands)
        user.send_goal(GOAL)
        assert user.call("save_policy").success
        assert (len(user.commands), Team.load(saved, arm).experience) == (sent, 300)
        for process in user.processes.values():
            process.send_signal(signal.SIGINT)
        assert [process.wait(30) for process in user.processes.values()] == [0] * 7


@pytest.mark.parametrize("name", ["agent_1", "agent_2"])
def test_a_restarted_agent_gets_back_what_the_team_had_learned(name, tmp_path):
    """Only the first agent tells the shared values. On two joints, a goal takes both."""
    arm = Arm.from_urdf("snake.xacro", xacro_args={"links": 2})
    robot = {"robot": "snake.xacro", "xacro_args": "links:=2", "dynamics": "ideal"}
    with graph(
        "process per node", explore=2, rate=50, save_to=str(tmp_path / "p.npz"), **robot
    ) as user:
        user.wait_status("reached")
        user.wait_states(150)
        (old := user.processes[name]).kill()
        user.wait_status("fault")
        if name == "agent_1":
            assert user.call("save_policy").success
            assert evaluate(Team.load(tmp_path / "p.npz", arm), 100).success(0.01) >= 0.95
        with running([old.args]):
            user.wait(lambda: user.status != "fault")
            assert user.call("save_policy").success  # by now the new agent has been heard
            for posture in ([0.5, 1.2], [-0.6, 0.9], [1.3, 1.6]):
                user.go(goal := arm.tip(posture))
                user.wait(lambda goal=goal: math.dist(arm.tip(user.q), goal) < 1e-3 * arm.reach)


def test_an_agent_with_another_learner_takes_no_part(capfd):
    with graph(nodes=["-agent_1"]) as user:
        stranger = Setup.load(Parameters.read({"nodes": ["agent_1"], "learner": "paper"}))
        start_nodes(user.runtime, graph_nodes(stranger), stranger, user.get_namespace())
        user.wait(lambda: "another robot, learner or groups" in capfd.readouterr().err)
        assert (user.commands, user.status) == ([], "waiting")
