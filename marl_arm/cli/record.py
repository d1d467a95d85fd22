"""`marl-arm record`."""

import os
from typing import Any

import click

from marl_arm.cli.options import not_empty, robot_options


@click.command()
@robot_options
@click.option(
    "--out", metavar="FILE.csv", callback=not_empty, help="A new file.  [default: a new name]"
)
@click.option(
    "--state-topic", metavar="TOPIC", help="The arm's JointState.  [default: /joint_states]"
)
@click.option("--seconds", type=click.FloatRange(0, min_open=True), help="Stop after this long.")
@click.option("--preset", metavar="NAME", help="A driver's topics.")
@click.option("--joint-map", metavar="TEXT", help="Other names, signs or offsets, as for drive.")
@click.option("--params-file", metavar="FILE", help="A YAML file of parameters; options win.")
@click.option("--namespace", default="marl_arm", show_default=True, help="Where measured_tip is.")
def record(
    out: str | None,
    seconds: float | None,
    preset: str | None,
    params_file: str | None,
    namespace: str,
    **given: Any,
) -> None:
    """Record joint_states, and measured_tip, while a person moves the arm. It sends nothing.

    Stop with Ctrl-C, and then learn from the file with train --demos.
    """
    from marl_arm.errors import OutputError, RosError
    from marl_arm.files import check_writable, unused_name
    from marl_arm.ros.configure import configure_listener
    from marl_arm.ros.graph import check_namespace
    from marl_arm.ros.runtime import StopRequest, ros_runtime

    namespace, setup = check_namespace(namespace), configure_listener(given, params_file, preset)
    path = check_writable(out := out or str(unused_name(f"{setup.arm.name}-demo", ".csv")))
    if path.exists():
        raise OutputError(f"will not replace {out}; choose a new name")
    stop, node = StopRequest(), None
    try:
        with ros_runtime() as runtime, path.open("x", encoding="utf-8", newline="") as file:
            from marl_arm.ros.recorder_node import RecorderNode

            node = runtime.add(RecorderNode, file, setup=setup, namespace=namespace)
            if not runtime.spin_until(lambda: stop.made or node.rows, 10.0) or not node.rows:
                raise RosError(f"nothing was recorded: {node.trouble()}")
            click.echo(f"Recording {setup.state_topic} to {out}; stop with Ctrl-C", err=True)
            runtime.spin_until(lambda: stop.made, seconds or float("inf"))
    except OSError as error:
        raise OutputError(f"cannot write {out}: {error.strerror}") from None
    finally:
        if path.exists() and not os.path.getsize(path):
            path.unlink()
    click.echo(f"Wrote {out}, with {node.rows:,} rows")
