"""Taking every measurement, one after another on one core."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from benchmarks.compare.ablations import OURS
from benchmarks.compare.arms import MAKERS, PAPER, REACHING, arm_named
from benchmarks.compare.locking import locked_success
from benchmarks.compare.race import Run, race_peer, race_team
from benchmarks.compare.reaching import contest, pooled
from benchmarks.compare.scaling import LINKS, TickCost, long_snake, tick_cost
from benchmarks.compare.speed import StepCost, Throughput, step_cost, throughput
from benchmarks.compare.tuned import DEEP
from marl_arm.experiments.protocol import Score

POOLED = "Three makers' arms"


@dataclass
class Results:
    """Every list has one entry for each seed. Keys are arms, then controllers."""

    seeds: Sequence[int]
    trials: int
    reaching: dict[str, dict[str, list[Score]]] = field(default_factory=dict)
    races: dict[str, dict[str, list[Run]]] = field(default_factory=dict)
    locked: dict[str, list[list[float]]] = field(default_factory=dict)
    long_snake: list[Score] = field(default_factory=list)
    tick_costs: dict[int, list[TickCost]] = field(default_factory=dict)
    step_costs: list[StepCost] = field(default_factory=list)
    throughputs: dict[str, list[Throughput]] = field(default_factory=dict)


def measure(seeds: Sequence[int], trials: int, announce: Callable[[str], object]) -> Results:
    """Run the whole benchmark. `announce` is told as each part begins."""
    results = Results(seeds, trials)
    for name in REACHING:
        announce(f"Reaching: {name}")
        results.reaching[name] = contest(name, seeds, trials)
        results.throughputs[name] = [throughput(name, seed, trials) for seed in seeds]
    results.reaching[POOLED] = {
        label: list(
            map(pooled, zip(*(results.reaching[name][label] for name in MAKERS), strict=True))
        )
        for label in results.reaching[PAPER]
    }
    for name, peers in DEEP.items():
        announce(f"Learning from zero: {name}")
        arm = arm_named(name)
        results.races[name] = {OURS: [race_team(arm, seed, trials) for seed in seeds]}
        for label, settings in peers.items():
            results.races[name][label] = [race_peer(arm, settings, seed, trials) for seed in seeds]
    for name in PAPER, "Panda":
        announce(f"Locked joints: {name}")
        results.locked[name] = [locked_success(arm_named(name), seed, trials) for seed in seeds]
    announce("Long snakes")
    results.long_snake = [long_snake(seed, trials) for seed in seeds]
    for seed in seeds:
        for links in LINKS:
            results.tick_costs.setdefault(links, []).append(tick_cost(links, seed))
    announce("One step")
    results.step_costs = [step_cost(seed) for seed in seeds]
    return results
