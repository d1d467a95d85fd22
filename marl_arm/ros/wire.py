"""The passes of a tick as flat arrays of floats, which std_msgs/Float64MultiArray carries.

Every array starts with its tick, so that a late or lost message never mixes two ticks, and then
with the number of the joint that it is for or from.
"""

from array import array
from collections.abc import Sequence

from marl_arm.learning.passes import Decision, Order, Report
from marl_arm.robot.lanes import Vector

Data = array  # of doubles


def pack_frame(order: Order, joint: int, permit: float, frame: Vector) -> Data:
    """Pack the first pass. The `permit` is negative or zero in a tick that must move nothing."""
    tick, explore, learn, reward, step, thrift, error, last, q, start, low, high, ahead = order
    head = [tick, joint, *frame, permit, explore, learn, reward, step, thrift]
    return array("d", [*head, *error, *last, *q, *start, *low, *high, *ahead])


def unpack_frame(data: Data, n: int) -> tuple[Order, float, Vector]:
    """Undo `pack_frame`, for a limb of `n` joints."""
    v = data.tolist()
    a = len(v) - 5 * n
    half, b, c, d, e = 10 + a // 2, a + n, a + 2 * n, a + 3 * n, a + 4 * n
    order = Order(
        int(v[0]), v[15] > 0, v[16] > 0, v[17], v[18], v[19], v[20:half], v[half:a],
        v[a:b], v[b:c], v[c:d], v[d:e], v[e:],
    )  # fmt: skip
    return order, v[14], v[2:14]


def frame_size(joints: int, tips: int = 1) -> int:
    """Return the length of a limb's packed first pass."""
    return 20 + 6 * tips + 5 * joints


def readdress_frame(data: Data, joint: int, frame: Vector) -> None:
    """Put another joint and its parent's link frame into a packed first pass."""
    data[1:14] = array("d", [joint, *frame])


def pack_report(tick: int, joint: int, report: Report) -> Data:
    """Pack the second pass."""
    tip, evidence = report.tip, report.evidence
    data = [tick, joint, len(tip), len(evidence), *tip, *report.coming, *report.caused, *evidence]
    for driver, motion in report.coupled:
        data += [driver, len(motion), *motion]
    return array("d", data)


def unpack_report(data: Data) -> Report:
    """Undo `pack_report`."""
    v = data.tolist()
    size, coupled = int(v[2]), []
    a, b, c = 4 + size, 4 + 2 * size, 4 + 3 * size
    place = end = c + int(v[3])
    while place < len(v):
        coupled.append((int(v[place]), v[place + 2 : place + 2 + int(v[place + 1])]))
        place += 2 + int(v[place + 1])
    return Report(v[4:a], v[a:b], v[b:c], v[c:end], (*coupled,))


def pack_decision(tick: int, joint: int, decision: Decision, targets: Sequence[float]) -> Data:
    """Pack the third pass, with the joints' numbers and targets so far, in turn."""
    error, evidence = decision.error, decision.evidence
    return array("d", [tick, joint, len(error), len(evidence), *error, *evidence, *targets])


def unpack_decision(data: Data) -> tuple[Decision, list[float]]:
    """Undo `pack_decision`."""
    v = data.tolist()
    a = 4 + int(v[2])
    end = a + int(v[3])
    return Decision(v[4:a], v[a:end]), v[end:]


def pack_targets(tick: int, permit: float, targets: Sequence[float]) -> Data:
    """Pack what a branch sends the guard: joints' numbers and targets, in turn."""
    return array("d", [tick, permit, *targets])


def unpack_targets(data: Data) -> tuple[float, dict[float, float]]:
    """Undo `pack_targets`."""
    return data[1], dict(zip(data[2::2], data[3::2], strict=False))


def pack_receipt(tick: float, sent: Sequence[float]) -> Data:
    """Pack the guard's answer: the targets that it sent, if any."""
    return array("d", [tick, *sent])


def unpack_receipt(data: Data) -> list[float]:
    """Undo `pack_receipt`."""
    return data[1:].tolist()
