"""Checks on the values that callers pass in."""

import math
from numbers import Integral, Real

import numpy as np
from numpy.typing import ArrayLike

from marl_arm.errors import InputError

MAX_SEED = 2**63 - 1
MAX_MAGNITUDE = 1e9


def whole_number(name: str, value: object, lowest: int, highest: int) -> int:
    """Return `value` if it is an integer within the bounds."""
    if isinstance(value, Integral) and not isinstance(value, bool):
        number = int(value)
        if lowest <= number <= highest:
            return number
    raise InputError(f"{name} must be a whole number from {lowest:,} to {highest:,}, not {value!r}")


def real_number(name: str, value: object, lowest: float, highest: float) -> float:
    """Return `value` as a float if it is a number within the bounds."""
    if isinstance(value, Real) and not isinstance(value, bool):
        number = float(value)
        if lowest <= number <= highest:
            return number
    raise InputError(f"{name} must be a number from {lowest:g} to {highest:g}, not {value!r}")


def vectors(name: str, value: ArrayLike, size: int, gaps: bool = False) -> np.ndarray:
    """Return `value` as finite floats of shape (..., size). With `gaps`, NaN is allowed."""
    try:
        array = np.asarray(value, dtype=float)
    except (TypeError, ValueError) as error:
        raise InputError(f"{name} must hold {size} numbers: {error}") from None
    if array.shape[-1:] != (size,):
        raise InputError(f"{name} must hold {size} numbers, but has shape {array.shape}")
    small = array.ndim == 1 and math.hypot(*array.tolist()) <= MAX_MAGNITUDE  # the quick way
    if not small and (wrong := ~(np.abs(array) <= MAX_MAGNITUDE) & ~(np.isnan(array) & gaps)).any():
        bad = array[wrong][0]
        raise InputError(f"{name} must be finite and within ±{MAX_MAGNITUDE:g}, but holds {bad}")
    return array
