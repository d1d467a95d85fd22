"""Rerunning the papers' experiments into a folder of plots, numbers and one report."""

import json
import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from marl_arm import __version__
from marl_arm.checks import whole_number
from marl_arm.errors import InputError, OutputError, suggestion
from marl_arm.experiments.papers import arm_study, arms_study, figures, grid_study, sections
from marl_arm.experiments.parallel import Advance, Job, cores, run_jobs
from marl_arm.experiments.plots import save_figure
from marl_arm.files import FilePath, check_writable, write_text

MAX_REPEATS = 10_000
TITLE = "# The two papers, rerun"


class Experiment(NamedTuple):
    """How one experiment gets from a study's results to numbers, plots and text."""

    study: str
    numbers: Callable[[Any], dict[str, Any]]
    figures: Callable[[Any], figures.Figures]
    section: Callable[[Any], str]


EXPERIMENTS = {
    "error-curves": Experiment(
        "arm", arm_study.error_curves, figures.error_curves, sections.error_curves
    ),
    "table-ii": Experiment("arm", arm_study.table_two, figures.table_two, sections.table_two),
    "new-goals": Experiment("arm", arm_study.new_goals, figures.new_goals, sections.new_goals),
    "concurrent": Experiment(
        "grid", grid_study.concurrent, figures.concurrent, sections.concurrent
    ),
    "arms": Experiment(
        "arms", arms_study.several_arms, figures.several_arms, sections.several_arms
    ),
}


def reproduce(
    experiment: str,
    folder: FilePath,
    repeats: int = 16,
    seed: int = 0,
    workers: int | None = None,
    progress: Advance = lambda share: None,
) -> Path:
    """Run one experiment, or `all`, and return the report's path. Checks come before any work."""
    if experiment not in (known := ["all", *EXPERIMENTS]):
        raise InputError(f"unknown experiment '{experiment}'; {suggestion(experiment, known)}")
    repeats = whole_number("repeats", repeats, 2, MAX_REPEATS)
    seed = whole_number("seed", seed, 0, 10**12)
    workers = cores() if workers is None else whole_number("jobs", workers, 1, 1024)
    chosen = {name: entry for name, entry in EXPERIMENTS.items() if experiment in ("all", name)}
    stem = "" if experiment == "all" else f"-{experiment}"
    report, data = _prepare(folder, f"report{stem}.md", f"numbers{stem}.json")

    # Runs with different seeds share no team.
    seeds = range(seed * MAX_REPEATS, seed * MAX_REPEATS + repeats)
    jobs = {
        "arm": arm_study.arm_jobs(seeds),
        "grid": grid_study.grid_jobs(seed, repeats),
        "arms": arms_study.arms_jobs(seeds),
    }
    results = _run_studies({e.study: jobs[e.study] for e in chosen.values()}, workers, progress)
    results["arm"] = arm_study.merge(results.get("arm", []))
    numbers = {name: entry.numbers(results[entry.study]) for name, entry in chosen.items()}

    command = f"marl-arm reproduce {experiment} --repeats {repeats} --seed {seed}"
    write_text(data, json.dumps({"command": command, "version": __version__} | numbers) + "\n")
    parts = [
        TITLE,
        f"From `{command}`, with marl_arm {__version__}. {data.name} holds the numbers.",
    ]
    for name, entry in chosen.items():
        parts.append(entry.section(numbers[name]))
        for file, figure in entry.figures(numbers[name]):
            save_figure(figure, report.with_name(file))
            parts.append(f"![{file}]({file})")
    write_text(report, "\n\n".join(parts) + "\n")
    return report


def _prepare(folder: FilePath, report: str, data: str) -> tuple[Path, Path]:
    """Make the folder. Refuse one that cannot be written, or that holds someone else's report."""
    path = Path(os.path.expanduser(folder))
    try:
        path.mkdir(parents=True, exist_ok=True)
        for name, start in ((report, TITLE), (data, '{"command": "marl-arm')):
            target = check_writable(path / name)
            if target.exists() and not target.read_bytes().startswith(start.encode()):
                raise OutputError(
                    f"will not replace {path / name}, which this command did not write"
                )
        write_text(probe := path / f".{os.getpid()}", "")
        probe.unlink()
    except OutputError:
        raise
    except FileExistsError:
        raise OutputError(f"cannot write to {folder}: it is not a folder") from None
    except OSError as error:
        raise OutputError(f"cannot write to folder {folder}: {error.strerror}") from None
    return path / report, path / data


def _run_studies(
    studies: dict[str, Sequence[Job]], workers: int, progress: Advance
) -> dict[str, Any]:
    results = iter(run_jobs([job for jobs in studies.values() for job in jobs], workers, progress))
    return {study: [next(results) for _ in jobs] for study, jobs in studies.items()}
