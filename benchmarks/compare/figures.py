"""The measurements as plots."""

import numpy as np
from matplotlib.figure import Figure

from benchmarks.compare.ablations import OURS, OURS_NO_MAP, RULE
from benchmarks.compare.arms import MAKERS
from benchmarks.compare.race import TARGET
from benchmarks.compare.reaching import ESTIMATOR, PINK_BEST, pooled
from benchmarks.compare.results import Results
from marl_arm.experiments.plots import new_plot
from marl_arm.experiments.protocol import TICKS

#: Each controller's colour and line.
STYLES = {OURS: "C0-", OURS_NO_MAP: "C0:", RULE: "C2--", PINK_BEST: "C6-", ESTIMATOR: "C7-"}


def reaching(results: Results) -> Figure:
    """Plot the share of trials that have yet to come within 1%, tick by tick."""
    figure, ticks = Figure(figsize=(9.6, 3.9), layout="constrained"), np.arange(TICKS + 1)
    for axes, name in zip(figure.subplots(1, len(MAKERS), sharey=True), MAKERS, strict=True):
        for label, style in STYLES.items():
            arrivals = pooled(results.reaching[name][label]).ticks
            axes.plot(ticks, 100 * np.mean(arrivals > ticks[:, None], axis=1), style, label=label)
        axes.set(title=name, xlabel="Tick", xlim=(0, TICKS), yscale="log", ylim=(0.05, 110))
        axes.yaxis.set_major_formatter("{x:g}")
        axes.grid(alpha=0.3)
    figure.axes[0].set_ylabel("Trials not yet within 1% (%)")
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=len(STYLES))
    return figure


def learning(results: Results) -> Figure:
    """Plot each seed's success against experience, up to its crossing."""
    figure = Figure(figsize=(9.6, 3.9), layout="constrained")
    panels = figure.subplots(1, len(results.races), sharey=True)
    for axes, (name, race) in zip(panels, results.races.items(), strict=True):
        for colour, (label, runs) in zip(("C0", "C1", "C3"), race.items(), strict=False):
            for run in runs:
                experience, success = np.transpose(run.curve)
                [line] = axes.plot(experience, 100 * success, colour, alpha=0.7, linewidth=1)
                axes.plot(experience[-1], 100 * success[-1], f"{colour}o", markersize=4)
            line.set_label(label)
        axes.axhline(100 * TARGET, color="grey", linestyle=":")
        axes.set(title=name, xlabel="Experience (ticks)", xscale="log", ylim=(-3, 103))
        axes.xaxis.set_major_formatter("{x:,.0f}")
        axes.grid(alpha=0.3)
    panels[0].set_ylabel("Goals reached within 1% (%)")
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=3)
    return figure


def scaling(results: Results) -> Figure:
    """Plot a tick's costs against the number of joints."""
    figure, axes = new_plot("Cost of a tick", "Joints", "Multiple of the shortest snake's")
    links = np.array(list(results.tick_costs))
    costs = np.median(list(results.tick_costs.values()), axis=1)
    labels = "Time, learning", "Time, reaching", "Peak memory in a tick", "Memory of the team"
    axes.loglog(links, costs / costs[0], "o-", label=labels)
    axes.loglog(links, links / links[0], "k:", label="Linear")
    for axis in axes.xaxis, axes.yaxis:
        axis.set_major_formatter("{x:,.0f}")
    axes.legend()
    return figure
