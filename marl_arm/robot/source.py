"""From a URDF or xacro file to its XML tree."""

import os
from collections.abc import Mapping
from pathlib import Path
from xml.dom import minidom
from xml.etree import ElementTree

from marl_arm.errors import RobotError, suggestion
from marl_arm.robot.packages import find_package

MAX_BYTES = 20_000_000


def read_xml(path: Path, arguments: Mapping[str, object]) -> ElementTree.Element:
    """Return the <robot> element of a file, with any xacro expanded."""
    try:
        if os.path.exists(path) and not os.path.isfile(path):
            raise RobotError("it is not a file")
        if path.stat().st_size > MAX_BYTES:
            raise RobotError(f"the file is over the limit of {MAX_BYTES // 10**6} MB")
        content = path.read_bytes().lstrip()
        root = ElementTree.fromstring(content)
    except OSError as error:
        raise RobotError(f"cannot read it: {error.strerror}") from None
    except RobotError:
        raise
    except (ElementTree.ParseError, ValueError, LookupError) as error:
        raise RobotError(f"it is not valid XML: {error}") from None
    if root.tag != "robot":
        raise RobotError(f"it is not a URDF: the top element is <{root.tag}>, not <robot>")
    if path.suffix.lower() == ".xacro" or any("xacro" in node.tag for node in root.iter()):
        return _expand(content, path, arguments)
    if arguments:
        raise RobotError("xacro arguments were given, but this is a plain URDF")
    return root


class _Arguments(dict[str, str]):
    """Notes which names xacro asks for, so that a mistyped one can be refused."""

    def __init__(self, given: Mapping[str, object]) -> None:
        super().__init__({name: str(value) for name, value in given.items()})
        self.asked: set[str] = set()

    def __contains__(self, name: object) -> bool:
        self.asked.add(str(name))
        return super().__contains__(name)

    def __getitem__(self, name: str) -> str:
        self.asked.add(name)
        return super().__getitem__(name)


def _expand(content: bytes, path: Path, arguments: Mapping[str, object]) -> ElementTree.Element:
    import xacro
    import xacro.substitution_args as substitutions

    # xacro finds only installed packages. A package that is nowhere does no harm to a mesh's name.
    installed = substitutions._eval_find
    substitutions._eval_find = lambda name: str(find_package(name, path) or f"package://{name}")
    try:
        xacro.init_stacks(str(path))
        document = minidom.parseString(content)
        xacro.process_doc(document, mappings=(mappings := _Arguments(arguments)))
    except Exception as error:  # xacro evaluates the file's expressions, so anything may come
        raise RobotError(f"xacro cannot expand it: {error}") from None
    finally:
        substitutions._eval_find = installed
    for name in sorted(arguments.keys() - mappings.asked):
        hint = suggestion(name, sorted(mappings.asked)) if mappings.asked else "it takes none"
        raise RobotError(f"unknown xacro argument '{name}'; {hint}")
    return ElementTree.fromstring(document.toxml())
