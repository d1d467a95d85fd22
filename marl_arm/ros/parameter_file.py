"""Reading a ROS parameter file before any node starts, so that a mistake gives one clear line."""

import os
from collections.abc import Iterator
from pathlib import Path

import yaml

from marl_arm.errors import InputError
from marl_arm.files import FilePath
from marl_arm.ros.parameters import Parameters

MAX_BYTES = 1_000_000
MAX_DEPTH = 16
_SECTION = "ros__parameters"
_PATHS = ("robot", "policy", "save_to")


def read_parameter_file(path: FilePath) -> dict[str, object]:
    """Return the file's values, as text.

    All nodes must agree on every value, so the sections of different nodes are merged. A relative
    path is taken from the file's own folder.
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
        if values.get(name):
            values[name] = str(file.parent / os.path.expanduser(str(values[name])))
    return values


def _values(root: yaml.Node | None) -> dict[str, object]:
    values: dict[str, object] = {}
    for key, node in _entries(root, 0) if root else ():
        name, value = str(key.value), _plain(node)
        try:
            if name != "use_sim_time":
                Parameters.read({name: value})
            if values.setdefault(name, value) != value:
                raise InputError(f"{name} is set twice, to {values[name]} and to {value}")
        except InputError as error:
            raise InputError(f"line {key.start_mark.line + 1}: {error}") from None
    return values


def _entries(node: yaml.Node, depth: int) -> Iterator[tuple[yaml.Node, yaml.Node]]:
    """Yield the keys and values of every `ros__parameters` section."""
    if not isinstance(node, yaml.MappingNode) or depth > MAX_DEPTH:
        raise InputError(
            f"line {node.start_mark.line + 1}: parameters must stand under '/**:' and then "
            f"'{_SECTION}:', each indented further, as in config/marl_arm.yaml"
        )
    for key, child in node.value:
        if key.value == _SECTION and isinstance(child, yaml.MappingNode):
            yield from child.value
        elif key.value != _SECTION or child.value:
            yield from _entries(child, depth + 1)


def _plain(node: yaml.Node) -> object:
    if isinstance(node, yaml.ScalarNode):
        return "" if node.tag.endswith(":null") else node.value
    flat = isinstance(node, yaml.SequenceNode)
    return [
        item.value if flat and isinstance(item, yaml.ScalarNode) else "…" for item in node.value
    ]
