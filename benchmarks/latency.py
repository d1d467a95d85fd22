"""State-to-command latency of the graph, beside a bare relay with as many hops.

    python -m benchmarks.latency [--robot FILE --tip LINK] [--ticks N] [--raw]

A stand-in driver publishes `joint_states` and times the command that answers. The graph and the
relay run at once and take turns, so that both meet the same noise. The goal changes every 15
ticks, which keeps the agents at work.
"""

import os
import sys
import time
from array import array
from contextlib import ExitStack
from itertools import cycle
from pathlib import Path
from typing import Any

import click
import numpy as np
from geometry_msgs.msg import Point, PointStamped
from rclpy.node import Node
from sensor_msgs.msg import JointState
from std_srvs.srv import SetBool
from trajectory_msgs.msg import JointTrajectory

from benchmarks.processes import node_command, running
from benchmarks.relay import Relay
from marl_arm.cli.options import robot_options
from marl_arm.ros.graph import discovery_environment, graph_nodes
from marl_arm.ros.node import COMMANDS, RELIABLE
from marl_arm.ros.one_process import start_nodes
from marl_arm.ros.parameters import Parameters
from marl_arm.ros.runtime import Runtime, ros_runtime
from marl_arm.ros.setup import Setup

GOAL_EVERY = 15
WARM_UP = 100


class Driver(Node):
    """An ideal arm that times each command."""

    def __init__(self, setup: Setup, **options: Any) -> None:
        super().__init__("driver", **options)
        self.latencies: list[float] = []
        self.states = 0
        self._state = JointState(name=setup.arm.joint_names, position=setup.arm.home.tolist())
        self._tour = cycle(setup.tour(1000))
        self._sent = 0.0
        self._states = self.create_publisher(JointState, "joint_states", RELIABLE)
        self._goals = self.create_publisher(PointStamped, "goal", RELIABLE)
        self.explore = self.create_client(SetBool, "explore")
        self.create_subscription(JointTrajectory, "joint_trajectory", self._on_command, COMMANDS)

    def publish_state(self) -> None:
        """Start a tick."""
        self.states += 1
        self._sent = time.perf_counter()
        self._states.publish(self._state)

    def _on_command(self, message: JointTrajectory) -> None:
        self.latencies.append(time.perf_counter() - self._sent)
        self._state.position = array("d", message.points[0].positions)
        if len(self.latencies) % GOAL_EVERY == 0:
            x, y, z = next(self._tour)
            self._goals.publish(PointStamped(point=Point(x=x, y=y, z=z)))


def measure(setup: Setup, one_process: bool, ticks: int, raw: bool = False) -> None:
    """Run one layout, and print a row for exploring and a row for reaching."""
    ours, bare = f"/graph_{os.getpid()}", f"/relay_{os.getpid()}"
    joints = len(setup.arm.joints)
    specs = [spec for spec in graph_nodes(setup) if spec.executable != "arm_sim"]
    with ExitStack() as stack:
        runtime, processes = stack.enter_context(ros_runtime()), []
        if one_process:
            start_nodes(runtime, specs, setup, ours)
            for index in range(joints + 2):
                runtime.add(Relay, index, joints, raw, namespace=bare)
        else:
            relay = [sys.executable, "-m", "benchmarks.relay"]
            stack.enter_context(
                running(
                    [*relay, str(i), str(joints), str(int(raw)), bare] for i in range(joints + 2)
                )
            )
            processes = stack.enter_context(running(node_command(spec, ours) for spec in specs))
        drivers = [runtime.add(Driver, setup, namespace=name) for name in (ours, bare)]
        turns = cycle(drivers)
        drivers[0].create_timer(setup.period / 2, lambda: next(turns).publish_state())
        for mode in ("exploring", "reaching"):
            collect(runtime, drivers, WARM_UP)
            drivers[0].explore.call_async(SetBool.Request(data=mode == "exploring"))
            collect(runtime, drivers, WARM_UP)
            collect(runtime, drivers, ticks)
            _print_row("one process" if one_process else "process per node", mode, *drivers)
        if processes:
            agents = [
                p for p, s in zip(processes, specs, strict=True) if s.executable == "joint_agent"
            ]
            click.echo(f"\nLargest agent process: {max(map(_peak_megabytes, agents)):.0f} MB")


def collect(runtime: Runtime, drivers: list[Driver], ticks: int) -> None:
    """Start afresh, and run until each driver has timed that many ticks."""
    for driver in drivers:
        driver.latencies, driver.states = [], 0
    if not runtime.spin_until(lambda: all(len(d.latencies) >= ticks for d in drivers), 600):
        raise click.ClickException("the graph or the relay does not answer")


def _print_row(layout: str, mode: str, graph: Driver, relay: Driver) -> None:
    cells = [layout, mode]
    for percentile in (50, 99):
        ours, bare = (1e6 * np.percentile(d.latencies, percentile) for d in (graph, relay))
        cells.append(f"{ours:,.0f} / {bare:,.0f} = {ours / bare:.2f}")
    cells.append(f"{min(1, len(graph.latencies) / graph.states):.1%}")
    click.echo("| " + " | ".join(cells) + " |")


def _peak_megabytes(process: Any) -> float:
    status = Path(f"/proc/{process.pid}/status").read_text()
    return int(status.split("VmHWM:")[1].split()[0]) * 1024 / 1e6


@click.command(help=__doc__)
@robot_options
@click.option("--ticks", default=3000, show_default=True)
@click.option("--rate", default=100.0, show_default=True)
@click.option("--raw", is_flag=True, help="The relay passes bytes between its nodes.")
def main(ticks: int, raw: bool, **given: Any) -> None:
    """Print a Markdown table."""
    os.environ.update(discovery_environment(network=False))
    values = {name: value for name, value in given.items() if value}
    setup = Setup.load(Parameters.read(values | {"dynamics": "ideal", "explore": 1e6}))
    click.echo("| Layout | Mode | Median µs, graph / relay | p99 µs | States answered |")
    click.echo("|---|---|---|---|---|")
    for one_process in (True, False):
        measure(setup, one_process, ticks, raw)


if __name__ == "__main__":
    main()
