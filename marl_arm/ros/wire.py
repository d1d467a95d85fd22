"""The passes of a tick as flat arrays of floats, which std_msgs/Float64MultiArray carries.

Every array starts with its tick, so that a late or lost message never mixes two ticks.
"""

from array import array
from collections.abc import Sequence

from marl_arm.learning.passes import Decision, Order, Report
from marl_arm.robot.lanes import Vector

Data = array  # of doubles


def pack_frame(order: Order, permit: float, frame: Vector) -> Data:
    """Pack the first pass. The `permit` is negative or zero in a tick that must move nothing."""
    tick, explore, learn, reward, step, thrift, error, last_error, q, start, low, high, ahead = (
        order
    )
    head = [tick, permit, *frame, explore, learn, reward, step, thrift, *error, *last_error]
    return array("d", [*head, *q, *start, *low, *high, *ahead])


def unpack_frame(data: Data, n: int) -> tuple[Order, float, Vector]:
    """Undo `pack_frame`, for an arm of `n` joints."""
    v = data.tolist()
    a, b, c, d = 25 + n, 25 + 2 * n, 25 + 3 * n, 25 + 4 * n
    order = Order(
        int(v[0]), v[14] > 0, v[15] > 0, v[16], v[17], v[18], v[19:22], v[22:25],
        v[25:a], v[a:b], v[b:c], v[c:d], v[d:],
    )  # fmt: skip
    return order, v[1], v[2:14]


def frame_size(n: int) -> int:
    """Return the length of a packed first pass."""
    return 25 + 5 * n


def replace_frame(data: Data, frame: Vector) -> None:
    """Put another link frame into a packed first pass."""
    data[2:14] = array("d", frame)


def pack_report(tick: int, report: Report) -> Data:
    """Pack the second pass."""
    tip, coming, caused, evidence, coupled = report
    data = [tick, *tip, *coming, *caused, len(evidence), *evidence]
    for joint, motion in coupled:
        data += [joint, *motion]
    return array("d", data)


def unpack_report(data: Data) -> Report:
    """Undo `pack_report`."""
    v = data.tolist()
    end = 11 + int(v[10])
    coupled = [(int(v[i]), v[i + 1 : i + 4]) for i in range(end, len(v), 4)] if len(v) > end else ()
    return Report(v[1:4], v[4:7], v[7:10], v[11:end], (*coupled,))


def pack_decision(tick: int, permit: float, decision: Decision, targets: Sequence[float]) -> Data:
    """Pack the third pass, with the targets chosen so far."""
    error, evidence = decision
    return array("d", [tick, permit, *error, len(evidence), *evidence, *targets])


def unpack_decision(data: Data) -> tuple[float, Decision, list[float]]:
    """Undo `pack_decision`."""
    v = data.tolist()
    end = 6 + int(v[5])
    return v[1], Decision(v[2:5], v[6:end]), v[end:]


def pack_receipt(tick: float, sent: Sequence[float]) -> Data:
    """Pack the guard's answer: the targets that it sent, if any."""
    return array("d", [tick, *sent])


def unpack_receipt(data: Data) -> list[float]:
    """Undo `pack_receipt`."""
    return data[1:].tolist()
