"""Grid searches for the classical peers: `python -m benchmarks.compare.tune`."""

from functools import partial
from itertools import product

from benchmarks.compare.arms import REACHING, arm_named
from benchmarks.compare.broyden import Broyden, BroydenSettings
from benchmarks.compare.pink_peer import PinkPeer, PinkSettings
from marl_arm.experiments.protocol import Score, Trials, run_trials

SEED, TRIALS = 0, 300
PINK = [PinkSettings(*values) for values in product((0.001, 0.01, 0.1, 1.0, 10.0), (0.5, 1.0))]
BROYDEN = [
    BroydenSettings(*values) for values in product((0.01, 0.1, 1.0), (0.0, 0.1, 0.3), (2, 6, 200))
]


def by_misses(score: Score) -> tuple[float, ...]:
    """Rank by misses at 1%, then at 0.1%, then by ticks."""
    return -score.success(0.01), -score.success(0.001), score.ticks.clip(max=200).mean()


def main() -> None:
    """Print every setting's figures, and then the best, for each arm."""
    for name in REACHING:
        arm = arm_named(name)
        run = partial(run_trials, arm, Trials.draw(arm, TRIALS, SEED))
        pink = {settings: run(PinkPeer(arm, settings).start) for settings in PINK}
        broyden = {settings: run(partial(Broyden, arm, settings, SEED)) for settings in BROYDEN}
        for scores in pink, broyden:
            for settings, score in scores.items():
                print(f"  {settings}: {score.summary()}")
            print(name, "fewest misses:", min(scores, key=lambda key: by_misses(scores[key])))
        print(name, "least travel:", min(pink, key=lambda key: pink[key].travel.mean()), flush=True)


if __name__ == "__main__":
    main()
