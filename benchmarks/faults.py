"""How soon the guard holds after a fault, and whether memory stays flat.

    python -m benchmarks.faults [--faults N] [--hours H]

Faults strike the tests' mock driver, or an agent's process, while the arm is moving at the default
speed. The time runs until the last command of the hold has reached a listener.
"""

import os
import signal
import sys
import tempfile
import time
from itertools import cycle
from pathlib import Path

import click
import numpy as np

sys.path.append(str(Path(__file__).resolve().parents[1] / "test"))

from support.driving import ARM, JointTrajectory, Operator, driving

from marl_arm import Team
from marl_arm.experiments.statistics import table
from marl_arm.experiments.tour import Tour
from marl_arm.ros.graph import discovery_environment, graph_nodes
from marl_arm.ros.joint_reader import DISTRUST
from marl_arm.ros.one_process import start_nodes
from marl_arm.ros.parameters import Parameters
from marl_arm.ros.runtime import ros_runtime
from marl_arm.ros.setup import Setup
from marl_arm.ros.tour_node import TourNode

HEALTHY = {"silent": [], "frozen": [], "garbled": [], "ignore_commands": False}
FAULTS = {
    "all state stops": {"silent": ARM.joint_names},
    "one joint's state stops": {"silent": ["twist"]},
    "all state freezes": {"frozen": ARM.joint_names},
    "a moving joint's state freezes": {"frozen": ["pan"]},
    "a position is NaN": {"garbled": ["lift"]},
    "the arm is pushed": {},
    "an agent stops": {},
    "a rival publisher appears": {},
}


def set_off(user: Operator, rng: np.random.Generator) -> bool:
    """Get the arm up to speed. Say False if the guard holds unprovoked, as on a busy machine."""
    # The observer shares this process, and collecting a long record's garbage would stall it.
    for record in (user.commands, user.markers, user.errors, user.rewards, user.diagnostics):
        record.clear()
    del user.states[:-1], user.tips[:-1]
    user.enable()
    user.send_goal(ARM.tip([user.q[0] - np.copysign(1.5, user.q[0]), 0.4, 1.1, 0, 0.5, 0]))

    def moving() -> bool:
        return len(user.commands) >= 15 and np.abs(np.diff(user.sent[-10:, 0])).min() > 0.02

    user.wait(lambda: user.status == "fault" or moving())
    user.runtime.spin_until(lambda: False, 0.1 * rng.random())
    return user.status != "fault"


def time_to_hold(user: Operator, kind: str, rng: np.random.Generator) -> float:
    """Inject a fault, and put things right afterwards."""
    time.sleep(0.02 * rng.random())
    agent, struck, rival = user.processes["agent_3"], time.monotonic(), None
    if kind == "an agent stops":
        agent.send_signal(signal.SIGSTOP)
    elif kind == "a rival publisher appears":
        rival = user.create_publisher(JointTrajectory, "driver/command", 1)
    elif kind == "the arm is pushed":  # toward the middle, so that pushes never add up
        user.set(shift=[0, 0, 0, 0, 0, -float(np.copysign(0.6, user.q[5]))])
    else:
        user.set(**FAULTS[kind])
    user.wait_status("fault")
    user.runtime.spin_until(lambda: False, 0.3)
    held = user.command_times[-1] - struck
    agent.send_signal(signal.SIGCONT)
    if rival:
        user.destroy_publisher(rival)
    user.set(**HEALTHY)
    user.runtime.spin_until(lambda: False, DISTRUST + 0.3)
    return held


def hold_times(count: int) -> str:
    """Inject each kind of fault in turn."""
    times: dict[str, list[float]] = {kind: [] for kind in FAULTS}
    rng, unprovoked = np.random.default_rng(0), 0
    with tempfile.TemporaryDirectory() as folder:
        Team(ARM).learn(100).save(policy := Path(folder, "policy.npz"))
        with driving(policy, separate=["agent_3", "command_guard"], timeout="auto") as user:
            for _, kind in zip(range(count), cycle(FAULTS)):
                while not set_off(user, rng):
                    unprovoked += 1
                    user.runtime.spin_until(lambda: False, 1.0)
                times[kind].append(time_to_hold(user, kind, rng))
    rows = [[k, len(t), f"{np.median(t):.3f}", f"{max(t):.3f}"] for k, t in times.items() if t]
    header = ["Fault", "Count", "Median (s)", "Worst (s)"]
    return f"{table(header, rows)}\n\nHolds with no injected fault: {unprovoked}."


def memory_use(hours: float) -> str:
    """Run the guarded simulation in lock-step: explore for half the time, then tour."""
    values = {"robot": "six_joint_arm.xacro", "lockstep": True, "explore": 1800 * hours}
    setup = Setup.load(Parameters.read(values | {"collisions": True, "max_acceleration": 10}))
    tour, ticks, sizes = Tour(setup.arm, setup.tour(2000), 20, setup.motion.step), [0], []

    def see(view: object, _: object) -> list[float] | None:
        ticks[0] += 1
        return tour.see(*view[1:])

    with ros_runtime() as runtime:
        options = {"setup": setup, "namespace": f"/memory_{os.getpid()}"}
        runtime.add(TourNode, see, **options)
        start_nodes(runtime, graph_nodes(setup), **options)
        minutes = np.linspace(0, 60 * hours, 7)[1:]
        for minute in minutes:
            runtime.spin_until(lambda until=minute * 1200: ticks[0] >= until)
            pages = int(Path("/proc/self/statm").read_text().split()[1])
            sizes.append(f"{pages * os.sysconf('SC_PAGE_SIZE') / 1e6:.1f}")
    return table(["Simulated minutes", *(f"{m:g}" for m in minutes)], [["Resident MB", *sizes]])


@click.command(help=__doc__)
@click.option("--faults", default=100, show_default=True)
@click.option("--hours", default=1.0, show_default=True)
def main(faults: int, hours: float) -> None:
    """Print Markdown tables."""
    os.environ.update(discovery_environment(network=False))
    if hours:
        click.echo(memory_use(hours) + "\n")
    if faults:
        click.echo(hold_times(faults))


if __name__ == "__main__":
    main()
