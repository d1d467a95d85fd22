"""`measured_tip`: a camera's or a tracker's word on where the tips really are."""

import math
from collections import deque
from collections.abc import Iterator
from functools import partial
from itertools import pairwise

from builtin_interfaces.msg import Time
from geometry_msgs.msg import PointStamped

from marl_arm.errors import InputError
from marl_arm.learning.trail import Trail
from marl_arm.robot.lanes import Vector
from marl_arm.ros.clock import uptime
from marl_arm.ros.node import SENSOR, GraphNode
from marl_arm.ros.points import PointReader

#: Postures are kept for this many seconds, to pair a late measurement with its own.
HISTORY = 2.0


def _seconds(stamp: Time) -> float:
    return float(stamp.sec + 1e-9 * stamp.nanosec)


class TipSensor:
    """Tells each measurement's age in ticks, by its stamp."""

    def __init__(self, node: GraphNode, points: PointReader) -> None:
        self._node, self._points = node, points
        ticks = round(HISTORY / node.setup.period)
        self.trail = Trail(ticks)
        self._stamps: deque[Time] = deque(maxlen=ticks + 1)
        self._pending: deque[tuple[float, Vector]] = deque(maxlen=5 * len(node.arm.tips))
        self._heard: float | None = None
        for tip, topic in enumerate(node.setup.tip_topics):
            node.create_subscription(
                PointStamped, f"{topic}measured_tip", partial(self._on_tip, tip), SENSOR
            )

    def measurements(self, stamp: Time, q: Vector) -> Iterator[tuple[Vector, float]]:
        """Note this tick's posture, and yield each new measurement's tips and age."""
        self.trail.add(q)
        self._stamps.appendleft(stamp)
        while self._pending:
            at, tips = self._pending.popleft()
            yield tips, self._age(at)

    def trouble(self, now: float, needed: bool) -> str:
        """Say if a sensor that was there has gone, or one that is needed has not come."""
        if self._heard is None:
            return "nothing has come on measured_tip" if needed else ""
        silent = now - self._heard > HISTORY
        return "measured_tip has gone silent; its last correction stays in use" if silent else ""

    def _on_tip(self, tip: int, message: PointStamped) -> None:
        tips = [math.nan] * (3 * len(self._node.arm.tips))
        try:
            tips[3 * tip : 3 * tip + 3] = self._points.read(
                "measured_tip", message.header, message.point
            )
        except InputError as error:
            self._node.complain(f"ignored: {error}")
            return
        self._pending.append((_seconds(message.header.stamp), tips))
        self._heard = uptime()

    def _age(self, at: float) -> float:
        """Count back in ticks. A stamp that fits none, as from another clock, means now."""
        for age, (later, earlier) in enumerate(pairwise(map(_seconds, self._stamps))):
            if earlier <= at < later:
                return age + (later - at) / (later - earlier)
        return 0.0
