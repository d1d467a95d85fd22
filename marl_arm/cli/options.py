"""Options that several commands share."""

import os
import shlex
from collections.abc import Callable
from typing import Any, TypeVar

import click

from marl_arm.errors import InputError, listing
from marl_arm.files import check_writable

Command = TypeVar("Command", bound=Callable[..., Any])

PLOTS = (".png", ".svg", ".pdf")

LEARNER_HELP = "default, paper, paper-independent, or your own as module:Class."

groups_option = click.option(
    "--groups", default="1", metavar="N|all|'A B; C'", help="The joints that each agent owns."
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")


def not_empty(_: click.Context, option: click.Parameter, value: str | None) -> str | None:
    """Refuse an empty value, which is what an unset shell variable gives."""
    if value == "":
        raise click.BadParameter("it is empty", param=option)
    return value


def robot_options(command: Command) -> Command:
    """Add the options that say which arm is meant."""
    command = click.option(
        "--tip",
        metavar="LINK",
        multiple=True,
        callback=lambda context, option, links: shlex.join(
            not_empty(context, option, link) or "" for link in links
        ),
        help="The link that reaches, if there are several end links. Repeat it for several tips.",
    )(command)
    for name, metavar, text in [
        ("--xacro-args", "TEXT", "Arguments for a xacro file, as 'name:=value ...'."),
        ("--base", "LINK", "The link whose frame goals are in.  [default: the root link]"),
        (
            "--robot",
            "FILE",
            "A URDF or xacro file.  [default: the paper's arm; for drive, the driver's]",
        ),
    ]:
        command = click.option(name, metavar=metavar, help=text, callback=not_empty)(command)
    return command


def check_picture(path: str, suffixes: tuple[str, ...], *others: str | None) -> None:
    """Refuse, before any work, a picture that could not be written or would replace other files."""
    if not path.lower().endswith(suffixes):
        raise InputError(f"cannot write {path}: the name must end in one of {listing(suffixes)}")
    target = check_writable(path)
    if any(os.path.realpath(os.path.expanduser(other)) == str(target) for other in others if other):
        raise InputError(f"cannot write {path}: this command uses it for something else")


def graph_options(command: Command) -> Command:
    """Add the options of every command that runs the ROS graph."""
    command = click.option(
        "--namespace", default="marl_arm", show_default=True, help="The ROS namespace."
    )(command)
    command = click.option("--web", is_flag=True, help="Serve a live view on 127.0.0.1.")(command)
    for names, metavar, text in [
        (["--web-port"], "PORT", "The live view's port.  [default: 8080]"),
        (["--nodes"], "'A B ...'", "Start only these nodes here; '-NAME' leaves one out."),
        (["--groups"], "N|all|'A B; C'", "The joints that each agent owns.  [default: 1]"),
        (["--model"], "urdf|none", "With none, the geometry is learned from measured_tip."),
        (["--fleet"], "NAME", "Share all that is learned with the arms that give this name."),
        (["--params-file"], "FILE", "A YAML file of parameters; options win."),
        (["--max-step"], "RAD", "Radians per tick.  [default: 0.1]"),
        (["--rate"], "HZ", "Ticks per second.  [default: 20]"),
        (["--seed"], "N", "The seed of all random choices.  [default: 0]"),
        (["--learner"], "NAME", LEARNER_HELP),
        (["--save", "save_to"], "FILE", "Write the policy here on exit."),
        (["--policy"], "FILE", "Start from this policy file."),
    ]:
        command = click.option(*names, metavar=metavar, help=text, callback=not_empty)(command)
    return command
