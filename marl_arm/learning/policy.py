"""Policy files: what a team has learned, and the arm that it belongs to.

A file is a NumPy `.npz` archive without pickles. docs/policy-files.md gives the format.
"""

import json
import os
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from marl_arm.checks import vectors
from marl_arm.errors import MarlArmError, OutputError, PolicyError, listing
from marl_arm.files import FilePath, check_writable, replacing
from marl_arm.learning.body import Body, model_of
from marl_arm.learning.learners import make_learners, value_shapes
from marl_arm.learning.ledger import Knowledge, Ledger
from marl_arm.learning.road_map import RoadMaps
from marl_arm.learning.settings import TeamSettings
from marl_arm.robot.arm import Arm

FORMAT = "marl_arm policy"
VERSION = 1
MAX_BYTES = 1_000_000_000
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, KeyError, ValueError, TypeError, RuntimeError)


@dataclass(frozen=True)
class Policy:
    """A team's knowledge, apart from any process."""

    settings: TeamSettings
    ledger: Ledger
    road_map: Knowledge
    #: The goal that was learned, for a learner of one goal.
    lesson: list[float] | None = None
    #: The geometry that was learned from a measured tip, if any.
    body: Knowledge = field(default_factory=dict)

    def save(self, path: FilePath, arm: Arm) -> None:
        """Write the file whole, or leave what was there."""
        check_policy_target(path)
        header = {
            "format": FORMAT,
            "version": VERSION,
            "learner": self.settings.learner,
            "seed": self.settings.seed,
            "max_step": self.settings.max_step,
            "goal": self.lesson,
            "arm": arm_identity(arm),
        }
        arrays: dict[str, Any] = {"header": np.array(json.dumps(header))}
        arrays |= self.ledger.arrays() | self.road_map | self.body
        if not all(np.isfinite(sums).all() for sums in self.ledger.total().values()):
            raise OutputError(f"will not write {path}: the learner's knowledge is not finite")
        with replacing(path) as scratch, scratch.open("wb") as file:
            np.savez_compressed(file, **arrays)

    @classmethod
    def load(cls, path: FilePath, arm: Arm, learner: str | None = None) -> "Policy":
        """Read a file, and check that it is whole and that it belongs to this arm.

        A learner from outside the package is imported only if `learner` names it too.
        """
        with _reading(path) as arrays:
            return cls._parse(arrays, arm, learner)

    @classmethod
    def _parse(cls, arrays: Knowledge, arm: Arm, learner: str | None) -> "Policy":
        header = json.loads(str(arrays["header"]))
        if header["format"] != FORMAT:
            raise ValueError(f"its format is {header['format']!r}")
        if header["version"] != VERSION:
            raise PolicyError(
                f"it has format version {header['version']}, and this release reads version "
                f"{VERSION}; upgrade marl_arm"
            )
        _check_owner(header["arm"], arrays, arm)
        if ":" in str(header["learner"]) and header["learner"] != learner:
            raise PolicyError(f"if you trust it, name the learner '{header['learner']}' to load it")
        settings = TeamSettings(header["learner"], header["seed"], header["max_step"])
        ledger = Ledger.from_arrays(arrays, value_shapes(settings.learner, arm))
        make_learners(arm, settings, [[0]])[0].restore(ledger.total())
        (road_map := RoadMaps(arm)).restore(arrays)
        (body := Body(arm, np.random.default_rng(0))).restore(arrays)
        size = 3 * len(arm.tips)
        lesson = header["goal"] and vectors("its goal", header["goal"], size).reshape(size).tolist()
        return cls(settings, ledger, road_map.arrays(), lesson, body.arrays())


def _check_owner(saved: Mapping[str, Any], arrays: Knowledge, arm: Arm) -> None:
    """Refuse any arm but the one that was described, and the one that it was learned to be."""
    if "body/urdf" in arrays:
        with suppress(PolicyError):
            learned = arm_identity(model_of(str(arrays["body/urdf"])))
            return check_same_arm(learned, arm_identity(arm))
    return check_same_arm(saved, arm_identity(arm))


