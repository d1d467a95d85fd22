"""A GIF of an arm's run."""

from typing import Any, NamedTuple

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from marl_arm.files import FilePath, replacing
from marl_arm.learning.plan import Status
from marl_arm.robot.arm import Arm
from marl_arm.robot.lanes import Vector

#: Only the start of a long run is kept, and its exploring is sped up.
MAX_FRAMES = 600
EXPLORING_FRAMES = 60
TRAIL = 25
COLOURS = {Status.EXPLORING.value: "0.6", Status.BLOCKED.value: "tab:red"}


class Moment(NamedTuple):
    """One frame."""

    seconds: float
    status: str
    q: Vector
    tip: Vector
    goal: Vector


class Recording:
    """Keeps a bounded number of frames of a run, at no more than 20 a second."""

    def __init__(self, arm: Arm, rate: float, explore_ticks: int) -> None:
        self._arm, self._rate = arm, rate
        self._stride = max(1, round(rate / 20))
        self._exploring_stride = max(self._stride, explore_ticks // EXPLORING_FRAMES)
        self._ticks = 0
        self.moments: list[Moment] = []

    def add(self, status: str, q: Vector, tip: Vector, goal: Vector) -> None:
        """Take one tick."""
        stride = self._exploring_stride if status == Status.EXPLORING else self._stride
        if self._ticks % stride == 0 and len(self.moments) < MAX_FRAMES:
            self.moments.append(Moment(self._ticks / self._rate, status, q, tip, goal))
        self._ticks += 1

    def save(self, path: FilePath) -> None:
        """Write the GIF atomically."""
        stage = _Stage(self._arm)
        frames = [
            stage.draw(self.moments[max(0, end - TRAIL) : end + 1])
            for end in range(len(self.moments))
        ]
        duration = round(1000 * self._stride / self._rate)
        with replacing(path) as scratch:
            frames[0].save(
                scratch, "GIF", save_all=True, append_images=frames[1:], duration=duration, loop=0
            )


class _Stage:
    """A planar arm seen face on, or any other seen from above and to one side."""

    def __init__(self, arm: Arm) -> None:
        self._arm = arm
        cloud = arm.tip(arm.random_postures(np.random.default_rng(0), 500)).reshape(-1, 3)
        self._view = _view(cloud)
        figure = Figure(figsize=(4.4, 4.4), dpi=100)
        self._canvas: Any = FigureCanvasAgg(figure)
        axes = self._axes = figure.add_axes((0, 0, 1, 1), aspect="equal")
        axes.set_axis_off()
        x, y = self._view @ arm.shoulder
        size = 1.12 * arm.reach
        axes.set(xlim=(x - size, x + size), ylim=(y - size, y + size))
        circle = np.linspace(0, 2 * np.pi, 200)
        axes.plot(x + arm.reach * np.cos(circle), y + arm.reach * np.sin(circle), ":", color="0.8")
        self._canvas.draw()
        self._background = self._canvas.copy_from_bbox(figure.bbox)
        [self._trail] = axes.plot([], [], color="tab:orange", alpha=0.7)
        [self._goal] = axes.plot(
            [], [], "o", markersize=15, markerfacecolor="none", markeredgewidth=2.5
        )
        [self._links] = axes.plot(
            [], [], "o-", linewidth=5, markersize=7, markerfacecolor="white", color="#3373bf"
        )
        self._label = axes.text(
            0.03, 0.97, "", transform=axes.transAxes, va="top", family="monospace"
        )

    def draw(self, recent: list[Moment]) -> Image.Image:
        now = recent[-1]
        paths = np.array([*(moment.tip for moment in recent), np.full(len(now.tip), np.nan)])
        self._trail.set_data(*self._view @ paths.reshape(len(paths), -1, 3).T.reshape(3, -1))
        self._goal.set_data(*self._view @ np.reshape(now.goal, (-1, 3)).T)
        self._goal.set_color(COLOURS.get(now.status, "tab:green"))
        self._links.set_data(*self._view @ self._arm.skeleton(now.q).T)
        error = 1000 * np.linalg.norm(np.subtract(now.goal, now.tip))
        note = "(sped up)" if now.status == Status.EXPLORING else f"error {error:.2f} mm"
        self._label.set_text(f"{now.seconds:4.1f} s  {now.status:<10}{note}")
        self._canvas.restore_region(self._background)
        for artist in (self._trail, self._goal, self._links, self._label):
            self._axes.draw_artist(artist)
        image = Image.fromarray(np.asarray(self._canvas.buffer_rgba())[..., :3])
        return image.quantize(32, method=Image.Quantize.FASTOCTREE)


def _view(cloud: np.ndarray) -> np.ndarray:
    """Return the screen's right and up directions, given a cloud of tip positions."""
    _, spread, axes = np.linalg.svd(cloud - cloud.mean(axis=0), full_matrices=False)
    toward = axes[2] if spread[2] < 1e-6 * spread[0] else np.array([0.6, -0.68, 0.42])
    if abs(toward[2]) > 0.99:
        return np.eye(3)[:2]
    right = np.cross([0, 0, 1], toward)
    right /= np.linalg.norm(right)
    return np.array([right, np.cross(toward, right)])
