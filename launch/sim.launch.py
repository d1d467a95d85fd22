"""The simulated arm and its agents, one process per node, with RViz."""

from launch import LaunchDescription

from marl_arm.ros.launching import launch_actions


def generate_launch_description() -> LaunchDescription:
    """List the arguments with `ros2 launch marl_arm sim.launch.py --show-args`."""
    return LaunchDescription(launch_actions(simulated=True))
