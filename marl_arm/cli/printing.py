"""Progress goes to standard error, and results to standard output."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from rich.progress import Progress

    from marl_arm.robot.arm import Arm


def progress_display() -> "Progress":
    """Return a bar that shows on a terminal only, and leaves nothing behind."""
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn

    console = Console(stderr=True)
    console.quiet = not console.is_terminal  # rich 13 ends even a disabled bar with a newline
    return Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TaskProgressColumn(),
        console=console,
        transient=True,
        redirect_stdout=False,
        disable=not console.is_terminal,
    )


@contextmanager
def progress_bar(label: str, total: float) -> Iterator[Callable[[float], None]]:
    """Yield a function that advances a bar."""
    with progress_display() as display:
        task = display.add_task(label, total=total)
        yield lambda amount: display.advance(task, amount)


def print_json(result: Mapping[str, Any]) -> None:
    """Print strict JSON."""
    click.echo(json.dumps(result, indent=2, allow_nan=False))


def arm_facts(arm: "Arm") -> dict[str, Any]:
    """Describe an arm for JSON."""
    ends = {"base": arm.base_link, "tip": arm.tip_link}
    return {"name": arm.name, **ends, "joints": arm.joint_names, "reach": arm.reach}


def arm_line(arm: "Arm") -> str:
    """Describe an arm in a line."""
    if not arm.known:
        return f"an arm of {len(arm.joints)} joints and unknown geometry"
    return (
        f"{arm.name}: {len(arm.joints)} joints from {arm.base_link} to {arm.tip_link}, "
        f"reach {arm.reach:.3g} m"
    )


def print_score(figures: Mapping[str, Any], learned: bool) -> None:
    """Print the reach protocol's figures."""
    median = figures["median_ticks_to_1pct"]
    where = ", on the policy's learned geometry and not on the URDF's" if learned else ""
    click.echo(f"Over {figures['trials']:,} trials of 200 ticks{where}:")
    for share in ("5", "1", "0.1"):
        click.echo(f"  {f'within {share}% of reach':<22}{figures[f'success_{share}pct']:.1%}")
    click.echo(f"  {'median ticks to 1%':<22}{'never' if median is None else f'{median:g}'}")
    click.echo(f"  {'mean joint travel':<22}{figures['mean_travel']:.2f} rad")


def print_lesson(goal: Sequence[float] | None, error: float | None) -> None:
    """Print how a learner of one goal does on it, since random goals say little about it."""
    if goal is not None and error is not None:
        point = ", ".join(f"{value:.4g}" for value in goal)
        click.echo(
            f"This learner learns one goal, ({point}), and ends {1000 * error:.2f} mm from it."
        )
