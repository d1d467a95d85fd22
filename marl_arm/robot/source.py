"""From a URDF or xacro file to its XML tree."""

import os
from collections.abc import Mapping
from pathlib import Path
from xml.dom import minidom
from xml.etree import ElementTree

from marl_arm.errors import RobotError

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


def _expand(content: bytes, path: Path, arguments: Mapping[str, object]) -> ElementTree.Element:
    import xacro

    try:
        xacro.init_stacks(str(path))
        document = minidom.parseString(content)
        xacro.process_doc(document, mappings={k: str(v) for k, v in arguments.items()})
    except Exception as error:  # xacro evaluates the file's expressions, so anything may come
        raise RobotError(f"xacro cannot expand it: {error}") from None
    return ElementTree.fromstring(document.toxml())
