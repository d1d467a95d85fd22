import numpy as np
import pytest
from support.graph import User, new_namespace

from marl_arm import Arm, Team
from marl_arm.errors import InputError
from marl_arm.ros.graph import fleet_of, graph_nodes, processes_of
from marl_arm.ros.one_process import start_nodes
from marl_arm.ros.parameters import Parameters
from marl_arm.ros.runtime import ros_runtime
from marl_arm.ros.rviz import placed_description, rviz_config
from marl_arm.ros.setup import Setup


def join(runtime, namespace, arms=1, **parameters):
    setup, users = Setup.load(Parameters.read({"rate": 50, "dynamics": "ideal"} | parameters)), []
    for name, member in fleet_of(setup, namespace, arms).items():
        users.append(runtime.add(User, runtime, namespace=name))
        start_nodes(runtime, graph_nodes(member), member, name)
    return users


def saved(user, arm):
    reply = user.call("save_policy")
    return Team.load(reply.message, arm) if reply.success else Team(arm)


@pytest.mark.parametrize("learner", ["default", "paper"])
def test_a_late_arm_gets_all_that_the_others_know_once(arm, learner, tmp_path):
    """All of them start from one policy, whose 50 ticks must count once too."""
    Team(arm, learner=learner).learn(50).save(start := tmp_path / "start.npz")
    with ros_runtime() as runtime:
        options = {"fleet": (lab := new_namespace()), "policy": str(start)}
        early = join(runtime, lab, 2, explore=1, save_to=str(tmp_path / "early.npz"), **options)
        early[0].wait(lambda: all(len(user.commands) > 60 for user in early))
        [late] = join(runtime, new_namespace(), save_to=str(tmp_path / "late.npz"), **options)
        for user in (*early, late):
            user.wait(lambda user=user: saved(user, arm).experience == 150)
        late.runtime.spin_until(lambda: False, 1.5)
        policies = [saved(user, arm).policy() for user in (*early, late)]
    for policy in policies[1:]:
        np.testing.assert_equal(policy.ledger.total(), policies[0].ledger.total())
    if learner == "default":
        assert policies[0].ledger.total()["ticks"] <= 150


def test_an_arm_reaches_on_what_another_learned_and_a_stranger_is_refused(arm):
    with ros_runtime() as runtime:
        join(runtime, new_namespace(), fleet=(lab := new_namespace()), explore=2)
        [pupil] = join(runtime, new_namespace(), fleet=lab, explore=0, goal="none")
        join(runtime, stranger := new_namespace(), fleet=lab, robot="six_joint_arm.xacro")
        pupil.wait(lambda: any(stranger in r.status[0].message for r in pupil.diagnostics))
        assert any("six_joint_arm" in r.status[0].message for r in pupil.diagnostics)
        pupil.runtime.spin_until(lambda: False, 2.0)
        pupil.go([0.03, 0.06, 0])
        assert arm.tip(pupil.q) == pytest.approx([0.03, 0.06, 0], abs=0.0012)


def test_an_arm_that_knows_nothing_keeps_its_goal_until_another_has_learned(arm):
    with ros_runtime() as runtime:
        lab, goal = new_namespace(), [0.03, 0.06, 0]
        [pupil] = join(runtime, new_namespace(), fleet=lab, explore=0, goal=goal)
        pupil.wait(lambda: any("learned" in r.status[0].message for r in pupil.diagnostics))
        pupil.wait_states(50)
        assert not pupil.commands
        join(runtime, new_namespace(), fleet=lab, explore=2)
        pupil.wait_status("reached")
        assert "blocked" not in [status.data for status in pupil.statuses]
        assert arm.tip(pupil.q) == pytest.approx(goal, abs=0.002)


@pytest.mark.parametrize(("links", "arms", "count"), [(4, 1, 8), (50, 1, 21), (4, 2, 8), (4, 9, 1)])
def test_nodes_are_grouped_to_fit_what_dds_can_find(links, arms, count):
    setup = Setup.load(Parameters(robot="snake.xacro", xacro_args=f"links:={links}"))
    groups = processes_of(specs := graph_nodes(setup), arms, None)
    assert (len(groups), sum(map(len, groups))) == (count, len(specs))
    if count != len(specs):
        with pytest.raises(InputError, match="raise agents_per_process"):
            processes_of(specs, arms, 1)


def test_several_arms_stand_side_by_side(arm, tmp_path):
    (path := tmp_path / "second.urdf").write_text(placed_description(arm, "arm_2/", 1, 4))
    assert Arm.from_urdf(path).tip(arm.home) == pytest.approx([0.12 - 0.126, 0.126, 0])
    displays = rviz_config(arm, ["/m/arm_1", "/m/arm_2"], "robot_description")[
        "Visualization Manager"
    ]["Displays"]
    assert displays[-3]["Description Topic"]["Value"] == "/m/arm_2/robot_description"
