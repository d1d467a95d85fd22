"""What several arms and a teacher save on the SO-101, and how recordings load."""

import os
import tempfile
import time
import tracemalloc
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.guarded_run import real_arm
from marl_arm import Arm, Team, load_demonstrations
from marl_arm.experiments.protocol import evaluate
from marl_arm.experiments.pseudoinverse import pseudoinverse_teacher
from marl_arm.experiments.statistics import table
from marl_arm.ros.graph import discovery_environment, fleet_of, graph_nodes
from marl_arm.ros.parameters import Parameters
from marl_arm.ros.runtime import ros_runtime
from marl_arm.ros.setup import Setup

SEEDS = range(400, 405)
TICKS = (0, 1, 2, 3, 4, 5, 6, 8, 10, 15, 20, 30, 50, 70, 100, 150, 200, 300, 500, 1000)
#: Each is a share of trials, and the share of reach within which they must end.
BARS = ((0.95, 0.01), (0.99, 0.001))


def needed(train: Callable[[int, int], Team], start: int = 1) -> str:
    """For each of `BARS`, give the first of `TICKS` at which the median seed clears it."""
    first: dict[float, int] = {}
    for ticks in TICKS[start:]:
        scores = [evaluate(train(seed, ticks), 1000, seed) for seed in SEEDS]
        for bar, within in BARS:
            if np.median([score.success(within) for score in scores]) >= bar:
                first.setdefault(bar, ticks)
        if len(first) == len(BARS):
            break
    return " / ".join(str(first.get(bar, f"over {TICKS[-1]:,}")) for bar, _ in BARS)


def offline(arm: Arm, arms: int, demonstrations: int, seed: int, ticks: int) -> Team:
    """Teach, then explore."""
    team = Team(arm, seed)
    if demonstrations:
        team.teach(pseudoinverse_teacher(arm, demonstrations, seed))
    return team.learn(ticks, arms)


def over_ros(arm: Arm, arms: int, seed: int, ticks: int) -> Team:
    """Explore on PD arms that share over DDS, and take the first one's policy once it has all."""
    from rclpy.node import Node

    from marl_arm.errors import RosError
    from marl_arm.ros.one_process import call, start_nodes

    with tempfile.TemporaryDirectory() as folder, ros_runtime() as runtime:
        values = {"robot": str(arm.source), "tip": arm.tip_link, "seed": seed, "goal": "none"}
        values |= {"explore": ticks / 20, "save_to": f"{folder}/p.npz"}
        fleet = fleet_of(Setup.load(Parameters.read(values)), f"/teaching_{os.getpid()}", arms)
        user = runtime.add(Node, "user", namespace=next(iter(fleet)))
        for name, member in fleet.items():
            start_nodes(runtime, graph_nodes(member), member, name)
        runtime.spin_until(lambda: False, ticks / 20 + (1.3 if arms > 1 else 0.2))
        while True:
            try:
                team = Team.load(call(runtime, user, "save_policy"), arm)
            except RosError:
                continue
            if team.experience == ticks * arms:
                return team


def loading(arm: Arm, rows: int) -> list[object]:
    """Time a CSV file of that many rows at 100 Hz, from the disk into a team."""
    times = np.arange(rows) / 100
    values = np.column_stack(
        [times, np.sin(np.outer(times, np.linspace(0.3, 0.7, len(arm.joints))))]
    )
    with tempfile.TemporaryDirectory() as folder:
        header = ",".join(["time", *arm.joint_names])
        np.savetxt(
            path := Path(folder, "demo.csv"), values, "%.6f", ",", header=header, comments=""
        )
        began = time.process_time()
        Team(arm).teach(load_demonstrations(path, arm))
        seconds = time.process_time() - began
        tracemalloc.start()
        Team(arm).teach(load_demonstrations(path, arm))
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
    return [f"{rows:,}", f"{seconds:.2f}", f"{peak / 1e6:.0f}"]


def main() -> None:
    """Print Markdown tables."""
    os.environ.update(discovery_environment(network=False))
    arm = real_arm("so101")
    print(table(["Rows", "CPU s", "Peak MB"], [loading(arm, 10**power) for power in (4, 5, 6)]))
    rows = [
        [
            arms,
            needed(partial(offline, arm, arms, 0)),
            needed(partial(over_ros, arm, arms)),
            needed(partial(offline, arm, arms, 40), start=0),
        ]
        for arms in (1, 4, 9)
    ]
    print("\n" + table(["Arms", "Offline", "Over ROS", "After 40 demonstrations"], rows))


if __name__ == "__main__":
    main()
