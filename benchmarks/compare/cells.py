"""How the tables write a figure that was measured once for each seed."""

import math
from collections.abc import Iterable, Sequence

import numpy as np

from benchmarks.compare.reaching import pooled
from marl_arm.experiments.protocol import Score

SCORE_HEADER = ("At 1% (worst seed)", "At 0.1% (worst seed)", "Median ticks to 1%", "Travel")


def number(value: float, form: str = ",.0f") -> str:
    """Write a number, of which infinity means that it never happened."""
    return format(value, form) if math.isfinite(value) else "never"


def ranged(values: Iterable[float], form: str = ",.0f") -> str:
    """Write `median (least to most)`."""
    ordered = sorted(values)
    middle, low, high = (number(x, form) for x in (np.median(ordered), ordered[0], ordered[-1]))
    return f"{middle} ({low} to {high})"


def shares(values: Sequence[float]) -> str:
    """Write `mean (worst)`, in percent."""
    return f"{100 * np.mean(values):.1f} ({100 * min(values):.1f})"


def misses(score: Score) -> int:
    """Count the trials that ended further off than 1% of reach."""
    return int(np.sum(score.errors > 0.01))


def score_cells(scores: Sequence[Score]) -> list[str]:
    """Write the cells under `SCORE_HEADER`."""
    whole = pooled(scores)
    return [
        *(shares([score.success(share) for score in scores]) for share in (0.01, 0.001)),
        number(np.median(whole.ticks), "g"),
        f"{whole.travel.mean():.1f}",
    ]
