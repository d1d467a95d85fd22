"""The live view's page, on viser. It knows nothing of ROS."""

import html
import io
from collections import deque
from collections.abc import Mapping, Sequence
from contextlib import redirect_stdout
from queue import SimpleQueue
from typing import Any

import numpy as np
import viser

from marl_arm.robot.arm import Arm
from marl_arm.robot.lanes import Vector

BLUE, ORANGE, GREEN = (50, 115, 190), (240, 140, 25), (30, 190, 80)
CURVE = 400


class WebPage:
    """Draws at a size where reach is one. What the user does comes out of `requests`.

    viser calls back on threads of its own, so requests are queued for the node's thread. Each is
    ("goal", tip, point) or ("lock", joint, whether).
    """

    def __init__(self, arm: Arm, port: int, may_move: bool, may_lock: bool) -> None:
        with redirect_stdout(io.StringIO()):
            self._server = server = viser.ViserServer("127.0.0.1", port, "marl_arm", verbose=False)
        self.url = f"http://127.0.0.1:{server.get_port()}"
        self.requests: SimpleQueue[tuple[str, Any, Any]] = SimpleQueue()
        self._arm, self._errors = arm, deque([0.0, 0.0], maxlen=CURVE)
        self._dragging = False
        server.gui.configure_theme(show_share_button=False, show_logo=False)
        server.initial_camera.position = (0.6, -1.3, 1.3)
        server.initial_camera.look_at = (0.0, 0.0, 0.0)
        server.scene.add_grid("/grid", 2.4, 2.4, cell_size=0.1, section_size=0.5)
        self._links = server.scene.add_line_segments(
            "/arm", self._segments(arm, arm.home), BLUE, thickness=0.035
        )
        self._tips, self._goals = [], []
        for tip in range(len(arm.tips)):
            self._tips.append(server.scene.add_icosphere(f"/tip_{tip}", 0.03, ORANGE))
            self._goals.append(self._handle(tip, may_move))
            server.scene.add_icosphere(f"/goal_{tip}/ball", 0.04, GREEN, opacity=0.5)
        self._status = server.gui.add_html("")
        series: Any = ({}, {"label": "error (mm)", "stroke": "#d33"})
        self._curve = server.gui.add_uplot(
            self._curve_data(), series, scales={"x": {"time": False}}, aspect=1.6
        )
        self._values = server.gui.add_html("")
        with server.gui.add_folder("Lock a joint", visible=may_lock):
            for name in arm.joint_names if may_lock else ():
                self._lock_box(name)

    def add_error(self, distance: float) -> None:
        """Add a tick to the error curve."""
        self._errors.append(1000 * distance)

    def show(self, model: Arm, q: Vector, tips: Vector, goals: Vector, status: str) -> None:
        """Draw the arm, and put each goal's handle in its place unless it is being dragged."""
        self._links.points = self._segments(model, q)
        points = (self._scaled(np.reshape(lanes, (-1, 3))) for lanes in (tips, goals))
        for ball, handle, tip, goal in zip(self._tips, self._goals, *points, strict=True):
            ball.position = tip
            if not self._dragging:
                handle.position = goal
        self._curve.data = self._curve_data()
        self._status.content = f'<h3 id="status" style="margin:0.5em">{html.escape(status)}</h3>'

    def show_values(self, values: Mapping[str, Sequence[float]]) -> None:
        """Show what each agent has learned its actions are worth, where it is now."""
        rows = (
            f"<tr><th align=left>{html.escape(name)}</th>"
            + "".join(f"<td align=right>{v:+.2f}</td>" for v in row)
            + "</tr>"
            for name, row in values.items()
        )
        caption = "<caption>Learned action values, from back to forward</caption>"
        style = "font-size:0.75em;margin:0.5em;width:95%"
        self._values.content = (
            f'<table id="values" style="{style}">{caption}{"".join(rows)}</table>'
        )

    def close(self) -> None:
        """Stop serving."""
        with redirect_stdout(io.StringIO()):
            self._server.stop()

    def _lock_box(self, joint: str) -> None:
        box = self._server.gui.add_checkbox(joint, False)
        box.on_update(lambda _: self.requests.put(("lock", joint, box.value)))

    def _handle(self, tip: int, may_move: bool) -> Any:
        if not may_move:
            return self._server.scene.add_frame(f"/goal_{tip}", show_axes=False)
        handle = self._server.scene.add_transform_controls(
            f"/goal_{tip}", 0.4, disable_rotations=True, depth_test=False
        )

        async def on_drag(event: Any) -> None:
            self._dragging = event.phase != "end"
            self.requests.put(("goal", tip, handle.position * self._arm.reach + self._arm.shoulder))

        handle.on_update(on_drag)
        return handle

    def _scaled(self, points: np.ndarray) -> np.ndarray:
        return np.asarray((points - self._arm.shoulder) / self._arm.reach)

    def _segments(self, model: Arm, q: Any) -> np.ndarray:
        points = self._scaled(model.skeleton(q))
        segments = np.stack([points[:-1], points[1:]], axis=1)
        return np.asarray(segments[np.isfinite(segments).all(axis=(1, 2))], np.float32)

    def _curve_data(self) -> tuple[np.ndarray, np.ndarray]:
        return np.arange(1.0 - len(self._errors), 1.0), np.array(self._errors)
