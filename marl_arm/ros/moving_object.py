"""An example user of the graph: a ball that moves, with a contact point for each fingertip."""

import math
import time
from typing import Any

import numpy as np
from geometry_msgs.msg import Point, PointStamped, Vector3
from std_msgs.msg import ColorRGBA
from visualization_msgs.msg import Marker, MarkerArray

from marl_arm.learning.plan import Status
from marl_arm.ros.bulletin import BulletinReader
from marl_arm.ros.node import RELIABLE, GraphNode

#: Sizes are shares of reach.
RADIUS, HEIGHT, ORBIT = 0.17, 0.7, 0.07
SECONDS_PER_ORBIT = 8.0


class MovingObject(GraphNode):
    """It sends each tip a point on the ball's equator. The ball moves once they have closed."""

    def __init__(self, name: str = "moving_object", **options: Any) -> None:
        super().__init__(name, **options)
        straight = np.clip(0, self.arm.lower, self.arm.upper)
        outward = self.arm.tips_flat(straight).reshape(-1, 3) * [1, 1, 0]
        self._contacts = RADIUS * outward / np.linalg.norm(outward, axis=1, keepdims=True)
        self._goals = [
            self.create_publisher(PointStamped, f"{tip}goal", RELIABLE)
            for tip in self.setup.tip_topics
        ]
        self._markers = self.create_publisher(MarkerArray, "markers", RELIABLE)
        self._reader, self._began = BulletinReader(self, lambda _: None), math.inf
        self.every(self.setup.period, self._move)

    def _move(self) -> None:
        if not self._reader.tip:
            return
        if self._reader.status == Status.REACHED:
            self._began = min(self._began, time.monotonic())
        angle = math.tau * max(0.0, time.monotonic() - self._began) / SECONDS_PER_ORBIT
        reach, bob = self.arm.reach, 0.5 * ORBIT * math.sin(2 * angle)
        centre = np.array([ORBIT * math.cos(angle), ORBIT * math.sin(angle), HEIGHT + bob])
        for publisher, (x, y, z) in zip(
            self._goals, reach * (centre + self._contacts), strict=True
        ):
            publisher.publish(PointStamped(point=Point(x=x, y=y, z=z)))
        size, colour = 2 * RADIUS * reach, ColorRGBA(r=0.95, g=0.75, b=0.2, a=0.8)
        ball = Marker(
            ns="object", type=Marker.SPHERE, color=colour, scale=Vector3(x=size, y=size, z=size)
        )
        ball.header.frame_id = self.setup.base_frame
        ball.pose.position.x, ball.pose.position.y, ball.pose.position.z = reach * centre
        self._markers.publish(MarkerArray(markers=[ball]))
