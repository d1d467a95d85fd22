"""`marl-arm reproduce`."""

import click

from marl_arm.cli.printing import progress_bar


@click.command()
@click.argument("experiment", default="all")
@click.option("--out", metavar="DIR", required=True, help="The folder for the results.")
@click.option("--repeats", default=16, show_default=True, help="Teams trained for each setting.")
@click.option("--seed", default=0, show_default=True, help="The same seed gives the same numbers.")
@click.option("--jobs", type=int, help="Processes to use.  [default: one per core]")
def reproduce(experiment: str, out: str, repeats: int, seed: int, jobs: int | None) -> None:
    """Rerun the two papers' experiments, and write plots, numbers and a report.

    EXPERIMENT is all (the default), error-curves, table-ii, new-goals, concurrent or arms.
    """
    from marl_arm.experiments.papers import reproduce as papers

    with progress_bar(f"running {experiment}", 1.0) as advance:
        report = papers.reproduce(experiment, out, repeats, seed, jobs, advance)
    click.echo(f"Wrote {report}, with its plots and numbers")
