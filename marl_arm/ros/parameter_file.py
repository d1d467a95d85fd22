"""Reading a ROS parameter file before any node starts, so that a mistake gives one clear line."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml

from marl_arm.errors import InputError
from marl_arm.files import FilePath
from marl_arm.ros.graph import EXECUTABLES
from marl_arm.ros.parameters import Parameters

MAX_BYTES = 1_000_000
MAX_DEPTH = 16
_SECTION = "ros__parameters"
_OURS = re.compile(rf"\*\*?|agent_\d+|{'|'.join(EXECUTABLES)}")
_LAYOUT = f"parameters stand under '/**:' and then '{_SECTION}:', as in config/marl_arm.yaml"
_PATHS = ("robot", "policy", "save_to")


def read_parameter_file(path: FilePath) -> dict[str, object]:
    """Return the file's values, as text.

    All nodes must agree on every value, so their sections are merged. Other nodes' sections are
    passed over. A relative path is taken from the file's own folder.
    """
    file = Path(os.path.expanduser(path))
    try:
        with file.open("rb") as stream:
            content = stream.read(MAX_BYTES + 1)
        if len(content) > MAX_BYTES:
            raise InputError(f"it is over the limit of {MAX_BYTES // 10**6} MB")
        values = _values(yaml.compose(content, yaml.SafeLoader))
    except OSError as error:
        raise InputError(f"parameter file {path}: cannot read it: {error.strerror}") from None
    except (yaml.YAMLError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        why = f"line {mark.line + 1}: {getattr(error, 'problem', '')}" if mark else error
        raise InputError(f"parameter file {path}: it is not valid YAML: {why}") from None
    except InputError as error:
        raise InputError(f"parameter file {path}: {error}") from None
    for name in _PATHS:
        beside = file.parent / os.path.expanduser(str(values.get(name, "")))
        if values.get(name) and (name != "robot" or os.path.exists(beside)):
            values[name] = str(beside)
    return values


def _values(root: yaml.Node | None) -> dict[str, object]:
    sections = [entries for name, entries in _sections(root, ()) if _OURS.fullmatch(name)]
    if not sections:
        raise InputError(f"it has no section for these nodes; {_LAYOUT}")
    values: dict[str, object] = {}
    for key, node in (entry for entries in sections for entry in entries):
        name, value = str(key.value), _plain(node)
        try:
            if name != "use_sim_time":
                Parameters.read({name: value})
            if values.setdefault(name, value) != value:
                raise InputError(f"{name} is set twice, to {values[name]} and to {value}")
        except InputError as error:
            raise InputError(f"line {key.start_mark.line + 1}: {error}") from None
    return values


def _sections(node: yaml.Node | None, path: tuple[str, ...]) -> Iterator[tuple[str, Any]]:
    """Yield each `ros__parameters` section's node name, with its pairs of keys and values."""
    if node is None:
        return
    if not isinstance(node, yaml.MappingNode) or len(path) > MAX_DEPTH:
        raise InputError(f"line {node.start_mark.line + 1}: {_LAYOUT}")
    for key, child in node.value:
        if key.value == _SECTION and (isinstance(child, yaml.MappingNode) or not child.value):
            yield "/".join(path).rpartition("/")[2] or "*", child.value
        else:
            yield from _sections(child, (*path, str(key.value)))


def _plain(node: yaml.Node) -> object:
    if isinstance(node, yaml.ScalarNode):
        return "" if node.tag.endswith(":null") else node.value
    flat = isinstance(node, yaml.SequenceNode)
    return [
        item.value if flat and isinstance(item, yaml.ScalarNode) else "…" for item in node.value
    ]
