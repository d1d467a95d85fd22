"""From a command's options or a node's parameters, which are all text, to an arm."""

import shlex

from marl_arm.errors import InputError
from marl_arm.files import shipped
from marl_arm.robot.arm import PAPER_ARM, Arm


def load_arm(robot: str | None, tip: str | None, base: str | None, xacro_args: str | None) -> Arm:
    """Load the arm that a command or a node was given, which by default is the paper's.

    `tip` may name several links, and `xacro_args` reads like `links:=20 xyz:='0 0 1'`.
    """
    pairs = [word.replace(":=", "=", 1).partition("=") for word in _words(xacro_args or "")]
    if not all(name and equals for name, equals, _ in pairs):
        raise InputError(f"xacro arguments must read like name:=value, not '{xacro_args}'")
    tips = _words(tip or "", separators=",[]")
    return Arm.from_urdf(
        robot or shipped(PAPER_ARM),
        tips if len(tips) > 1 else "".join(tips),
        base,
        {name: value for name, _, value in pairs},
    )


def _words(text: str, separators: str = "") -> list[str]:
    """Split at spaces and other separators, but not within quotes."""
    words = shlex.shlex(text, posix=True)
    words.whitespace += separators
    words.whitespace_split, words.commenters, words.escape = True, "", ""
    try:
        return list(words)
    except ValueError:
        raise InputError(f"a quotation mark is not closed in: {text}") from None
