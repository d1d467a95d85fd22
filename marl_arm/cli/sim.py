"""`marl-arm sim`: its options, and the checks that come before ROS starts."""

import os
from typing import Any

import click

from marl_arm.cli.options import check_picture, graph_options, json_option, robot_options


@click.command()
@robot_options
@click.option("--tour", type=int, metavar="N", help="Visit N goals, print a summary and exit.")
@click.option(
    "--arms", default=1, show_default=True, help="Arms that learn together. A tour uses the first."
)
@click.option("--lockstep", is_flag=True, help="Run as fast as possible, repeatably for a seed.")
@click.option(
    "--explore", metavar="SECONDS", help="Exploring time.  [default: 15; 0 with --policy]"
)
@click.option("--goal", nargs=3, metavar="X Y Z", help="The first goal.  [default: from the seed]")
@click.option("--animation", metavar="FILE.gif", help="Write an animation of the run's start.")
@click.option("--dynamics", metavar="pd|ideal", help="The simulated arm.  [default: pd]")
@click.option(
    "--mismatch", metavar="KINDS", help="Make the arm differ from its URDF: all, lengths, tool, ..."
)
@click.option("--network", is_flag=True, help="Let other machines see the simulation.")
@graph_options
@json_option
def sim(
    tour: int | None,
    arms: int,
    animation: str | None,
    params_file: str | None,
    namespace: str,
    network: bool,
    as_json: bool,
    **given: Any,
) -> None:
    """Run the ROS graph and a simulated arm in one process.

    The arm explores, goes to a first goal, then follows the goal topic until Ctrl-C.
    """
    from marl_arm.ros.runtime import StopRequest, ros_runtime

    stop = StopRequest()

    from marl_arm.checks import whole_number
    from marl_arm.experiments.tour import MAX_GOALS
    from marl_arm.ros.configure import configure
    from marl_arm.ros.graph import MAX_ARMS, check_namespace, discovery_environment, fleet_of

    setup, _ = configure(given, params_file, None, simulated=True)
    if tour is not None and setup.first_goal is None:
        raise click.UsageError("a tour needs a first goal, but the goal parameter is none")
    namespace = check_namespace(namespace)
    if tour is not None:
        whole_number("--tour", tour, 1, MAX_GOALS)
    whole_number("--arms", arms, 1, MAX_ARMS)
    if animation:
        check_picture(animation, (".gif",), setup.parameters.save_to, setup.parameters.policy)

    os.environ.update(discovery_environment(network))
    with ros_runtime() as runtime:
        from marl_arm.cli.graph_run import GraphRun

        run = GraphRun(fleet_of(setup, namespace, arms), tour, animation, as_json)
        run.run(runtime, stop)
    run.report()
    run.check_outcome()
