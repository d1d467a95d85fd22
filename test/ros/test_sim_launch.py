"""The launch file under launch_testing, which `colcon test` runs."""

import tempfile
import unittest
from pathlib import Path

import pytest

launch_testing = pytest.importorskip("launch_testing")

from launch import LaunchDescription
from launch.actions import IncludeLaunchDescription
from launch_testing.actions import ReadyToTest
from launch_testing.asserts import assertExitCodes
from std_msgs.msg import String
from support.graph import LATCHED, new_namespace, user_of

from marl_arm import Arm
from marl_arm.files import shipped

NAMESPACE = new_namespace()
FOLDER = tempfile.TemporaryDirectory()
#: Launch reads a parameter as YAML unless it is told not to, and this text is not valid YAML.
ROBOT = Path(FOLDER.name, "arm.urdf")
ROBOT.write_text(
    shipped("urdf/paper_arm.urdf")
    .read_text()
    .replace("</robot>", "<!-- note: x -->\t<gazebo>a: b: c</gazebo></robot>")
)


@pytest.mark.launch_test
@launch_testing.parametrize("use_sim_time", ["false", "true"])
def generate_test_description(use_sim_time):
    arguments = {"namespace": NAMESPACE, "use_sim_time": use_sim_time}
    arguments |= {"rviz": "false", "rate": "50", "explore": "3", "robot": str(ROBOT)}
    path = str(shipped("launch/sim.launch.py"))
    return LaunchDescription(
        [IncludeLaunchDescription(path, launch_arguments=arguments.items()), ReadyToTest()]
    )


class TestRunning(unittest.TestCase):
    def test_the_arm_learns_and_follows_a_goal(self):
        with user_of(NAMESPACE) as user:
            descriptions = user.record(String, "robot_description", LATCHED)
            user.wait_status("reached")
            user.go([0.03, 0.06, 0])
            user.wait(lambda: descriptions and user.count_publishers("tf"))
            assert Arm.paper().tip(user.q) == pytest.approx([0.03, 0.06, 0], abs=0.0012)
            assert user.count_publishers("/tf") == user.count_publishers("/clock") == 0


@launch_testing.post_shutdown_test()
class TestShutdown(unittest.TestCase):
    def test_every_process_exits_cleanly(self, proc_info):
        assert len(proc_info.processes()) == 9
        assertExitCodes(proc_info)
