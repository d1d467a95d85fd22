"""`marl-arm drive`."""

from typing import Any

import click

from marl_arm.cli.options import graph_options, not_empty, robot_options


@click.command()
@robot_options
@click.option(
    "--preset",
    metavar="NAME",
    callback=not_empty,
    help="ur, franka, kinova, open_manipulator_x, so101, ...",
)
@click.option(
    "--state-topic",
    metavar="TOPIC",
    callback=not_empty,
    help="The driver's JointState.  [default: /joint_states]",
)
@click.option(
    "--command-topic",
    metavar="TOPIC",
    callback=not_empty,
    help="Where the controller takes commands.",
)
@click.option("--output", metavar="KIND", help="trajectory (the default), array or joint_state.")
@click.option("--command-order", metavar="'A B ...'", help="The driver's joints, in its order.")
@click.option(
    "--joint-map",
    metavar="'OURS THEIRS [SIGN [OFFSET]]; ...'",
    help="Other names, signs or offsets.",
)
@click.option(
    "--joint-ranges", metavar="'NAME LOWER UPPER; ...'", help="Safe ranges, for --model none."
)
@click.option("--web-control", is_flag=True, help="Let the live view move the real arm's goal.")
@graph_options
def drive(params_file: str | None, preset: str | None, namespace: str, **given: Any) -> None:
    """Run the observer, the agents and the guard on a real arm's driver, until Ctrl-C.

    Nothing is sent until the enable service is called. Without --robot, the robot comes from
    /robot_description. Without --policy, the team first learns in simulation.

    The guard is no emergency stop. Keep the arm's own within reach.
    """
    from marl_arm.ros.configure import configure
    from marl_arm.ros.graph import check_namespace, fleet_of
    from marl_arm.ros.runtime import StopRequest, ros_runtime

    namespace = check_namespace(namespace)
    setup, use_sim_time = configure(given, params_file, preset, simulated=False)
    stop = StopRequest()
    with ros_runtime() as runtime:
        from marl_arm.cli.graph_run import GraphRun

        run = GraphRun(fleet_of(setup, namespace, 1), use_sim_time=use_sim_time)
        run.run(runtime, stop)
    run.report()
