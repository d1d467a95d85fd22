"""Finding the ROS package that a robot file refers to, with or without a ROS install."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from xml.etree import ElementTree


def find_package(name: str, near: Path | None) -> Path | None:
    """Return a package's folder: one around the file `near`, or else an installed one."""
    for folder in near.resolve().parents if near else ():
        if _declared_name(folder) == name:
            return folder
        if os.path.isfile(folder / name / "package.xml"):
            return folder / name
    folders = [*_installed(name), *(up / name for up in (near.resolve().parents if near else ()))]
    return next(filter(os.path.isdir, folders), None)


def _installed(name: str) -> Iterator[Path]:
    for variable, below in (("AMENT_PREFIX_PATH", "share"), ("ROS_PACKAGE_PATH", "")):
        for prefix in filter(None, os.environ.get(variable, "").split(os.pathsep)):
            yield Path(prefix, below, name)


def _declared_name(folder: Path) -> str | None:
    with suppress(OSError, ElementTree.ParseError):
        return (ElementTree.parse(folder / "package.xml").findtext("name") or "").strip()
    return None
