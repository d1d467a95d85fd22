"""Arithmetic that is written once and runs on one arm or on a batch.

A *lane* is one quantity: a float for one arm, or an array with one entry per arm. A vector is a
sequence of lanes. Floats keep a control tick at tens of microseconds, where NumPy's call overhead
would dominate; arrays make a batch fast. Operators work on both, and `Ops` supplies the rest.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import reduce
from operator import mul, setitem, sub
from typing import Any

import numpy as np

Lane = Any
Vector = Sequence[Lane]

ZERO: tuple[Lane, ...] = (0.0, 0.0, 0.0)


class Table:
    """A matrix whose columns `Ops.column` looks up."""

    __slots__ = ("array", "columns")

    def __init__(self, array: np.ndarray) -> None:
        self.array, self.columns = array, array.T.tolist()


@dataclass(frozen=True, slots=True)
class Ops:
    """The functions that differ between floats and arrays."""

    sqrt: Callable[[Lane], Lane]
    sin: Callable[[Lane], Lane]
    cos: Callable[[Lane], Lane]
    exp: Callable[[Lane], Lane]
    minimum: Callable[[Lane, Lane], Lane]
    maximum: Callable[[Lane, Lane], Lane]
    largest: Callable[[Vector], Lane]
    clip: Callable[[Lane, Lane, Lane], Lane]
    where: Callable[[Lane, Lane, Lane], Lane]
    any: Callable[[Lane], Any]
    truncate: Callable[[Lane], Lane]
    #: A uniform draw from 0 to 1, shaped like a given lane.
    chance: Callable[[np.random.Generator, Lane], Lane]
    #: The numbers of the arms for which a condition holds.
    which: Callable[[Lane], Sequence[int]]
    #: One arm's floats, out of a vector.
    pick: Callable[[Vector, int], Sequence[float]]
    #: The vector held in an array of shape (size, arms).
    split: Callable[[np.ndarray], Vector]
    #: The vector held in one column of a table, which may be another column for each arm.
    column: Callable[[Table, Lane], Vector]
    #: A vector of so many zeros for so many arms, which `put` can change.
    zeros: Callable[[int, int], Any]
    #: Write one arm's floats into a run of such a vector's lanes.
    put: Callable[[Any, slice, int, Sequence[float]], None]

    def __reduce__(self) -> str:
        """Pickle and copy by name, since there are only two."""
        return "ONE" if self is ONE else "MANY"


ONE = Ops(
    sqrt=math.sqrt,
    sin=math.sin,
    cos=math.cos,
    exp=math.exp,
    minimum=lambda a, b: a if a < b else b,
    maximum=lambda a, b: a if a > b else b,
    largest=max,
    clip=lambda x, low, high: low if x < low else high if x > high else x,
    where=lambda condition, a, b: a if condition else b,
    any=bool,
    truncate=int,
    chance=lambda rng, _: rng.random(),
    which=lambda condition: (0,) if condition else (),
    pick=lambda vector, _: vector,
    split=lambda array: array[:, 0].tolist(),
    column=lambda table, index: table.columns[index],
    zeros=lambda size, _: [0.0] * size,
    put=lambda vector, run, _, values: setitem(vector, run, values),
)

MANY = Ops(
    sqrt=np.sqrt,
    sin=np.sin,
    cos=np.cos,
    exp=np.exp,
    minimum=np.minimum,
    maximum=np.maximum,
    largest=lambda lanes: reduce(np.maximum, lanes),
    clip=lambda x, low, high: np.minimum(np.maximum(x, low), high),
    where=np.where,
    any=np.any,
    truncate=lambda x: x.astype(np.intp),
    chance=lambda rng, like: rng.random(len(like)),
    which=lambda condition: np.flatnonzero(condition).tolist(),
    pick=lambda vector, arm: [lane.item(arm) for lane in vector],
    split=lambda array: list(array.copy()),
    column=lambda table, index: table.array.take(index, axis=1),
    zeros=lambda size, arms: np.zeros((size, arms)),
    put=lambda vector, run, arm, values: setitem(vector, (run, arm), values),
)


def to_lanes(array: np.ndarray) -> Vector:
    """Turn an array of shape (size,) or (arms, size) into a vector that shares no memory."""
    return array.tolist() if array.ndim == 1 else list(array.T.copy())


def from_lanes(vector: Vector) -> np.ndarray:
    """Turn a vector into an array of shape (size,) or (arms, size)."""
    return np.array(vector).T


# For one tip the sums are spelled out, which takes a third of the time of a loop.
def difference(a: Vector, b: Vector) -> Vector:
    """Return a − b."""
    if len(a) == 3:
        return a[0] - b[0], a[1] - b[1], a[2] - b[2]
    return tuple(map(sub, a, b))


def moved(a: Vector, direction: Vector, amount: Lane) -> Vector:
    """Return a + amount · direction."""
    if len(a) == 3:
        return (
            a[0] + amount * direction[0],
            a[1] + amount * direction[1],
            a[2] + amount * direction[2],
        )
    return [x + amount * y for x, y in zip(a, direction, strict=True)]


def dot(a: Vector, b: Vector) -> Lane:
    """Return a · b."""
    total = a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
    return total if len(a) == 3 else total + sum(map(mul, a[3:], b[3:]))


def length(a: Vector, xp: Ops) -> Lane:
    """Return |a|."""
    return xp.sqrt(dot(a, a))
