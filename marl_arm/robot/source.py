"""From a URDF or xacro file to its XML tree."""

import os
import re
from collections.abc import Mapping
from pathlib import Path
from xml.dom import minidom
from xml.etree import ElementTree
from xml.parsers import expat

from marl_arm.errors import RobotError, suggestion
from marl_arm.robot.packages import find_package

MAX_BYTES = 20_000_000
#: ROS reads any comment, such as a rule of dashes or text in an old encoding. XML is stricter.
_COMMENT = re.compile(rb"<!\[CDATA\[.*?(?:]]>|\Z)|<!--.*?(?:(-->)|\Z)", re.DOTALL)


def read_xml(path: Path, arguments: Mapping[str, object]) -> ElementTree.Element:
    """Return the <robot> element of a file, with any xacro expanded."""
    try:
        if os.path.exists(path) and not os.path.isfile(path):
            raise RobotError("it is not a file")
        if path.stat().st_size > MAX_BYTES:
            raise RobotError(f"the file is over the limit of {MAX_BYTES // 10**6} MB")
        content = _COMMENT.sub(_blank, path.read_bytes()).lstrip(b"\xef\xbb\xbf \t\r\n")
        root = _parse(content)
    except OSError as error:
        raise RobotError(f"cannot read it: {error.strerror}") from None
    except RobotError:
        raise
    except (expat.ExpatError, ValueError, LookupError) as error:
        raise RobotError(f"it is not valid XML: {error}") from None
    if root.tag != "robot":
        raise RobotError(f"it is not a URDF: the top element is <{root.tag}>, not <robot>")
    if path.suffix.lower() == ".xacro" or any("xacro" in node.tag for node in root.iter()):
        return _expand(content, path, arguments)
    if arguments:
        raise RobotError("xacro arguments were given, but this is a plain URDF")
    return root


def _blank(match: re.Match[bytes]) -> bytes:
    """Keep only the line ends of a whole comment."""
    return b"\n" * match[0].count(b"\n") if match[1] else match[0]


def _parse(content: bytes) -> ElementTree.Element:
    """Parse as ROS does, without namespaces: `<sensor:camera>` needs no declaration."""
    parser, builder = expat.ParserCreate(), ElementTree.TreeBuilder()
    parser.StartElementHandler, parser.EndElementHandler = builder.start, builder.end
    parser.CharacterDataHandler = builder.data
    parser.Parse(content, True)
    return builder.close()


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
    return _parse(document.toxml("utf-8"))
