"""The report's text, written from the numbers of `marl-arm reproduce`."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from marl_arm.experiments.papers.arm_study import DEFAULT_LEARNER_TICKS
from marl_arm.experiments.papers.arms_study import DEMONSTRATIONS, ROBOT, TRIALS
from marl_arm.experiments.statistics import spread, table

Numbers = Mapping[str, Any]


def error_curves(numbers: Numbers) -> str:
    """Figures 9 and 10."""
    late, epochs = numbers["late_error_cm_by_decay_epoch"], numbers["epochs"]
    rows = [
        [f"s = {decay}", *(spread(late, ".2f", index, epoch - 1) for epoch in epochs)]
        for index, decay in enumerate(numbers["decays"])
    ]
    alone = numbers["independent_late_error_cm_by_epoch"]
    rows.append(["Independent, s = 0.35", *(spread(alone, ".2f", epoch - 1) for epoch in epochs)])
    return (
        "## Karigiannis and Tzafestas, figures 9 and 10: error while learning\n\n"
        f"The mean error in cm over an epoch's last 100 steps: the median of {numbers['repeats']} "
        "seeds, with the quartiles.\n\n" + table(["Learner", *(f"Epoch {e}" for e in epochs)], rows)
    )


def table_two(numbers: Numbers) -> str:
    """Table II."""
    rows = [
        [
            c["name"],
            c["source"],
            *(f"{angle:.1f}" for angle in c["degrees"]),
            f"{c['error_cm']:.2f}",
            f"{c['degrees_from_start']:.0f}",
        ]
        for c in numbers["columns"]
    ]
    x, y, _ = numbers["goal_cm"]
    moved = np.round(numbers["degrees_from_start_by_decay"]["value"]).astype(int)
    return (
        "## Karigiannis and Tzafestas, Table II and figure 11: the solutions\n\n"
        f"The goal is at ({x:.2f}, {y:.2f}) cm. With joint 1 held, the pseudoinverse differs from "
        f"the paper's by {numbers['largest_pseudoinverse_difference_degrees']:.2f}° at most. "
        "Learned rows are the last posture of epoch 200, for the first three seeds. Over all "
        f"seeds, the median distance from the start is "
        f"{', '.join(f'{m}°' for m in moved)}, by rising s.\n\n"
        + table(["Method", "Source", "q1", "q2", "q3", "q4", "Error (cm)", "From start (°)"], rows)
    )


def new_goals(numbers: Numbers) -> str:
    """Figure 12."""
    rows = [
        [
            radius,
            spread(numbers["paper_error_cm"], ".2f", i),
            spread(numbers["default_error_cm"], ".4f", i),
        ]
        for i, radius in enumerate(numbers["radii_cm"])
    ]
    return (
        "## Karigiannis and Tzafestas, figure 12: new goals\n\n"
        "Five goals in each disc round the trained goal, each tried for 500 steps from the start, "
        "without exploring. The mean error in cm over the last 100 steps: the median of "
        f"{numbers['repeats']} seeds, with the quartiles. The paper's learner (s = 0.35) had "
        f"100,000 ticks on one goal. The default learner had {DEFAULT_LEARNER_TICKS} on goals of "
        "its own.\n\n" + table(["Radius (cm)", "Paper's learner", "Default learner"], rows)
    )


def concurrent(numbers: Numbers) -> str:
    """The second paper's figures."""
    shown = (0, 1, 5, 10)
    rows = [
        [name, *(spread(success, ".1f", index) for index in shown)]
        for name, success in numbers["success_percent"].items()
    ]
    claims = [
        [claim, spread(lead, ".1f"), "yes" if lead["low"] > 0 else "not shown"]
        for claim, lead in numbers["lead_points"].items()
    ]
    return (
        "## Uc Cetina, figures 3 to 5: concurrent agents and a teacher\n\n"
        f"Per cent of 500 balls caught: the mean of {numbers['repeats']} repeats, with its 95% "
        f"bootstrap interval. Only {numbers['ceiling_percent']:.1f}% of balls can be caught.\n\n"
        + table(["Team", *(f"{numbers['episodes'][i]:,} episodes" for i in shown)], rows)
        + "\n\n"
        + table(["Claim", "Lead in points", "Holds"], claims)
    )


def several_arms(numbers: Numbers) -> str:
    """The second paper's idea on arms."""
    success, ticks = numbers["success_percent_by_teacher_arms_ticks"], numbers["ticks_per_arm"]
    rows = [
        [
            arms,
            "yes" if taught else "no",
            *(spread(success, ".0f", taught, row, i) for i in range(len(ticks))),
        ]
        for taught in (0, 1)
        for row, arms in enumerate(numbers["arms"])
    ]
    return (
        "## Uc Cetina's architecture on arms\n\n"
        f"Per cent of {TRIALS} goals that `{ROBOT}` reaches to 1%, against the ticks that each arm "
        f"has explored: the mean of {numbers['repeats']} seeds, with its 95% bootstrap interval. "
        f"The teacher first gives {DEMONSTRATIONS} demonstrations of up to 40 ticks.\n\n"
        + table(["Arms", "Teacher", *ticks], rows)
    )
