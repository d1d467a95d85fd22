"""Reaching behind the guard with 150 ms of delay, a lagging servo and a noisy tip."""

import numpy as np

from benchmarks.guarded_run import REAL_ARMS, GuardedRun, real_arm
from marl_arm import Arm
from marl_arm.experiments.statistics import table
from marl_arm.safety.rules import Rules

GOALS = 200
#: Three ticks of delay at 20 Hz, a time constant of 72 ms, and noise on each axis.
FLAWS = {"delay": 3, "follow": 0.5, "noise": 5e-4}
EXPLORING_TICKS = 6000


def measure(arm: Arm, trained: bool) -> list[str]:
    """Return the share of goals within 1%, and of those after which the commands stood still."""
    run, errors, still = GuardedRun(arm, Rules(), 300, trained, **FLAWS), [], []
    for _ in range(0 if trained else EXPLORING_TICKS):
        run.tick(None)
    for _ in range(GOALS):
        goal = arm.tip(run.free_posture())
        errors.append(run.visit(goal)[1])
        for _ in range(60):
            run.tick(goal.tolist())
        still.append(np.ptp(run.commands[-20:], axis=0).max() == 0)
    return [f"{np.mean(np.less_equal(errors, 0.01)):.1%}", f"{np.mean(still):.1%}"]


def main() -> None:
    """Print a Markdown table."""
    arms = {"paper": Arm.paper()} | {name: real_arm(name) for name in REAL_ARMS}
    header = ["Arm", "Trained first: at 1%", "At rest", "From zero: at 1%", "At rest"]
    print(
        table(header, [[n, *measure(arm, True), *measure(arm, False)] for n, arm in arms.items()])
    )


if __name__ == "__main__":
    main()
