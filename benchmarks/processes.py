"""The graph as one process per node, where `ros2 launch` is not to be had."""

import json
import subprocess
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from marl_arm.ros.graph import NodeSpec


def node_command(spec: NodeSpec, namespace: str) -> list[str]:
    """Return the command line that runs one node."""
    command = [sys.executable, "-m", "marl_arm.ros.executables", spec.executable, "--ros-args"]
    command += ["-r", f"__node:={spec.name}", "-r", f"__ns:={namespace}"]
    for name, value in spec.parameters.items():
        command += ["-p", f"{name}:={json.dumps(value, ensure_ascii=False)}"]
    return command


@contextmanager
def running(commands: Iterable[Sequence[str]]) -> Iterator[list["subprocess.Popen[bytes]"]]:
    """Start processes, and end them all afterwards."""
    processes: list[subprocess.Popen[bytes]] = []
    try:
        processes.extend(subprocess.Popen(command) for command in commands)
        yield processes
    finally:
        for process in processes:
            process.terminate()
        for process in processes:
            try:
                process.wait(10)
            except subprocess.TimeoutExpired:
                process.kill()
                process.wait()
