"""The project's targets, and whether the measurements meet them."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from benchmarks.compare.ablations import OURS
from benchmarks.compare.arms import PAPER, REACHING, SNAKE
from benchmarks.compare.race import TARGET
from benchmarks.compare.reaching import PINK_BEST, pooled
from benchmarks.compare.results import POOLED, Results
from benchmarks.compare.tables import ratios
from marl_arm.experiments.statistics import table

#: The power of the joint count up to which a cost counts as linear. It allows for timing noise.
LINEAR = 1.1


class Target(NamedTuple):
    """A measured value, and the bound that it should keep."""

    figure: str
    value: float
    at_least: bool
    bound: float
    form: str = ".2f"

    @property
    def met(self) -> bool:
        return bool(self.value >= self.bound if self.at_least else self.value <= self.bound)


def targets(results: Results) -> str:
    """Tabulate every target."""
    rows = [
        [
            target.figure,
            f"{'≥' if target.at_least else '≤'} {target.bound:{target.form}}",
            format(target.value, target.form),
            "yes" if target.met else "**no**",
        ]
        for part in (_reaching, _learning, _bodies, _speed)
        for target in part(results)
    ]
    return table(["Figure", "Target", "Measured", "Met"], rows)


def _reaching(results: Results) -> Iterator[Target]:
    ours = [pooled(results.reaching[name][OURS]) for name in REACHING]
    for share, bound in (0.01, 0.99), (0.001, 0.98):
        worst = min(score.success(share) for score in ours)
        yield Target(f"Success at {100 * share:g}%, worst of four arms", worst, True, bound, ".1%")
    contest = results.reaching[POOLED]
    missed, ticks, travel = ratios(pooled(contest[OURS]), pooled(contest[PINK_BEST]))
    yield Target("Misses over pink's, three makers' arms", missed, False, 0.2, ".3f")
    yield Target("Median ticks to 1% over pink's", ticks, False, 1.25)
    yield Target("Travel over pink's", travel, False, 1.0)


def _learning(results: Results) -> Iterator[Target]:
    for name, bound in (PAPER, 100), (SNAKE, 1000):
        medians = {
            label: np.median([(run.ticks, run.seconds) for run in runs], axis=0)
            for label, runs in results.races[name].items()
        }
        ours = medians.pop(OURS)
        ticks, seconds = np.min(list(medians.values()), axis=0) / ours
        yield Target(f"{name}: best deep RL's experience over ours", ticks, True, bound, ",.0f")
        yield Target(f"{name}: best deep RL's CPU time over ours", seconds, True, 20, ",.0f")


def _bodies(results: Results) -> Iterator[Target]:
    success = pooled(results.long_snake).success(0.01)
    yield Target("100 joints after 300 ticks, success at 1%", success, True, TARGET, ".1%")
    (few, small), *_, (many, large) = results.tick_costs.items()
    growth = np.log(np.median(large, axis=0) / np.median(small, axis=0)) / math.log(many / few)
    for cost, power in ("Time", growth[:2].max()), ("Memory", growth[2:].max()):
        yield Target(f"{cost} per tick, as a power of the joint count", power, False, LINEAR)
    for name, seeds in results.locked.items():
        worst = np.mean(seeds, axis=0).min()
        yield Target(f"{name}: success with the worst joint locked", worst, True, 0.95, ".1%")


def _speed(results: Results) -> Iterator[Target]:
    step = np.median([cost.team / cost.ppo for cost in results.step_costs])
    yield Target("`team.step` over PPO `predict`", float(step), False, 2.0)
    rate = min(np.median([a / b for a, b in rates]) for rates in results.throughputs.values())
    yield Target("Batched arm-ticks per second over pink's, worst arm", rate, True, 10, ".1f")
