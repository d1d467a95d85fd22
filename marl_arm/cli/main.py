"""The entry point. Commands import their work when they run, so `--help` answers at once."""

import os
import sys

import click

from marl_arm import __version__
from marl_arm.cli.drive import drive
from marl_arm.cli.evaluate import evaluate
from marl_arm.cli.export import export
from marl_arm.cli.record import record
from marl_arm.cli.reproduce import reproduce
from marl_arm.cli.sim import sim
from marl_arm.cli.train import train
from marl_arm.errors import MarlArmError

INTERRUPTED = 130


@click.group(
    commands=[sim, drive, train, evaluate, record, export, reproduce],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    invoke_without_command=True,
)
@click.version_option(__version__, prog_name="marl-arm")
@click.pass_context
def cli(context: click.Context) -> None:
    """Make a robot arm reach, with one small reinforcement learner per joint."""
    if context.invoked_subcommand is None:
        click.echo(context.get_help())


def main() -> None:
    """Run a command. Bad input ends it with one line on standard error."""
    # The matrices are tiny, and a pool of BLAS threads only slows them.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        cli.main(prog_name="marl-arm", standalone_mode=False)
    except click.ClickException as error:
        click.echo(f"marl-arm: {error.format_message()}", err=True)
        sys.exit(error.exit_code)
    except MarlArmError as error:
        click.echo(f"marl-arm: {error}", err=True)
        sys.exit(1)
    except click.Abort:
        click.echo("marl-arm: interrupted", err=True)
        sys.exit(INTERRUPTED)
