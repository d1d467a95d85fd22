"""`marl-arm sim`: its options, and the checks that come before ROS starts."""

import os
from typing import Any

import click

from marl_arm.cli.options import check_picture, json_option, not_empty, robot_options


@click.command()
@robot_options
@click.option("--tour", type=int, metavar="N", help="Visit N goals, print a summary and exit.")
@click.option("--lockstep", is_flag=True, help="Run as fast as possible, repeatably for a seed.")
@click.option(
    "--explore", metavar="SECONDS", help="Exploring time.  [default: 15; 0 with --policy]"
)
@click.option("--goal", nargs=3, metavar="X Y Z", help="The first goal.  [default: from the seed]")
@click.option("--policy", metavar="FILE", callback=not_empty, help="Start from this policy file.")
@click.option(
    "--save", "save_to", metavar="FILE", callback=not_empty, help="Write the policy here on exit."
)
@click.option("--animation", metavar="FILE.gif", help="Write an animation of the run's start.")
@click.option("--learner", metavar="NAME", help="default, paper or paper-independent.")
@click.option("--seed", metavar="N", help="The seed of all random choices.  [default: 0]")
@click.option("--rate", metavar="HZ", help="Ticks per second.  [default: 20]")
@click.option("--max-step", metavar="RAD", help="Radians per tick.  [default: 0.1]")
@click.option("--dynamics", metavar="pd|ideal", help="The simulated arm.  [default: pd]")
@click.option(
    "--params-file",
    metavar="FILE",
    callback=not_empty,
    help="A YAML file of parameters; options win.",
)
@click.option("--namespace", default="marl_arm", show_default=True, help="The ROS namespace.")
@click.option("--network", is_flag=True, help="Let other machines see the simulation.")
@json_option
def sim(
    tour: int | None,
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
    from marl_arm.ros.graph import check_namespace, discovery_environment
    from marl_arm.ros.parameter_file import read_parameter_file
    from marl_arm.ros.parameters import Parameters
    from marl_arm.ros.setup import Setup

    values = read_parameter_file(params_file) if params_file else {}
    values.pop("use_sim_time", None)
    values |= {name: value for name, value in given.items() if value}
    setup = Setup.load(Parameters.read(values))
    if tour is not None and setup.first_goal is None:
        raise click.UsageError("a tour needs a first goal, but the goal parameter is none")
    namespace = check_namespace(namespace)
    if tour is not None:
        whole_number("--tour", tour, 1, MAX_GOALS)
    if animation:
        check_picture(animation, (".gif",), setup.parameters.save_to, setup.parameters.policy)

    os.environ.update(discovery_environment(network))
    with ros_runtime() as runtime:
        from marl_arm.cli.sim_run import SimRun

        run = SimRun(setup, tour, animation, as_json)
        run.run(runtime, namespace, stop)
    run.report()
    run.check_outcome()
