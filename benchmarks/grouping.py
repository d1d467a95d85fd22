"""Success on trees, and success and latency for each grouping of a 7-joint arm."""

import os

import numpy as np

from benchmarks.guarded_run import real_arm, real_file
from benchmarks.latency import WARM_UP, Driver, collect
from benchmarks.processes import node_command, running
from marl_arm import Arm, Team
from marl_arm.experiments.protocol import evaluate
from marl_arm.experiments.statistics import table
from marl_arm.ros.graph import discovery_environment, graph_nodes
from marl_arm.ros.parameters import Parameters
from marl_arm.ros.runtime import ros_runtime
from marl_arm.ros.setup import Setup

SEEDS = range(500, 503)
SIZES = (1, 2, 3, 4, 7)


def success(arm: Arm, ticks: int, groups: int = 1) -> str:
    """Return the worst seed's success at 1%."""
    teams = (Team(arm, seed, groups=groups).learn(ticks) for seed in SEEDS)
    return f"{min(evaluate(team, seed=team.settings.seed).success(0.01) for team in teams):.1%}"


def latency(arm: Arm, size: int) -> list[object]:
    """Time the graph with a process for each node."""
    values = {"robot": str(arm.source), "tip": arm.tip_link, "groups": size, "rate": 100}
    setup = Setup.load(Parameters.read(values | {"dynamics": "ideal", "explore": 0.5}))
    specs = [spec for spec in graph_nodes(setup) if spec.name != "arm_sim"]
    namespace = f"/grouping_{os.getpid()}_{size}"
    with ros_runtime() as runtime, running(node_command(spec, namespace) for spec in specs):
        driver = runtime.add(Driver, setup, namespace=namespace)
        driver.create_timer(setup.period, driver.publish_state)
        collect(runtime, [driver], WARM_UP)
        collect(runtime, [driver], 500)
    return [len(setup.groups), f"{1e6 * np.median(driver.latencies):,.0f}"]


def main() -> None:
    """Print Markdown tables."""
    os.environ.update(discovery_environment(network=False))
    allegro = real_file("allegro_hand_description/urdf/allegro_right_hand.urdf")
    trees = {
        "Allegro, 4 fingertips": Arm.from_urdf(
            allegro, [f"link_{n}.0_tip" for n in (3, 7, 11, 15)]
        ),
        "Baxter, 2 arms": Arm.from_urdf(
            real_file("baxter_description/urdf/baxter.urdf"), ["left_gripper", "right_gripper"]
        ),
        "hand.xacro, 3 fingertips on a moving wrist": Arm.from_urdf(
            "hand.xacro", ["tip_1", "tip_2", "tip_3"]
        ),
    }
    print(
        table(
            ["Tree", "All tips within 1%"],
            [[name, success(arm, 5000)] for name, arm in trees.items()],
        )
    )
    panda = real_arm("panda")
    rows = [[size, *latency(panda, size), success(panda, 3000, size)] for size in SIZES]
    print("\n" + table(["Joints per agent", "Agents", "Median latency (µs)", "At 1%"], rows))


if __name__ == "__main__":
    main()
