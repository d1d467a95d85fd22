"""The observer, the agents and the guard on a real arm's driver, with RViz."""

from launch import LaunchDescription

from marl_arm.ros.launching import launch_actions


def generate_launch_description() -> LaunchDescription:
    """List the arguments with `ros2 launch marl_arm driver.launch.py --show-args`."""
    return LaunchDescription(launch_actions(simulated=False))
