"""Three hosts, each a network namespace with no way out but a bridge to the other two."""

import json
import os
import select
import shutil
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

import numpy as np
import pytest
from support.command import COMMAND

from benchmarks.processes import running
from marl_arm import Team

pytest.importorskip("rclpy")


def ip(line):
    subprocess.run(["ip", *line.split()], check=True, capture_output=True)


@contextmanager
def three_hosts():
    switch, *hosts = names = [f"marl{os.getpid()}{letter}" for letter in "sabc"]
    try:
        try:
            for name in names:
                ip(f"netns add {name}")
            ip(f"-n {switch} link add name lan up type bridge mcast_snooping 0")
        except (OSError, subprocess.CalledProcessError):
            pytest.skip("network namespaces cannot be made here")
        for number, host in enumerate(hosts, start=1):
            ip(f"-n {switch} link add name port{number} type veth peer name eth0 netns {host}")
            ip(f"-n {switch} link set port{number} master lan up")
            ip(f"-n {host} address add 10.77.0.{number}/24 dev eth0")
            for line in ("link set lo up", "link set eth0 up", "route add 224.0.0.0/4 dev eth0"):
                ip(f"-n {host} {line}")
        yield switch, hosts
    finally:
        for name in names if shutil.which("ip") else ():
            subprocess.run(["ip", "netns", "delete", name], capture_output=True)


def on(host, *command):
    return [
        "ip",
        "netns",
        "exec",
        host,
        "env",
        "ROS_AUTOMATIC_DISCOVERY_RANGE=SUBNET",
        *map(str, command),
    ]


def sim(host, name, *more):
    return on(host, *COMMAND, "sim", "--network", "--fleet", "lab", "--namespace", name, *more)


class Watcher:
    def __init__(self, process):
        self.pipe, self.buffer, self.latest = process.stdout.fileno(), b"", {}

    def until(self, condition):
        deadline = time.monotonic() + 60
        while not condition(self.latest):
            assert time.monotonic() < deadline, self.latest
            if select.select([self.pipe], [], [], 0.2)[0]:
                *lines, self.buffer = (self.buffer + os.read(self.pipe, 1 << 16)).split(b"\n")
                self.latest |= {(arm, kind): value for arm, kind, value in map(json.loads, lines)}

    def statuses(self, **wanted):
        self.until(lambda seen: all(seen.get((f"/{a}", "status")) == s for a, s in wanted.items()))


def test_a_fleet_survives_a_partition_and_a_killed_process(arm, tmp_path):
    """Arm a has two of its agents on the third host, where arm c lives too."""
    script = Path(__file__).parents[1] / "support" / "fleet_watcher.py"
    with three_hosts() as (switch, (first, second, third)), ExitStack() as stack:
        process = subprocess.Popen(
            on(second, sys.executable, script, "/a", "/b", "/c"), stdout=subprocess.PIPE
        )
        stack.enter_context(process)
        stack.callback(process.kill)
        watcher, saves = Watcher(process), [tmp_path / f"{name}.npz" for name in "abc"]
        commands = [
            sim(first, "a", "--explore", 10, "--nodes=-agent_3 -agent_4", "--save", saves[0]),
            sim(second, "b", "--explore", 12),
            sim(third, "c", "--explore", 10, "--save", saves[2]),
            sim(third, "a", "--nodes", "agent_3 agent_4"),
        ]
        a, b, c, _ = stack.enter_context(running(commands))
        watcher.statuses(a="exploring", b="exploring", c="exploring")

        ip(f"-n {switch} link set port3 nomaster")
        watcher.statuses(a="fault")
        watcher.statuses(a="fault", b="reached")
        ip(f"-n {switch} link set port3 master lan")
        watcher.statuses(a="reached", b="reached", c="reached")

        def agree(seen):
            """An observer's entry has its ticks as its version, and no agent's comes near."""
            knows = [seen.get((name, "knows")) for name in ("/a", "/b", "/c")]
            same = None not in knows and knows[0] == knows[1] == knows[2]
            return same and sorted(knows[0][0].values())[-3:] == [200, 200, 240]

        watcher.until(agree)
        b.kill()
        b.wait()
        # A tour fails unless a goal is reached, which now takes what the others know.
        again = sim(second, "b", "--explore", 0, "--tour", 1, "--save", saves[1])
        [b] = stack.enter_context(running([again]))
        assert b.wait(60) == 0
        for process in (a, c):
            process.terminate()
            assert process.wait(30) == 0
    teams = [Team.load(save, arm) for save in saves]
    assert [team.experience for team in teams] == [20 * (10 + 12 + 10)] * 3
    for team in teams[1:]:
        np.testing.assert_equal(team.policy().ledger.total(), teams[0].policy().ledger.total())
