"""Writing the results into the manual's page, whose prose is left as it is."""

import os
import platform
import re
from collections.abc import Mapping
from importlib.metadata import version
from pathlib import Path

from benchmarks.compare import figures, tables
from benchmarks.compare.results import Results
from benchmarks.compare.targets import targets
from marl_arm.experiments.plots import save_figure
from marl_arm.files import write_text

PAGE = Path(__file__).resolve().parents[2] / "docs" / "comparison.md"
PACKAGES = ("numpy", "torch", "stable-baselines3", "pin-pink", "daqp", "example-robot-data")


def setup(results: Results) -> str:
    """Describe the run and the machine."""
    info = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", info.read_text() if info.exists() else "")
    return (
        f"Seeds {results.seeds[0]} to {results.seeds[-1]}, with {results.trials:,} trials each. "
        f"One thread of a {os.cpu_count()}-core {model[1] if model else platform.machine()} "
        f"machine, with Python {platform.python_version()},\n"
        f"{', '.join(f'{name} {version(name)}' for name in PACKAGES)}."
    )


#: Each fills the part of the page that is marked with its name.
BLOCKS = (
    setup,
    targets,
    tables.reaching,
    tables.against_pink,
    tables.crossings,
    tables.trained,
    tables.locked,
    tables.long_snake,
    tables.tick_costs,
    tables.step_costs,
    tables.throughputs,
)


def filled(page: str, blocks: Mapping[str, str]) -> str:
    """Replace what stands between each `<!-- name -->` and the next `<!-- end -->`."""
    for name, text in blocks.items():
        before, opening, rest = page.partition(f"<!-- {name} -->")
        _, closing, after = rest.partition("<!-- end -->")
        if not closing:
            raise ValueError(f"the page has no part marked '{name}'")
        page = f"{before}{opening}\n\n{text}\n\n{closing}{after}"
    return page


def publish(results: Results, folder: Path) -> Path:
    """Write the page and its plots into a folder, and return the page."""
    (folder / "images").mkdir(parents=True, exist_ok=True)
    blocks = {block.__name__: block(results) for block in BLOCKS}
    write_text(folder / PAGE.name, filled(PAGE.read_text(encoding="utf-8"), blocks))
    for plot in figures.reaching, figures.learning, figures.scaling:
        save_figure(plot(results), folder / "images" / f"compare-{plot.__name__}.png")
    return folder / PAGE.name
