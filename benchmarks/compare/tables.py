"""The measurements as Markdown tables."""

import numpy as np

from benchmarks.compare.ablations import OURS
from benchmarks.compare.arms import MAKERS
from benchmarks.compare.cells import SCORE_HEADER, misses, ranged, score_cells, shares
from benchmarks.compare.reaching import PINK_BEST, PINK_DAMPED, PINK_FRUGAL, pooled
from benchmarks.compare.results import POOLED, Results
from benchmarks.compare.scaling import LONG, LONG_TICKS
from marl_arm.experiments.protocol import Score
from marl_arm.experiments.statistics import table


def reaching(results: Results) -> str:
    """Tabulate each controller on each arm."""
    rows = [
        [name * (label == OURS), label, f"{misses(pooled(scores)):,}", *score_cells(scores)]
        for name, contest in results.reaching.items()
        for label, scores in contest.items()
    ]
    return table(["Arm", "Controller", "Misses", *SCORE_HEADER], rows)


def ratios(ours: Score, theirs: Score) -> tuple[float, float, float]:
    """Divide our misses, median ticks and travel by a peer's."""
    return (
        misses(ours) / misses(theirs) if misses(theirs) else np.nan,
        float(np.median(ours.ticks) / np.median(theirs.ticks)),
        float(ours.travel.mean() / theirs.travel.mean()),
    )


def against_pink(results: Results) -> str:
    """Tabulate our figures as multiples of pink's."""
    rows = []
    for label in PINK_BEST, PINK_DAMPED, PINK_FRUGAL:
        for name in *MAKERS, POOLED:
            contest = results.reaching[name]
            missed, ticks, travel = ratios(pooled(contest[OURS]), pooled(contest[label]))
            rows.append([label, name, f"{missed:.3f}", f"{ticks:.2f}", f"{travel:.2f}"])
    return table(["Against", "Arm", "Misses", "Median ticks to 1%", "Travel"], rows)


def crossings(results: Results) -> str:
    """Tabulate the cost of getting to 95% at 1%."""
    rows = [
        [
            name,
            label,
            ranged(r.ticks for r in runs),
            ranged((1e3 * r.seconds for r in runs), ",.1f"),
        ]
        for name, race in results.races.items()
        for label, runs in race.items()
    ]
    return table(["Arm", "Learner", "Experience (ticks)", "CPU time (ms)"], rows)


def trained(results: Results) -> str:
    """Tabulate each learner's score at the end of its training."""
    rows = [
        [name, label, f"{runs[0].final[0]:,}", *score_cells([run.final[1] for run in runs])]
        for name, race in results.races.items()
        for label, runs in race.items()
    ]
    return table(["Arm", "Learner", "Experience", *SCORE_HEADER], rows)


def locked(results: Results) -> str:
    """Tabulate success with each joint locked."""
    most = max(len(seeds[0]) for seeds in results.locked.values())
    rows = [
        [name, *map(shares, np.transpose(seeds)), *[""] * (most - len(seeds[0]))]
        for name, seeds in results.locked.items()
    ]
    return table(["Locked joint", *range(1, most + 1)], rows)


def long_snake(results: Results) -> str:
    """Tabulate the long snake's score."""
    row = [LONG, LONG_TICKS, *score_cells(results.long_snake)]
    return table(["Joints", "Experience", *SCORE_HEADER], [row])


def tick_costs(results: Results) -> str:
    """Tabulate a tick's time and memory."""
    rows = []
    for links, costs in results.tick_costs.items():
        learning, reaching, tick_bytes, team_bytes = np.median(costs, axis=0)
        times = f"{1e3 * learning:.2f}", f"{1e3 * reaching:.2f}"
        rows.append([f"{links:,}", *times, f"{tick_bytes / 1e3:,.0f}", f"{team_bytes / 1e6:.1f}"])
    header = "Learning tick (ms)", "Reaching tick (ms)", "Peak in a tick (kB)", "Whole team (MB)"
    return table(["Joints", *header], rows)


def step_costs(results: Results) -> str:
    """Tabulate the time of one call."""
    calls = "`team.step`", "PPO `predict`", "pink `solve_ik`, with its kinematics"
    micros = 1e6 * np.transpose(results.step_costs)
    return table(["Call", "CPU time (µs)"], zip(calls, map(ranged, micros), strict=True))


def throughputs(results: Results) -> str:
    """Tabulate arm-ticks per second."""
    rows = [
        [
            name,
            *(f"{rate:,.0f}" for rate in np.median(rates, axis=0).round(-2)),
            ranged((rate.team / rate.pink for rate in rates), ".1f"),
        ]
        for name, rates in results.throughputs.items()
    ]
    return table(["Arm", "marl_arm (arm-ticks/s)", "pink (arm-ticks/s)", "Ratio"], rows)