def learned_geometry(path: FilePath) -> tuple[str, float]:
    """Return the URDF that a policy holds, and its error in metres."""
    with _reading(path) as arrays:
        if "body/urdf" not in arrays:
            raise PolicyError(
                "it holds no learned geometry; that takes exploring with measured_tip"
            )
        return str(arrays["body/urdf"]), float(arrays["body/error"])


@contextmanager
def _reading(path: FilePath) -> Iterator[Knowledge]:
    """Yield a file's arrays, and name the file in whatever is found wrong with them."""
    try:
        yield _read(Path(os.path.expanduser(path)))
    except OSError as error:
        raise PolicyError(f"policy {path}: cannot read it: {error.strerror}") from None
    except MarlArmError as error:
        raise PolicyError(f"policy {path}: {error}") from None
    except _DAMAGE as error:
        raise PolicyError(f"policy {path}: it is damaged or not a policy ({error})") from None


def settings_for(
    policy: Policy | None, learner: str | None, seed: int | None, max_step: float | None
) -> TeamSettings:
    """Take each setting that is given, and the rest from the policy or else the defaults."""
    saved = policy.settings if policy else TeamSettings()
    given: dict[str, Any] = {"learner": learner, "seed": seed, "max_step": max_step}
    settings = replace(saved, **{name: value for name, value in given.items() if value is not None})
    if policy and settings.learner != saved.learner:
        raise PolicyError(f"the policy holds learner '{saved.learner}', not '{learner}'")
    return settings


def check_policy_target(path: FilePath, arm: Arm | None = None, has_body: bool = True) -> None:
    """Refuse a path that cannot be written, or holds what writing would lose.

    That is any other file, the policy of another arm, or a geometry that the new one lacks.
    """
    target = check_writable(path)
    if not target.exists() or not target.stat().st_size:
        return
    try:
        saved = json.loads(str((arrays := _read(target))["header"]))["arm"]
        if arm:
            _check_owner(saved, arrays, arm)
    except PolicyError as error:
        raise OutputError(f"will not replace {path}: {error}") from None
    except (OSError, *_DAMAGE):
        raise OutputError(f"will not replace {path}: it is not a policy file") from None
    if "body/urdf" in arrays and not has_body:
        raise OutputError(
            f"will not replace {path}: it holds a geometry that was learned from a measured tip; "
            "give it as the policy to carry on from, or choose another name"
        )


def _read(path: Path) -> Knowledge:
    if os.path.exists(path) and not os.path.isfile(path):
        raise PolicyError("it is not a file")
    with zipfile.ZipFile(path) as archive:
        if sum(entry.file_size for entry in archive.infolist()) > MAX_BYTES:
            raise PolicyError(f"it unpacks to over the limit of {MAX_BYTES // 10**6:,} MB")
        if broken := archive.testzip():
            raise ValueError(f"{broken} fails its checksum")
    with np.load(path, allow_pickle=False) as arrays:
        return dict(arrays)


def arm_identity(arm: Arm) -> dict[str, Any]:
    """Describe an arm by what the learned values depend on, in terms free of frame conventions."""
    # Two unrelated postures pin down every axis that moves the tip.
    probes = np.sin(np.outer([1.0, 2.0], 1.0 + np.arange(len(arm.joints)))) * arm.units
    return {
        "name": arm.name,
        "base": arm.base_link,
        "tip": arm.tip_link,
        "joints": arm.joint_names,
        "reach": arm.reach,
        "tips": arm.tips_flat(probes).tolist(),
    }


def check_same_arm(saved: Mapping[str, Any], given: Mapping[str, Any]) -> None:
    """Refuse the identity of another arm, and say how it differs."""
    if saved["joints"] != given["joints"]:
        why = f"its joints are {listing(saved['joints'])}, not {listing(given['joints'])}"
    elif np.shape(saved["tips"]) == np.shape(given["tips"]) and np.allclose(
        saved["tips"], given["tips"], rtol=0, atol=1e-5 * given["reach"]
    ):
        return
    elif (saved["base"], saved["tip"]) != (given["base"], given["tip"]):
        why = (
            f"it runs from {saved['base']} to {saved['tip']}, not {given['base']} to {given['tip']}"
        )
    else:
        why = "the joints have the same names, but the geometry differs"
    raise PolicyError(f"it belongs to another arm ('{saved['name']}'): {why}")
