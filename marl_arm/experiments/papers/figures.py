"""The papers' figures, drawn from the numbers of `marl-arm reproduce`."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from marl_arm.experiments.plots import band, new_plot
from marl_arm.learning.paper.epochs import START
from marl_arm.robot.arm import Arm

Numbers = Mapping[str, Any]
Figures = Iterator[tuple[str, Figure]]


def _panels(titles: Sequence[str], x_label: str, y_label: str) -> tuple[Figure, Any]:
    figure = Figure(figsize=(4 * len(titles), 3.8), layout="constrained")
    panels = figure.subplots(1, len(titles), sharex=True, sharey=True)
    for axes, title in zip(panels, titles, strict=True):
        axes.set(title=title, xlabel=x_label)
        axes.grid(alpha=0.3)
    panels[0].set_ylabel(y_label)
    return figure, panels


def error_curves(numbers: Numbers) -> Figures:
    """Figures 9 and 10, and the error late in each epoch."""
    titles = [f"s = {decay}" for decay in numbers["decays"]]
    figure, panels = _panels(titles, "Step", "Error (cm), median and quartiles")
    curves = numbers["error_cm_by_decay_epoch_step"]
    for decay, axes in enumerate(panels):
        for index, epoch in enumerate(numbers["epochs"]):
            band(axes, None, curves, f"epoch {epoch}", (decay, index))
    panels[0].set_ylim(bottom=0)
    panels[-1].legend()
    yield "figures-9-10.png", figure

    figure, axes = new_plot("Error over an epoch's last 100 steps", "Epoch", "Error (cm)")
    for decay, title in enumerate(titles):
        band(axes, None, numbers["late_error_cm_by_decay_epoch"], title, (decay,))
    band(axes, None, numbers["independent_late_error_cm_by_epoch"], "independent, s = 0.35")
    axes.set_yscale("log")
    axes.set_yticks([0.2, 0.3, 0.5, 1, 2, 4], ["0.2", "0.3", "0.5", "1", "2", "4"])
    axes.minorticks_off()
    axes.legend()
    yield "error-by-epoch.png", figure


def table_two(numbers: Numbers) -> Figures:
    """Figure 11."""
    arm, columns = Arm.paper(), numbers["columns"]
    titles = list(dict.fromkeys(c["name"] for c in columns if c["name"].startswith("s =")))
    figure, panels = _panels(titles, "x (cm)", "y (cm)")
    for axes, title in zip(panels, titles, strict=True):
        sticks = [
            ("start", "0.6", np.degrees(START)),
            ("pseudoinverse", "k", columns[1]["degrees"]),
        ]
        for column in (column for column in columns if column["name"] == title):
            colour = "tab:orange" if column["source"] == "paper" else "tab:blue"
            sticks.append((column["source"], colour, column["degrees"]))
        lines = {}
        for label, colour, degrees in sticks:
            x, y, _ = 100 * arm.skeleton(np.radians(degrees).tolist()).T
            [lines[label]] = axes.plot(x, y, "o-", color=colour, markersize=3, alpha=0.8)
        [lines["goal"]] = axes.plot(*numbers["goal_cm"][:2], "g*", markersize=14)
        axes.set_aspect("equal")
    panels[0].legend(lines.values(), lines.keys(), loc="upper left", fontsize="small")
    panels[0].set_xlim(-3.5, 8)
    yield "figure-11.png", figure


def new_goals(numbers: Numbers) -> Figures:
    """Figure 12."""
    figure, axes = new_plot("Error on new goals", "Disc radius (cm)", "Error (cm)")
    for learner in ("paper", "default"):
        band(axes, numbers["radii_cm"], numbers[f"{learner}_error_cm"], f"{learner} learner")
    axes.set_xticks(numbers["radii_cm"])
    axes.legend()
    yield "figure-12.png", figure


def concurrent(numbers: Numbers) -> Figures:
    """Figures 3 to 5 of the second paper."""
    success = numbers["success_percent"]
    groups = {
        "Team size": [name for name in success if "taught" not in name],
        "1 agent and a teacher": ["1 agent", "1 agent, taught"],
        "9 agents and a teacher": ["9 agents", "9 agents, taught"],
    }
    figure, panels = _panels(list(groups), "Episodes", "Balls caught (%), with 95% interval")
    for axes, names in zip(panels, groups.values(), strict=True):
        for name in names:
            band(axes, numbers["episodes"], success[name], name)
        axes.axhline(numbers["ceiling_percent"], color="k", linestyle=":", label="can be caught")
        axes.legend(loc="lower right", ncols=2, fontsize="small")
    panels[0].set_ylim(bottom=0)
    yield "figures-3-5.png", figure


def several_arms(numbers: Numbers) -> Figures:
    """The same plots, on arms."""
    titles = ["No teacher", "With a teacher"]
    figure, panels = _panels(titles, "Ticks per arm", "Goals within 1% (%), with 95% interval")
    success = numbers["success_percent_by_teacher_arms_ticks"]
    for taught, axes in enumerate(panels):
        for row, arms in enumerate(numbers["arms"]):
            band(
                axes,
                numbers["ticks_per_arm"],
                success,
                f"{arms} arm{'s' * (arms > 1)}",
                (taught, row),
            )
    panels[0].set_xscale("symlog", linthresh=2, linscale=0.4)
    panels[0].set_xticks(numbers["ticks_per_arm"], numbers["ticks_per_arm"])
    panels[0].legend()
    yield "several-arms.png", figure
