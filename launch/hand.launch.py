"""A small hand learns, closes its three fingertips on a ball, and follows it as it moves."""

from launch import LaunchDescription

from marl_arm.ros.launching import launch_actions

HAND = {"robot": "hand.xacro", "tip": "tip_1 tip_2 tip_3", "goal": "none", "groups": "3"}


def generate_launch_description() -> LaunchDescription:
    """It takes the arguments of sim.launch.py."""
    return LaunchDescription(launch_actions(simulated=True, defaults=HAND, users=["moving_object"]))
