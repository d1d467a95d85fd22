"""`marl-arm train`."""

import click

from marl_arm.cli.options import (
    LEARNER_HELP,
    PLOTS,
    check_picture,
    groups_option,
    json_option,
    not_empty,
    robot_options,
)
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
@click.option(
    "--ticks", type=int, help="How long each arm explores.  [default: 3000; paper: 100000]"
)
@click.option("--arms", default=1, show_default=True, help="How many arms explore at once.")
@click.option(
    "--demos",
    metavar="PATH",
    multiple=True,
    callback=not_empty,
    help="A CSV recording or a rosbag2 folder to learn from first. May be repeated.",
)
@click.option("--state-topic", metavar="TOPIC", help="A bag's JointState topic, if it has several.")
@click.option(
    "--teacher", type=int, metavar="N", help="First learn from N pseudoinverse demonstrations."
)
@click.option("--goal", nargs=3, type=float, metavar="X Y Z", help="Practise on this goal alone.")
@click.option(
    "--out",
    metavar="FILE",
    callback=not_empty,
    help="The policy file to write.  [default: a new name]",
)
@click.option(
    "--plot",
    metavar="FILE",
    callback=not_empty,
    help="The learning curve.  [default: beside the policy]",
)
@click.option("--no-plot", is_flag=True, help="Skip the learning curve and its scoring.")
@click.option(
    "--policy", metavar="FILE", callback=not_empty, help="Carry on from this policy file."
)
@click.option("--learner", metavar="NAME", help=LEARNER_HELP)
@click.option("--seed", type=int, help="The seed of all random choices.  [default: 0]")
@click.option("--max-step", type=float, help="Radians per tick.  [default: 0.1]")
@groups_option
@json_option
def train(
    robot: str | None,
    tip: str | None,
    base: str | None,
    xacro_args: str | None,
    ticks: int | None,
    arms: int,
    demos: tuple[str, ...],
    state_topic: str | None,
    teacher: int | None,
    goal: tuple[float, float, float] | None,
    out: str | None,
    plot: str | None,
    no_plot: bool,
    policy: str | None,
    learner: str | None,
    seed: int | None,
    max_step: float | None,
    groups: str,
    as_json: bool,
) -> None:
    """Learn on a kinematic arm, without ROS, and write a policy file."""
    from pathlib import Path

    from marl_arm.checks import whole_number
    from marl_arm.experiments.curve import curve_summary, learn_with_curve
    from marl_arm.experiments.protocol import lesson_error
    from marl_arm.experiments.pseudoinverse import pseudoinverse_teacher
    from marl_arm.files import unused_name
    from marl_arm.learning.learners import learner_named
    from marl_arm.learning.policy import check_policy_target, settings_for
    from marl_arm.learning.team import MAX_ARMS, MAX_TICKS, Team
    from marl_arm.recordings.load import load_demonstrations
    from marl_arm.robot.arguments import load_arm

    arm = load_arm(robot, tip, base, xacro_args)
    if policy:
        team = Team.load(policy, arm, seed, learner, max_step, groups)
    else:
        team = Team(arm, **vars(settings_for(None, learner, seed, max_step)), groups=groups)
    ticks = learner_named(team.settings.learner).training_ticks if ticks is None else ticks
    whole_number("--ticks", ticks, 0, MAX_TICKS)
    out = out or str(unused_name(arm.name, ".npz"))
    check_policy_target(out, arm, has_body=team.model is not arm)
    plot = None if no_plot else plot or str(unused_name(Path(out).stem, ".png", Path(out).parent))
    if plot:
        check_picture(plot, PLOTS, out, policy, robot)

    whole_number("--arms", arms, 1, MAX_ARMS)
    notes: list[str] = []
    shown = [
        one
        for path in dict.fromkeys(demos)
        for one in load_demonstrations(path, arm, state_topic, notes.append)
    ]
    if teacher is not None:
        lesson = learner_named(team.settings.learner).lesson(arm, goal or team.lesson)
        shown += pseudoinverse_teacher(
            arm, teacher, team.settings.seed, team.settings.max_step, lesson
        )
    for note in notes:
        click.echo(f"marl-arm: {note}", err=True)
    before = team.experience
    demonstrated = team.teach(shown).experience - before if shown else 0

    curve = []
    try:
        with progress_bar("learning", ticks) as advance:
            if plot:
                curve = learn_with_curve(team, ticks, arms, progress=advance, goal=goal)
            else:
                team.learn(ticks, arms, progress=advance, goal=goal)
    except KeyboardInterrupt:
        if team.experience:
            team.save(kept := unused_name(f"{Path(out).stem}-partial", ".npz", Path(out).parent))
            click.echo(f"Wrote {kept}, after {team.experience:,} ticks", err=True)
        raise
    team.save(out)
    if plot:
        from marl_arm.experiments.plots import plot_curve

        plot_curve(arm.name, curve, plot)

    points, error = curve_summary(curve), lesson_error(team)
    if as_json:
        facts = {"arm": arm_facts(arm), **vars(team.settings), "experience": team.experience}
        facts |= {"demonstrated_ticks": demonstrated, "notes": notes}
        facts |= {"geometry": "urdf" if team.model is arm else "learned"}
        print_json(facts | {"policy": out, "plot": plot, "curve": points, "own_goal_error": error})
        return
    click.echo(f"{arm_line(arm)}; {team.experience:,} ticks of experience")
    if shown:
        click.echo(f"{demonstrated:,} of them come from {len(shown):,} demonstrations")
    if points:
        print_score(points[-1], learned=team.model is not arm)
    print_lesson(team.lesson, error)
    click.echo(f"Wrote {out}" + (f" and {plot}" if plot else ""))
