"""Plots of learning and of scores. They need no display."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from marl_arm.experiments.curve import CurvePoint
from marl_arm.experiments.protocol import Score
from marl_arm.files import FilePath, replacing


def new_plot(title: str, x_label: str, y_label: str) -> tuple[Figure, Axes]:
    """Start a figure with one pair of axes. The title is shown as it is, never as mathematics."""
    figure = Figure(figsize=(6.4, 4), layout="constrained")
    axes = figure.subplots()
    axes.set_title(title, parse_math=False)
    axes.set(xlabel=x_label, ylabel=y_label)
    axes.grid(alpha=0.3)
    return figure, axes


def band(
    axes: Axes, x: Any, summary: Mapping[str, Any], label: str, index: tuple[int, ...] = ()
) -> None:
    """Draw a summary's value as a line and its spread as a band. `x` defaults to 1, 2, 3, …."""
    value, low, high = (np.asarray(summary[key])[index] for key in ("value", "low", "high"))
    x = np.arange(1, len(value) + 1) if x is None else x
    [line] = axes.plot(x, value, "o-" if len(value) < 20 else "-", label=label, markersize=3)
    axes.fill_between(x, low, high, color=line.get_color(), alpha=0.2, linewidth=0)


def save_figure(figure: Figure, path: FilePath) -> None:
    """Write a figure atomically, in the format that its name ends in."""
    with replacing(path) as scratch:
        figure.savefig(scratch, format=Path(path).suffix[1:].lower(), dpi=130)


def plot_curve(name: str, curve: Sequence[CurvePoint], path: FilePath) -> None:
    """Plot success against experience."""
    figure, axes = new_plot(f"Learning curve: {name}", "Experience (ticks)", "Goals reached (%)")
    experience = [point.experience for point in curve]
    for share in (0.05, 0.01, 0.001):
        success = [100 * point.score.success(share) for point in curve]
        axes.plot(experience, success, "o-", label=f"within {100 * share:g}% of reach")
    axes.set_xscale("symlog", linthresh=1, linscale=0.4)
    axes.xaxis.set_major_formatter("{x:,.0f}")
    axes.set_ylim(-3, 103)
    axes.legend(loc="lower right")
    save_figure(figure, path)


def plot_score(name: str, score: Score, path: FilePath) -> None:
    """Plot the share of trials that have come within 1% by each tick."""
    figure, axes = new_plot(f"Time to the goal: {name}", "Tick", "Trials that came within 1% (%)")
    ticks = np.arange(201)
    axes.plot(ticks, 100 * np.searchsorted(np.sort(score.ticks), ticks, "right") / len(score.ticks))
    axes.set(xlim=(0, 200), ylim=(-3, 103))
    save_figure(figure, path)
