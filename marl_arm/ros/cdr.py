"""A std_msgs/Float64MultiArray without a layout, as the bytes that go over DDS.

Building and reading rclpy's message objects is over a third of a hop's time, and rclpy also takes
and gives a message's bytes. Any other node or tool sees an ordinary message.
"""

from collections.abc import Sequence
from functools import lru_cache
from struct import Struct

#: Little-endian CDR, no dimensions and no offset. The count and four bytes of padding follow.
_OPENING = b"\x00\x01" + bytes(10)
_HEAD = len(_OPENING) + 8


@lru_cache(maxsize=256)
def _writer(count: int) -> Struct:
    return Struct(f"<{len(_OPENING)}sI4x{count}d")


@lru_cache(maxsize=256)
def _reader(size: int) -> Struct:
    return Struct(f"<{_HEAD}x{(size - _HEAD) // 8}d")


def serialize(values: Sequence[float]) -> bytes:
    """Return the message that holds one or more values."""
    return _writer(len(values)).pack(_OPENING, len(values), *values)


def deserialize(message: bytes) -> tuple[float, ...]:
    """Return a message's values, or none if it is not what `serialize` writes."""
    if len(message) > _HEAD and message.startswith(_OPENING):
        return _reader(len(message)).unpack_from(message)
    return ()
