"""`measured_tip`: a camera's or a tracker's word on where the tip really is."""

import time
from collections import deque

from builtin_interfaces.msg import Time
from geometry_msgs.msg import PointStamped

from marl_arm.errors import InputError
from marl_arm.learning.tip_correction import TipCorrection
from marl_arm.robot.lanes import ONE, Vector
from marl_arm.ros.node import SENSOR, GraphNode
from marl_arm.ros.points import PointReader

#: Postures are kept for this many seconds, to pair a late measurement with its own.
HISTORY = 2.0


def _seconds(stamp: Time) -> float:
    return float(stamp.sec + 1e-9 * stamp.nanosec)


class TipSensor:
    """Pairs each measurement with the posture of its moment, and keeps the model corrected."""

    def __init__(self, node: GraphNode, points: PointReader, tip: int) -> None:
        self._node, self._points = node, points
        self._correction = TipCorrection(node.arm, tip)
        self._history: deque[tuple[Time, Vector]] = deque(
            maxlen=round(HISTORY / node.setup.period) + 1
        )
        self._pending: deque[tuple[float, Vector]] = deque(maxlen=20)
        self._heard: float | None = None
        node.create_subscription(
            PointStamped, f"{node.setup.tip_topics[tip]}measured_tip", self._on_tip, SENSOR
        )

    def tip(self, stamp: Time, q: Vector) -> Vector | None:
        """Return the best guess of the tip in this posture, or None if no sensor has spoken."""
        self._history.append((stamp, q))
        if self._heard is None:
            return None
        while self._pending:
            at, tip = self._pending.popleft()
            self._correction.add(self._posture_at(at), tip)
        return self._correction.tip(q)

    def fault(self) -> str:
        """Say if the sensor cannot be believed."""
        if self._correction.doubt and time.monotonic() - (self._heard or 0.0) < HISTORY:
            return "measured_tip is far from where the URDF puts the tip; check its units and frame"
        return ""

    def trouble(self, now: float) -> str:
        """Say if a sensor that was there has gone."""
        if self._heard is not None and now - self._heard > HISTORY:
            return "measured_tip has gone silent; its last correction stays in use"
        return ""

    def _on_tip(self, message: PointStamped) -> None:
        try:
            tip = self._points.read("measured_tip", message.header, message.point)
        except InputError as error:
            self._node.complain(f"ignored: {error}")
            return
        self._pending.append((_seconds(message.header.stamp), tip))
        self._heard = time.monotonic()

    def _posture_at(self, at: float) -> Vector:
        """Interpolate between ticks. A stamp that fits none, as from another clock, means now."""
        later, after = self._history[-1]
        for earlier, before in reversed(self._history):
            if _seconds(earlier) <= at < _seconds(later):
                share = (at - _seconds(earlier)) / (_seconds(later) - _seconds(earlier))
                return [a + share * (b - a) for a, b in zip(before, after, strict=True)]
            later, after = earlier, before
        return self._history[-1][1]


class TipSensors:
    """A `TipSensor` for each tip."""

    def __init__(self, node: GraphNode, points: PointReader) -> None:
        self._arm = node.arm
        self._sensors = [TipSensor(node, points, tip) for tip in range(len(node.arm.tips))]

    def tip(self, stamp: Time, q: Vector) -> Vector | None:
        """Return the best guess of all tips, or None if no sensor has spoken."""
        seen = [sensor.tip(stamp, q) for sensor in self._sensors]
        if not any(seen):
            return None
        model = self._arm.tip_lanes(q, ONE)
        return [x for n, tip in enumerate(seen) for x in tip or model[3 * n : 3 * n + 3]]

    def fault(self) -> str:
        """Say if a sensor cannot be believed."""
        return max(sensor.fault() for sensor in self._sensors)

    def trouble(self, now: float) -> str:
        """Say if a sensor that was there has gone."""
        return max(sensor.trouble(now) for sensor in self._sensors)
