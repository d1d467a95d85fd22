"""The reward that the observer gives to the whole team."""

from marl_arm.robot.lanes import Lane, Ops

#: Dist_min, as a share of reach.
NEAR = 0.25


def squared_distance_drop(before: Lane, after: Lane) -> Lane:
    """Return half the drop in squared distance to the goal, in m²."""
    return 0.5 * (before * before - after * after)


def three_cases(before: Lane, after: Lane, reach: float, xp: Ops) -> Lane:
    """Return the first paper's reward: −2 if far, −1 if near but receding, else exp(−c · distance).

    On the paper's 12 cm arm, near means Dist_min = 3 cm and c is 1 per cm. Both scale with reach.
    """
    near = xp.where(after <= before, xp.exp(-12 * after / reach), -1.0)
    return xp.where(after <= NEAR * reach, near, -2.0)
