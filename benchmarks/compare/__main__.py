"""The command line."""

import os
import time
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path

import click

EXTRA = ("daqp", "example-robot-data", "pin-pink", "stable-baselines3")
#: The peers were tuned on seeds below this, and so was marl_arm.
FIRST_SEED = 200


@click.command(context_settings={"show_default": True})
@click.option("--seeds", type=click.IntRange(1, 100), default=5, help="How many seeds.")
@click.option("--trials", type=click.IntRange(20, 2000), default=1000, help="Trials per seed.")
@click.option(
    "--out",
    type=click.Path(file_okay=False, writable=True, path_type=Path),
    help="A folder for the page and its plots, in place of docs/.",
)
def main(seeds: int, trials: int, out: Path | None) -> None:
    """Compare marl_arm with its peers, and write docs/comparison.md's tables and plots."""
    try:
        for package in EXTRA:
            version(package)
    except PackageNotFoundError:
        raise click.ClickException(f"{package} is missing: pip install -e '.[bench]'") from None
    # Idle BLAS threads would count as CPU time. The limit must be set before NumPy loads.
    os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1")
    from benchmarks.compare.page import PAGE, publish
    from benchmarks.compare.results import measure
    from benchmarks.compare.targets import targets

    folder, began = out or PAGE.parent, time.monotonic()
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise click.ClickException(f"cannot write in {folder}: {error.strerror}") from None

    def announce(part: str) -> None:
        click.echo(f"{time.monotonic() - began:4.0f} s  {part}", err=True)

    results = measure(range(FIRST_SEED, FIRST_SEED + seeds), trials, announce)
    announce(f"Wrote {publish(results, folder)}")
    click.echo(targets(results))


if __name__ == "__main__":
    main()
