import numpy as np
import pytest
from support.command import run_json
from support.graph import PointStamped, graph, new_namespace
from support.robots import HAND
from support.servo import Servos

from marl_arm import Arm, Team
from marl_arm.ros.graph import node_class
from marl_arm.ros.parameters import Parameters
from marl_arm.ros.setup import Setup

ARM = Arm.from_urdf(**HAND)
FINGERS = {"robot": HAND["path"], "tip": HAND["tip"]}


@pytest.mark.parametrize(("base", "groups"), [("", 1), ("", 4), ("palm", 2), ("palm", "all")])
def test_the_nodes_and_team_make_the_same_moves_on_a_tree(base, groups):
    """From the palm the fingers are three limbs. From the base they share the wrist."""
    arm = Arm.from_urdf(**HAND, base=base)
    team, servos, goal = Team(arm, groups=groups), Servos(arm, arm.home), arm.tip(arm.home + 0.3)
    expected = np.vstack([servos.run(team, None, 60, explore=True), servos.run(team, goal, 40)])
    options = {"explore": 3, "goal": goal.ravel().tolist(), "lockstep": True, "dynamics": "ideal"}
    with graph(base=base, groups=groups, **FINGERS, **options) as user:
        user.wait(lambda: len(user.commands) >= 100)
    assert np.array_equal(
        [command.points[0].positions for command in user.commands[:100]], expected
    )


def test_one_tips_goal_leaves_the_other_tips_where_they_are():
    with graph(goal="none", lockstep=True, **FINGERS) as user:
        second = user.create_publisher(PointStamped, "tip_2/goal", 1)
        user.wait_status("exploring")
        user.wait_status("waiting")
        user.wait_states(2)
        before = np.array(user.q)
        before[5:8] = ARM.home[5:8]
        message, goals = PointStamped(), ARM.tip(before)
        message.point.x, message.point.y, message.point.z = goals[1]
        second.publish(message)
        user.wait_status("reached")
        assert ARM.tip(user.q) == pytest.approx(goals, abs=0.015 * ARM.reach)


def test_the_hand_closes_on_the_ball_and_follows_it():
    values = {"goal": "none", "explore": 3, "rate": 40, "groups": 3} | FINGERS
    with graph(**values) as user:
        setup = Setup.load(Parameters.read(values))
        user.runtime.add(node_class("moving_object"), setup=setup, namespace=user.get_namespace())
        goals = user.record(PointStamped, "tip_3/goal")
        user.wait_status("reached")
        start = ARM.tip(user.q)[2]
        user.wait_states(120)
        point = goals[-1].point
        assert np.linalg.norm(ARM.tip(user.q)[2] - start) > 0.08 * ARM.reach
        assert ARM.tip(user.q)[2] == pytest.approx(
            [point.x, point.y, point.z], abs=0.02 * ARM.reach
        )


def test_the_command_line_takes_several_tips(tmp_path):
    robot = ["--robot", "hand.xacro", "--tip", "tip_1", "--tip", "tip_2", "--tip", "tip_3"]
    trained = run_json("train", *robot, "--ticks", 500, "--no-plot", cwd=tmp_path)
    options = [
        "--lockstep",
        "--namespace",
        new_namespace(),
        "--animation",
        "hand.gif",
        "--groups",
        3,
    ]
    tour = run_json(
        "sim", *robot, "--policy", trained["policy"], "--tour", 3, *options, cwd=tmp_path
    )
    assert (tour["held"] >= 2, len(tour["visits"][0]["goal"])) == (True, 9)
