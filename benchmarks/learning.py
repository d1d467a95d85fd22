"""Success against experience on the paper's arm, over seeds."""

import numpy as np

from marl_arm import Arm, Team
from marl_arm.experiments.protocol import evaluate

SEEDS = range(100, 110)
CHECKPOINTS = (0, 10, 20, 30, 100, 1000)


def main() -> None:
    """Print a Markdown table."""
    print("| Ticks | At 5% | At 1% | At 0.1% | Median ticks to 1% | Travel |\n" + "|---" * 6 + "|")
    teams = {seed: Team(Arm.paper(), seed) for seed in SEEDS}
    for ticks in CHECKPOINTS:
        scores = [evaluate(t.learn(ticks - t.experience), seed=seed) for seed, t in teams.items()]
        cells = [f"{ticks:,}"]
        for share in (0.05, 0.01, 0.001):
            success = [100 * score.success(share) for score in scores]
            cells.append(f"{np.median(success):.1f} ({min(success):.1f})")
        median = np.median([np.median(score.ticks) for score in scores])
        cells.append(f"{median:g}" if np.isfinite(median) else "never")
        cells.append(f"{np.median([score.travel.mean() for score in scores]):.1f}")
        print("| " + " | ".join(cells) + " |")


if __name__ == "__main__":
    main()
