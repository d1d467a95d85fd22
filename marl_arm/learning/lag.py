"""Finding by how many ticks a tip sensor is later than it says."""

from collections.abc import Callable, Generator
from functools import cache

import numpy as np

from marl_arm.learning.body_fit import Samples
from marl_arm.learning.trail import MAX_LAG
from marl_arm.robot.arm import Arm


def find_lag(lag: float, error_at: Callable[[float], float]) -> Generator[None, None, float]:
    """Search to 1/64 of a tick, with pauses. Keep `lag` unless another halves the error."""
    error_at = cache(error_at)
    found = min((lag, *map(float, range(MAX_LAG + 1))), key=error_at)
    for halvings in range(1, 7):
        yield
        step = 0.5**halvings
        found = min(found, max(found - step, -1.0), min(found + step, MAX_LAG), key=error_at)
    return found if error_at(found) < error_at(lag) / 2 else lag


def jitter(arm: Arm, samples: Samples, lag: float) -> float:
    """Say how much a model's misses change between samples, which a wrong model hardly adds to."""
    changes = np.abs(np.diff(arm.tips_flat(samples.postures(lag)) - samples.tips, 2, axis=0))
    changes = changes[np.isfinite(changes)]
    return float(np.mean(changes.clip(max=0.05 * arm.reach) ** 2)) if changes.size else 0.0
