"""One run of `marl-arm sim` or `drive`: starting the graph, and telling the user how it goes."""

import os
import sys
import time
from dataclasses import asdict

import click

from marl_arm.cli.printing import arm_facts, arm_line, print_json, progress_display
from marl_arm.errors import RosError
from marl_arm.experiments.tour import Tour, Visit
from marl_arm.learning.plan import Status
from marl_arm.robot.lanes import Vector
from marl_arm.ros.bulletin import View
from marl_arm.ros.graph import graph_nodes
from marl_arm.ros.one_process import call, start_nodes
from marl_arm.ros.runtime import Runtime, StopRequest
from marl_arm.ros.setup import Setup
from marl_arm.ros.tour_node import TourNode

#: The seconds spent listening for a graph that already uses the namespace.
DISCOVERY = 0.4
#: Discovery can take this many seconds.
NEWCOMER = 3.0
#: Seconds for which a simulated tour waits out a fault.
PATIENCE = 10.0


class GraphRun:
    """Watches the graph through its public topics, as any user's node could."""

    def __init__(
        self,
        fleet: dict[str, Setup],
        goals: int | None = None,
        animation: str | None = None,
        as_json: bool = False,
        use_sim_time: bool = False,
    ) -> None:
        self._fleet = fleet
        self._namespace, setup = next(iter(fleet.items()))
        self._setup, self._animation, self._as_json = setup, animation, as_json
        self._nodes = {name: graph_nodes(member, use_sim_time) for name, member in fleet.items()}
        arm, rate = setup.real_arm, setup.parameters.rate
        self._tour = Tour(arm, setup.tour(goals), rate, setup.motion.step) if goals else None
        self._recording = None
        if animation:
            from marl_arm.experiments.animation import Recording

            self._recording = Recording(arm, rate, setup.explore_ticks)
        self._explored = 0
        self._unheard = self._stuck = False
        self._moved = time.monotonic()
        self._status = Status.WAITING.value
        self._view: View | None = None
        self._saved: str | None = None
        self._display = progress_display()
        self._bar = self._display.add_task("starting", total=None)

    def run(self, runtime: Runtime, stop: StopRequest) -> None:
        """Run until the tour is over or the user stops it."""
        setup, tour, namespace = self._setup, self._tour, self._namespace
        observed_here = self._nodes[namespace][0].name == "error_observer"
        self._say(arm_line(setup.real_arm))
        node = runtime.add(TourNode, self._see, setup=setup, namespace=namespace)
        rival = RosError(f"another graph runs in {namespace}; choose another --namespace")
        if observed_here and runtime.spin_until(lambda: node.count_publishers("status"), DISCOVERY):
            raise rival
        if not setup.simulated:
            self._introduce_driver(namespace.rstrip("/"))
        for name, member in self._fleet.items():
            start_nodes(runtime, self._nodes[name], member, name)
        if tour is None and setup.simulated:
            topics = ", ".join(
                f"{name.rstrip('/')}/{tip}goal" for name in self._fleet for tip in setup.tip_topics
            )
            self._say(f"Following {topics} until Ctrl-C")

        started = time.monotonic()

        def finished() -> bool:
            # Of two graphs in one namespace, the newcomer leaves.
            if time.monotonic() - started < NEWCOMER and node.count_publishers("status") > 1:
                raise rival
            if tour and not tour.done and self._view and node.reader.status == Status.WAITING:
                node.send(tour.goal)  # it was dropped, by a refused goal or by disabling
            self._show(node.reader.status)
            self._watch(node.reader.status)
            return stop.made or self._unheard or self._stuck or (tour is not None and tour.done)

        with self._display:
            runtime.spin_until(finished)
        if setup.parameters.save_to and observed_here:
            call(runtime, node, "enable", False)
            self._saved = call(runtime, node, "save_policy")

    def _watch(self, status: str) -> None:
        """Give up a simulated tour that cannot go on. The observer has logged why."""
        now = time.monotonic()
        if status != Status.FAULT:
            self._moved = now
        self._stuck = bool(self._tour) and self._setup.simulated and now - self._moved > PATIENCE

    def _introduce_driver(self, namespace: str) -> None:
        setup = self._setup
        if not setup.arm.known:
            self._say("With no model, nothing checks for collisions. Call explore to learn the arm")
        elif not setup.policy:
            self._say("No policy was given, so the team learns in simulation first")
        speed = setup.motion.step * setup.parameters.rate
        self._say(
            f"Reading {setup.state_topic}; commanding {setup.command_topic} at {speed:.2g} rad/s"
        )
        self._say(
            "The guard is no emergency stop. Nothing is sent until you run:\n"
            f"  ros2 service call {namespace}/enable std_srvs/srv/SetBool '{{data: true}}'"
        )

    def report(self) -> None:
        """Write the animation, and print the summary."""
        tour, explored = self._tour, self._explored * self._setup.period
        if self._animation and self._recording and self._recording.moments:
            self._say(f"Drawing {self._animation}")
            self._recording.save(self._animation)
        else:
            self._animation = None
        if self._as_json:
            result = {"arm": arm_facts(self._setup.real_arm), "explored_seconds": explored}
            if tour:
                result |= tour.summary() | {"visits": [asdict(visit) for visit in tour.visits]}
            print_json(result | {"policy": self._saved, "animation": self._animation})
            return
        if tour:
            figures = tour.summary()
            if not tour.done:
                click.echo("The tour was stopped early.")
            click.echo(
                f"After {explored:g} s of exploring, {figures['held']} of {figures['goals']} goals "
                "were reached and held within 1% of reach "
                f"({10 * self._setup.real_arm.reach:.3g} mm)."
            )
        for path in filter(None, (self._saved, self._animation)):
            click.echo(f"Wrote {path}")

    def check_outcome(self) -> None:
        """Fail if a tour stuck, or did not hold a single goal."""
        if self._stuck:
            raise RosError(f"the tour was given up: the arm held for {PATIENCE:g} s; see above")
        if self._tour and self._tour.done and not self._tour.summary()["held"]:
            raise RosError("no goal of the tour was reached")

    def _see(self, view: View, q: list[float]) -> list[float] | None:
        tour = self._tour
        if tour and tour.done:
            return None
        self._view = view
        self._explored += view.status == Status.EXPLORING
        self._tell(view.status, view)
        if self._recording:
            self._recording.add(view.status, q, view.tip, view.goal)
        if tour is None:
            return None
        visited = len(tour.visits)
        goal = tour.see(view.status, view.tip, view.goal)
        if len(tour.visits) > visited:
            self._say(f"goal {visited + 1:>3}  {_visit_line(tour.visits[-1])}")
        return goal

    def _tell(self, status: str, view: View | None) -> None:
        """Print a line when the status changes. A tour prints one per goal instead."""
        if status == self._status:
            return
        self._status = status
        if status == Status.EXPLORING and self._explored < self._setup.explore_ticks:
            self._say(f"exploring for {self._setup.explore_ticks:,} ticks")
        elif view is None or status == Status.EXPLORING:
            self._say(status)
        elif self._tour is None:
            self._say(f"{status:<9} {_point(view.goal)}  error {1000 * view.distance:.3f} mm")

    def _show(self, status: str) -> None:
        if status in (Status.WAITING, Status.DISABLED, Status.FAULT):
            self._tell(status, None)
            self._display.update(self._bar, description=status, completed=0, total=1)
        elif status == Status.EXPLORING:
            total = max(self._setup.explore_ticks, self._explored)
            self._display.update(
                self._bar, description=status, completed=self._explored, total=total
            )
        elif self._view:
            share = self._view.distance / self._setup.real_arm.reach
            label = f"{status}, error {1000 * self._view.distance:8.3f} mm"
            self._display.update(self._bar, description=label, completed=max(0, 1 - share), total=1)

    def _say(self, line: str) -> None:
        """Print above the bar. With --json, standard output holds the JSON alone."""
        if self._display.disable or not (self._as_json or sys.stdout.isatty()):
            try:
                click.echo(line, err=self._as_json)
            except OSError:  # The reader has gone. End as after Ctrl-C, and keep what was learned.
                os.dup2(os.open(os.devnull, os.O_WRONLY), 2 if self._as_json else 1)
                self._unheard = True
        else:
            self._display.console.out(line, highlight=False)


def _point(point: Vector) -> str:
    return "(" + ", ".join(f"{round(value, 3) + 0:6.3f}" for value in point) + ")"


def _visit_line(visit: Visit) -> str:
    return (
        f"{_point(visit.goal)}  {visit.status:<8} in {visit.seconds:5.2f} s  "
        f"error {1000 * visit.error:.3f} mm"
    )
