"""Writing an arm's motion to a CSV file, while a person moves it."""

import csv
from typing import Any, TextIO

from geometry_msgs.msg import PointStamped

from marl_arm.errors import InputError
from marl_arm.recordings.table import header_row
from marl_arm.ros.clock import uptime
from marl_arm.ros.joint_reader import JointReader
from marl_arm.ros.node import SENSOR, GraphNode
from marl_arm.ros.points import PointReader

#: Rows are at least this many seconds apart.
SPACING = 0.008


class RecorderNode(GraphNode):
    """Only listens. Each row goes to the file at once, so a killed recording keeps what it had."""

    def __init__(self, file: TextIO, **options: Any) -> None:
        super().__init__("recorder", **options)
        self._file, self._writer = file, csv.writer(file, lineterminator="\n")
        self._points, self._tip = PointReader(self), ["", "", ""]
        self._began = self._written = 0.0
        self.rows = 0
        self.joints = JointReader(self, self._on_state)
        self.every(1.0, self._watch)
        self.create_subscription(PointStamped, "measured_tip", self._on_tip, SENSOR)

    def trouble(self) -> str:
        """Say why no rows are being written, or return an empty text."""
        return self.joints.trouble(uptime(), 0.5)

    def _watch(self) -> None:
        if self.rows and (trouble := self.trouble()):
            self.complain(f"not recording: {trouble}")

    def _on_tip(self, message: PointStamped) -> None:
        try:
            tip = self._points.read("measured_tip", message.header, message.point)
            self._tip = [f"{value:.6f}" for value in tip]
        except InputError as error:
            self.complain(f"ignored: {error}")

    def _on_state(self, now: float) -> None:
        if now - self._written < SPACING or self.trouble():
            return
        if not self.rows:
            self._writer.writerow(header_row(self.arm))
            self._began = now
        positions = [f"{value:.6f}" for value in self.joints.q]
        self._writer.writerow([f"{now - self._began:.4f}", *positions, *self._tip])
        self._file.flush()
        self.rows, self._written, self._tip = self.rows + 1, now, ["", "", ""]
