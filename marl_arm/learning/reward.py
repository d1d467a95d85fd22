"""The reward that the observer gives to the whole team."""

from marl_arm.robot.lanes import Lane


def squared_distance_drop(before: Lane, after: Lane) -> Lane:
    """Return half the drop in squared distance to the goal, in m²."""
    return 0.5 * (before * before - after * after)
