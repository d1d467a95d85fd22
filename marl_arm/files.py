"""Finding the files that ship with the package, and writing users' files safely."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from marl_arm.errors import MarlArmError, OutputError

FilePath = str | os.PathLike[str]


def shipped(relative: str) -> Path:
    """Locate a file such as `urdf/paper_arm.urdf`, in a checkout or in any install prefix."""
    package = Path(__file__).resolve().parent
    roots = [package.parent] + [prefix / "share" / "marl_arm" for prefix in package.parents]
    for root in roots:
        if (root / "package.xml").exists() and (root / relative).exists():
            return root / relative
    raise MarlArmError(f"this install of marl_arm lacks {relative}; reinstall it")


def check_writable(path: FilePath) -> Path:
    """Return the file that `path` means, or refuse now what could not be written later."""
    target = Path(os.path.realpath(os.path.expanduser(path)))
    if os.path.exists(target) and not os.path.isfile(target):
        raise OutputError(f"cannot write {path}: it is a folder or a device, not a file")
    if not os.path.isdir(target.parent):
        raise OutputError(f"cannot write {path}: there is no folder {target.parent}")
    if not all(os.access(p, os.W_OK) for p in (target.parent, target) if os.path.exists(p)):
        raise OutputError(f"cannot write {path}: permission denied")
    return target


@contextmanager
def replacing(path: FilePath) -> Iterator[Path]:
    """Yield a scratch file that takes the place of `path` only once it is whole."""
    target = check_writable(path)
    scratch = target.with_name(f".{os.urandom(6).hex()}{target.suffix}")
    try:
        try:
            yield scratch
            with scratch.open("rb") as written:
                os.fsync(written.fileno())
            if target.exists():
                shutil.copymode(target, scratch)
            scratch.replace(target)
        finally:
            scratch.unlink(missing_ok=True)
    except OSError as error:
        raise OutputError(f"cannot write {path}: {error.strerror or error}") from None


def write_text(path: FilePath, text: str) -> None:
    """Write UTF-8 text atomically."""
    with replacing(path) as scratch:
        scratch.write_text(text, encoding="utf-8")


def write_new_text(path: FilePath, text: str) -> None:
    """Write UTF-8 text atomically, but never over a file that says something else."""
    if (target := check_writable(path)).exists() and target.read_bytes() != text.encode():
        raise OutputError(f"will not replace {path}; choose a new name")
    write_text(path, text)


def unused_name(stem: str, suffix: str, folder: Path = Path()) -> Path:
    """Name a file that does not exist: `arm.npz`, `arm-2.npz`, and so on."""
    stem = "".join(c if c.isalnum() or c in "-_" else "_" for c in stem)[:80] or "arm"
    names = (folder / (f"{stem}-{n}{suffix}" if n > 1 else stem + suffix) for n in count(1))
    return next(name for name in names if not os.path.lexists(name))
