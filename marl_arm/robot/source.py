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


def _check_arguments(
    document: minidom.Document, content: bytes, given: Mapping[str, object]
) -> None:
    """Refuse a mistyped argument, unless an included file might use it."""
    known = [node.getAttribute("name") for node in document.getElementsByTagName("xacro:arg")]
    for name in () if document.getElementsByTagName("xacro:include") else given:
        if name not in known and f"$(arg {name})".encode() not in content:
            hint = suggestion(name, known) if known else "it takes none"
            raise RobotError(f"unknown argument '{name}'; {hint}")


def _expand(content: bytes, path: Path, arguments: Mapping[str, object]) -> ElementTree.Element:
    import xacro
    import xacro.substitution_args as substitutions

    # xacro finds only installed packages. A package that is nowhere does no harm to a mesh's name.
    installed = substitutions._eval_find
    substitutions._eval_find = lambda name: str(find_package(name, path) or f"package://{name}")
    try:
        xacro.init_stacks(str(path))
        document = minidom.parseString(content)
        _check_arguments(document, content, arguments)
        xacro.process_doc(document, mappings={k: str(v) for k, v in arguments.items()})
    except Exception as error:  # xacro evaluates the file's expressions, so anything may come
        raise RobotError(f"xacro cannot expand it: {error}") from None
    finally:
        substitutions._eval_find = installed
    return ElementTree.fromstring(document.toxml())
