"""The simulator's camera: it publishes `measured_tip`, for an arm that may differ from its URDF."""

from collections import deque

import numpy as np
from builtin_interfaces.msg import Time
from geometry_msgs.msg import Point, PointStamped
from std_msgs.msg import Header, String

from marl_arm.errors import InputError
from marl_arm.learning.seeds import Stream, generator
from marl_arm.robot.mismatch import Camera
from marl_arm.ros.node import RELIABLE, GraphNode


class SimCamera:
    """Noisy, late and sometimes wrong or missing. A word on `mismatch` changes the arm."""

    def __init__(self, node: GraphNode) -> None:
        self._node, parameters = node, node.setup.parameters
        self._kinds, self._body = parameters.mismatch, node.setup.real_body()
        flaws = parameters.tip_noise, parameters.tip_outliers, parameters.tip_dropouts
        self._camera = Camera(
            node.setup.real_arm.reach, generator(parameters.seed, Stream.CAMERA), *flaws
        )
        self._late: deque[tuple[Time, np.ndarray]] = deque()
        self._delay = round(parameters.tip_delay * parameters.rate)
        self._tips = node.create_publisher(PointStamped, "measured_tip", RELIABLE)
        node.create_subscription(String, "mismatch", self._on_mismatch, RELIABLE)

    def watch(self, stamp: Time, q: np.ndarray) -> None:
        """Take a picture now, and publish the one that is due."""
        self._late.append((stamp, self._camera.see(self._body.tip(q))))
        if len(self._late) > self._delay:
            stamp, (x, y, z) = self._late.popleft()
            if np.isfinite(x):
                self._tips.publish(
                    PointStamped(header=Header(stamp=stamp), point=Point(x=x, y=y, z=z))
                )

    def _on_mismatch(self, message: String) -> None:
        try:
            kinds = (*self._kinds, *message.data.replace(",", " ").split())
            self._body, self._kinds = self._node.setup.real_body(kinds), kinds
        except InputError as error:
            self._node.complain(str(error))
