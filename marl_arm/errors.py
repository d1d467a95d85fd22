"""Every error that bad input can cause. Each message is one line that names the cause."""

from collections.abc import Iterable
from difflib import get_close_matches


class MarlArmError(Exception):
    """The root of this package's errors."""

    def __str__(self) -> str:
        return " ".join(line.strip() for line in super().__str__().splitlines())


class RobotError(MarlArmError, ValueError):
    """A robot description cannot be read, or holds no arm that can move."""


class PolicyError(MarlArmError, ValueError):
    """A policy file cannot be read, or belongs to another arm."""


class InputError(MarlArmError, ValueError):
    """A value has the wrong type, shape or range."""


class OutputError(MarlArmError, OSError):
    """A file cannot be written."""


class RosError(MarlArmError, RuntimeError):
    """ROS 2 is missing, or the graph cannot run."""


def listing(names: Iterable[str], most: int = 12) -> str:
    """Join names for a message, cutting a long list short."""
    names = list(names)
    rest = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(names[:most]) + rest


def suggestion(name: str, known: Iterable[str]) -> str:
    """Say which known names a mistyped one may have meant."""
    known = list(known)
    close = get_close_matches(name, known)
    return f"did you mean {listing(close)}?" if close else f"choose from {listing(known)}"
