"""`marl-arm evaluate`."""

import click

from marl_arm.cli.options import PLOTS, check_picture, groups_option, json_option, robot_options
from marl_arm.cli.printing import (
    arm_facts,
    arm_line,
    print_json,
    print_lesson,
    print_score,
    progress_bar,
)


@click.command()
@robot_options
@click.option("--policy", metavar="FILE", required=True, help="The policy file to score.")
@click.option("--trials", default=1000, show_default=True, help="How many goals to try.")
@click.option("--seed", default=0, show_default=True, help="The seed of the trials.")
@click.option("--plot", metavar="FILE", help="Plot the share of goals reached by each tick.")
@groups_option
@click.option("--learner", metavar="MODULE:CLASS", help="The policy's learner, if it is your own.")
@json_option
def evaluate(
    robot: str | None,
    tip: str | None,
    base: str | None,
    xacro_args: str | None,
    policy: str,
    trials: int,
    seed: int,
    plot: str | None,
    groups: str,
    learner: str | None,
    as_json: bool,
) -> None:
    """Score a policy file under the reach protocol, without ROS."""
    from marl_arm.experiments import protocol
    from marl_arm.learning.team import Team
    from marl_arm.robot.arguments import load_arm

    arm = load_arm(robot, tip, base, xacro_args)
    team = Team.load(policy, arm, learner=learner, groups=groups)
    if plot:
        check_picture(plot, PLOTS, policy, robot)
    with progress_bar("evaluating", trials) as advance:
        score = protocol.evaluate(team, trials, seed, advance)
    if plot:
        from marl_arm.experiments.plots import plot_score

        plot_score(arm.name, score, plot)
    error = protocol.lesson_error(team)
    if as_json:
        facts = {"arm": arm_facts(arm), "policy": policy, "learner": team.settings.learner}
        print_json(
            facts
            | {"experience": team.experience, "seed": seed, "own_goal_error": error}
            | {"geometry": "urdf" if team.model is arm else "learned"}
            | score.summary()
        )
        return
    click.echo(f"{arm_line(arm)}; {team.experience:,} ticks of experience")
    print_score(score.summary(), learned=team.model is not arm)
    print_lesson(team.lesson, error)
