"""The passes of a tick as flat arrays of floats, which std_msgs/Float64MultiArray carries.

Every array starts with its tick, so that a late or lost message never mixes two ticks, and then
with the number of the joint that it is for or from.
"""

from collections.abc import Sequence

from marl_arm.learning.passes import Decision, Order, Report
from marl_arm.robot.lanes import Vector

Data = Sequence[float]


def pack_frame(order: Order, joint: int, permit: float, frame: Vector, design: int) -> Data:
    """Pack the first pass, which ends with the observer's `Setup.design`.

    The `permit` is negative or zero in a tick that must move nothing.
    """
    return [
        order.tick, joint, *frame, permit,
        order.explore, order.learn, order.reward, order.step, order.thrift,
        *order.error, *order.last_error,
        *order.q, *order.start, *order.low, *order.high, *order.ahead, design,
    ]  # fmt: skip


def unpack_frame(v: Data, n: int) -> tuple[Order, float, Vector]:
    """Undo `pack_frame`, for a limb of `n` joints."""
    a = len(v) - 1 - 5 * n
    half, b, c, d, e = 10 + a // 2, a + n, a + 2 * n, a + 3 * n, a + 4 * n
    order = Order(
        int(v[0]), v[15] > 0, v[16] > 0, v[17], v[18], v[19], v[20:half], v[half:a],
        v[a:b], v[b:c], v[c:d], v[d:e], v[e:-1],
    )  # fmt: skip
    return order, v[14], v[2:14]


def frame_size(joints: int, tips: int = 1) -> int:
    """Return the length of a limb's packed first pass."""
    return 21 + 6 * tips + 5 * joints


def readdress_frame(v: Data, joint: int, frame: Vector) -> Data:
    """Return a packed first pass for another joint, with its parent's link frame."""
    return [v[0], joint, *frame, *v[14:]]


def pack_report(tick: int, joint: int, report: Report) -> Data:
    """Pack the second pass."""
    tip, evidence = report.tip, report.evidence
    data = [tick, joint, len(tip), len(evidence), *tip, *report.coming, *report.caused, *evidence]
    for driver, motion in report.coupled:
        data += [driver, len(motion), *motion]
    return data


def unpack_report(v: Data) -> Report:
    """Undo `pack_report`."""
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
    return [tick, joint, len(error), len(evidence), *error, *evidence, *targets]


def unpack_decision(v: Data) -> tuple[Decision, Sequence[float]]:
    """Undo `pack_decision`."""
    a = 4 + int(v[2])
    end = a + int(v[3])
    return Decision(v[4:a], v[a:end]), v[end:]


def pack_targets(tick: int, permit: float, targets: Sequence[float]) -> Data:
    """Pack what a branch sends the guard: joints' numbers and targets, in turn."""
    return [tick, permit, *targets]


def unpack_targets(v: Data) -> tuple[float, dict[float, float]]:
    """Undo `pack_targets`."""
    return v[1], dict(zip(v[2::2], v[3::2], strict=False))


def pack_receipt(tick: float, sent: Sequence[float]) -> Data:
    """Pack the guard's answer: the targets that it sent, if any."""
    return [tick, *sent]


def unpack_receipt(v: Data) -> list[float]:
    """Undo `pack_receipt`."""
    return list(v[1:])
