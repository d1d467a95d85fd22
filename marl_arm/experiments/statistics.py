"""Summaries of repeated measurements, along the first axis, and how reports print them."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

RESAMPLES = 2000


def quartiles(samples: np.ndarray) -> dict[str, Any]:
    """Return the median, with the first and third quartiles as `low` and `high`."""
    low, middle, high = np.percentile(samples, [25, 50, 75], axis=0).tolist()
    return {"value": middle, "low": low, "high": high}


def mean_interval(samples: np.ndarray) -> dict[str, Any]:
    """Return the mean, with a 95% percentile-bootstrap interval as `low` and `high`."""
    count = len(samples)
    weights = np.random.default_rng(0).multinomial(count, np.full(count, 1 / count), RESAMPLES)
    low, high = np.percentile(
        np.tensordot(weights / count, samples, 1), [2.5, 97.5], axis=0
    ).tolist()
    return {"value": samples.mean(axis=0).tolist(), "low": low, "high": high}


def spread(summary: Mapping[str, Any], form: str, *index: int) -> str:
    """Write one entry of a summary as `value (low to high)`."""
    value, low, high = (np.asarray(summary[key])[index] for key in ("value", "low", "high"))
    return f"{value:{form}} ({low:{form}} to {high:{form}})"


def table(header: Sequence[object], rows: Iterable[Sequence[object]]) -> str:
    """Write a Markdown table."""
    first, *rest = ("| " + " | ".join(map(str, row)) + " |" for row in (header, *rows))
    return "\n".join([first, "|---" * len(header) + "|", *rest])
