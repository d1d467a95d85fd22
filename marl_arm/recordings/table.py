"""Recordings as CSV: the files of `marl-arm record`, of spreadsheets and of PlotJuggler."""

import csv
import math
import re
from array import array
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TextIO

import numpy as np

from marl_arm.errors import InputError, listing
from marl_arm.recordings.samples import MAX_ROWS, Samples, Tell
from marl_arm.robot.arm import Arm

SEPARATORS = ",;\t|"
MAX_TITLE_LINES = 100
POINTS = [f"{point}_{axis}" for point in ("tip", "goal") for axis in "xyz"]
_TIME = re.compile(r"[_%]*(t|time|times?tamp|stamp|seconds)([_ ](s|secs?|seconds))?")
_POINT = re.compile(r"(?:.*/)?(?:measured_)?(tip|goal)(?:/point)?[/_. ]([xyz])")
_UNIT = re.compile(r"\s*[(\[](.*)[)\]]$")
_BLANKS = ("", "nan", "n/a", "#n/a", "na", "null", "-")


def header_row(arm: Arm) -> list[str]:
    """Name the columns that `record` writes. A name that could start a formula is quoted."""
    names = [f"'{name}" if name[0] in "=+-@'" else name for name in arm.joint_names]
    return ["time", *names, *POINTS[:3]]


def read_table(path: Path, arm: Arm, tell: Tell) -> Samples:
    """Read a UTF-8 file. Columns are found by name, and others are passed over."""
    try:
        with path.open(encoding="utf-8-sig", newline="") as file:
            line, separator, cells = _find_header(file, arm)
            places = _columns(cells, arm)
            if places[0] is None and (like := [c for c in cells if re.search("(?i)time|stamp", c)]):
                tell(f"'{like[0]}' is not read, so gaps go unseen; give a column 'time' in seconds")
            values = _numbers(file, line, separator, cells, places, tell)
    except UnicodeDecodeError:
        raise InputError("it is not UTF-8 text; save it as CSV UTF-8") from None
    except csv.Error as error:
        raise InputError(f"it is not valid CSV: {error}") from None
    given = [place is not None for place in places]
    table = np.full((len(values) // sum(given), len(places)), np.nan)
    table[:, given] = np.reshape(values, (len(table), -1)) if len(table) else 0
    return Samples(table[:, 0], table[:, 1:-6], table[:, -6:-3], table[:, -3:])


def _keys(cell: str) -> list[str]:
    """List what a header cell could stand for, such as `elbow` for `/js/elbow/position`."""
    text = _UNIT.sub("", cell.lstrip("# ").strip().removeprefix("'")).lower()
    if _TIME.fullmatch(text):
        return [text, "time"]
    if point := _POINT.fullmatch(text):
        return [text, f"{point[1]}_{point[2]}"]
    stem = re.sub(r"[/._ ]pos(ition)?$", "", text)
    return [text, stem, *(stem[slash.end() :] for slash in re.finditer("/", stem))]


def _find_header(file: TextIO, arm: Arm) -> tuple[int, str, list[str]]:
    wanted = {name.lower() for name in arm.joint_names}
    for number in range(1, MAX_TITLE_LINES + 1):
        line = file.readline(1_000_000)
        splits = {
            s: next(csv.reader([line], delimiter=s, skipinitialspace=True), []) for s in SEPARATORS
        }
        hits = {
            s: len(wanted & {k for cell in cells for k in _keys(cell)})
            for s, cells in splits.items()
        }
        # A title may name a joint too, but hardly half of them.
        if 2 * hits[separator := max(SEPARATORS, key=hits.__getitem__)] >= len(wanted):
            return number, separator, splits[separator]
    raise InputError(f"no header row names the joints {listing(arm.joint_names)}")


def _columns(cells: Sequence[str], arm: Arm) -> list[int | None]:
    """Find the time, each joint, the tip and the goal."""
    keys, places = [_keys(cell) for cell in cells], []
    for name in ["time", *arm.joint_names, *POINTS]:
        found = [place for place, options in enumerate(keys) if name.lower() in options]
        found = [place for place in found if cells[place].strip() == name] or found
        if len(found) > 1 and name != "time":
            raise InputError(
                f"more than one column could be {name}: {listing(cells[p] for p in found)}"
            )
        unit = _UNIT.search(cells[found[0]].strip()) if found else None
        if unit and unit[1].lower() not in ("s", "sec", "seconds", "m", "rad", "radians"):
            raise InputError(f"column '{cells[found[0]]}' must be in seconds, metres or radians")
        places.append(found[0] if found else None)
    if missing := [
        n for n, place in zip(arm.joint_names, places[1:], strict=False) if place is None
    ]:
        raise InputError(f"it has no column for {listing(missing)}")
    for point in (slice(-6, -3), slice(-3, None)):
        if 0 < places[point].count(None) < 3:
            raise InputError(f"it needs all or none of the columns {listing(POINTS[point])}")
    return places


def _numbers(
    file: TextIO,
    line: int,
    separator: str,
    header: Sequence[str],
    columns: Sequence[int | None],
    tell: Tell,
) -> array:
    places = [place for place in columns if place is not None]
    needed = max(place for place in columns[:-6] if place is not None)
    values, last = array("d"), [""]

    def lines() -> Iterator[str]:
        for number, text in enumerate(file):
            if number > MAX_ROWS:
                raise InputError(f"it has over {MAX_ROWS:,} rows")
            if not text.endswith(("\n", "\r")) and _cut_off(text, last[0], separator):
                tell(f"line {line + number + 1}, the last, is cut off and left out")
                return
            last[0] = text
            yield text

    width = max(index for index, cell in enumerate(header) if cell.strip()) + 1
    reader = csv.reader(lines(), delimiter=separator, skipinitialspace=True)
    for row in reader:
        try:
            if len(row) == width:
                values.extend([float(row[place]) for place in places])
                continue
        except ValueError:
            pass
        where = f"line {line + reader.line_num}"
        if not "".join(row).strip() or row[0].startswith("#") or row == header:
            continue
        if "".join(row[width:]).strip() or len(row) <= needed:
            raise InputError(f"{where} has {len(row)} cells, but the header has {width}")
        row += [""] * width
        values.extend([_number(row[place], f"{where}, {header[place]}") for place in places])
    return values


def _cut_off(last: str, before: str, separator: str) -> bool:
    """Say whether a last line has fewer cells than the one before, or ends in far fewer digits."""
    cells, earlier = last.split(separator), before.rstrip().split(separator)
    return len(cells) < len(earlier) or len(cells[-1].lstrip("-")) < len(earlier[-1]) - 3


def _number(cell: str, where: str) -> float:
    """Read a cell, which may be blank or have a decimal comma."""
    text = cell.strip().removeprefix("'").replace("−", "-")
    if text.lower() in _BLANKS:
        return math.nan
    try:
        return float(text.replace(",", "."))
    except ValueError:
        raise InputError(f"{where}: '{cell}' is not a plain number") from None
