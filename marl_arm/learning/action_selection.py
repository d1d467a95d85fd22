"""Action selection: Boltzmann weights, and a draw from them or their mean."""

from collections.abc import Sequence
from operator import mul

from marl_arm.robot.lanes import Lane, Ops, Vector


def boltzmann(values: Vector, temperature: Lane, xp: Ops) -> Vector:
    """Return weights in proportion to exp(value / temperature), with the largest at one."""
    best, exp, coldness = xp.largest(values), xp.exp, 1 / temperature
    return [exp((value - best) * coldness) for value in values]


def draw(weights: Vector, actions: Sequence[float], chance: Lane) -> Lane:
    """Pick an action with probability in proportion to its weight, given a uniform `chance`."""
    left, action = chance * sum(weights), actions[0]
    for weight, this, following in zip(weights, actions, actions[1:], strict=False):
        left = left - weight
        action = action + (left >= 0) * (following - this)
    return action


def defuzzify(weights: Vector, actions: Sequence[float]) -> Lane:
    """Return the weighted mean of the actions: one continuous action."""
    return sum(map(mul, weights, actions)) / sum(weights)
