"""Action selection: Boltzmann weights, and a draw from them or their mean."""

from collections.abc import Sequence
from functools import reduce
from operator import mul

import numpy as np

from marl_arm.robot.lanes import Lane, Ops, Vector


def boltzmann(values: Vector, temperature: Lane, xp: Ops) -> Vector:
    """Return weights in proportion to exp(value / temperature), with the largest at one."""
    best, exp, coldness = reduce(xp.maximum, values), xp.exp, 1 / temperature
    return [exp((value - best) * coldness) for value in values]


def draw(weights: Vector, rng: np.random.Generator) -> Lane:
    """Draw an action's number, with probability in proportion to its weight."""
    bounds = np.cumsum(weights, axis=0)
    return (bounds[:-1] <= rng.random(bounds.shape[1:]) * bounds[-1]).sum(axis=0)


def defuzzify(weights: Vector, actions: Sequence[float]) -> Lane:
    """Return the weighted mean of the actions: one continuous action."""
    return sum(map(mul, weights, actions)) / sum(weights)
