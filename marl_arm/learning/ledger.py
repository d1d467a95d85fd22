"""What was learned, kept by who learned it, so that sharing never counts anything twice.

All learned values are sums. Each *origin*, such as one run of one agent, owns one entry and only
ever raises its version. Two ledgers merge by keeping the higher version of each entry, so arms
agree in the end, whatever was lost, repeated or delayed on the way.
"""

import hashlib
from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

import numpy as np

Knowledge = dict[str, np.ndarray]

MAX_ORIGINS = 4000
EXPERIENCE = "experience"


class Entry(NamedTuple):
    """One origin's sums."""

    version: int
    sums: Knowledge


def add_up(parts: Iterable[Mapping[str, np.ndarray]]) -> Knowledge:
    """Add sums by name."""
    total: Knowledge = {}
    for part in parts:
        for name, array in part.items():
            total[name] = total[name] + array if name in total else np.array(array, float)
    return total


def fingerprint(sums: Knowledge) -> str:
    """Name an origin by its sums, so that equal runs count once."""
    return hashlib.sha256(b"".join(sums[name].tobytes() for name in sorted(sums))).hexdigest()[:16]


class Ledger(dict[str, Entry]):
    """Entries by origin."""

    def merge(self, entries: Mapping[str, Entry]) -> bool:
        """Take the entries that are newer, and say whether there were any."""
        newer = {o: e for o, e in entries.items() if o not in self or e.version > self[o].version}
        self.update(newer)
        return bool(newer)

    def total(self, without: Collection[str] = ()) -> Knowledge:
        """Add the entries up, in an order that every arm shares."""
        return add_up(self[origin].sums for origin in sorted(self) if origin not in without)

    def versions(self) -> dict[str, int]:
        """Say what is here, for others to compare with."""
        return {origin: entry.version for origin, entry in self.items()}

    def arrays(self) -> Knowledge:
        """Flatten the entries to arrays named `values/ORIGIN/VERSION/NAME`."""
        return {
            f"values/{origin}/{version}/{name}": array
            for origin, (version, sums) in self.items()
            for name, array in sums.items()
        }

    @classmethod
    def from_arrays(cls, arrays: Knowledge, shapes: Mapping[str, tuple[int, ...]]) -> "Ledger":
        """Undo `arrays`. Raise ValueError unless each sum is finite and has its known shape."""
        ledger, shapes = cls(), {**shapes, EXPERIENCE: ()}
        for key in (key for key in arrays if key.startswith("values/")):
            _, origin, version, name = key.split("/", 3)
            if arrays[key].shape != shapes.get(name) or not np.isfinite(arrays[key]).all():
                raise ValueError(f"the values '{name}' are not finite, or have the wrong shape")
            ledger.setdefault(origin, Entry(int(version), {})).sums[name] = arrays[key]
        return ledger
