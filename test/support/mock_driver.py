"""A driver for tests, in its own process. It rejects what ros2_control's controllers reject.

Its options come as JSON on the command line, and later changes as JSON on `mock/set`.
"""

import json
import math
import sys
import time
from collections import deque

import numpy as np
from geometry_msgs.msg import Point, PointStamped
from rclpy.node import Node
from sensor_msgs.msg import JointState
from std_msgs.msg import Float64MultiArray, String
from trajectory_msgs.msg import JointTrajectory

from marl_arm import Arm
from marl_arm.ros.node import RELIABLE, SENSOR
from marl_arm.ros.runtime import StopRequest, ros_runtime

RATE = 100
DEFAULTS = {
    "output": "trajectory",
    "best_effort_state": False,
    "reliable_commands": False,
    "clock_offset": 0.0,  # seconds; "zero" starts the clock at zero
    "delay": 0.0,  # seconds before a command takes effect
    "lag": 0.0,  # the servo's time constant
    "sag": 0.0,
    "encoder_step": 0.0,
    "flicker": 0.0,
    "wrap": False,
    "shuffle": False,
    "silent": [],  # joints that are left out of the state
    "frozen": [],  # joints whose reading stays as it is
    "garbled": [],  # joints that read NaN
    "ignore_commands": False,
    "robot": None,  # with this, measured_tip is published too
    "tip_offset": [0, 0, 0],
    "tip_noise": 0.0,
}


def seconds(stamp):
    return stamp.sec + 1e-9 * stamp.nanosec


class MockDriver(Node):
    def __init__(self, options, **node_options):
        super().__init__("mock_driver", **node_options)
        self.options = options = DEFAULTS | options
        self.names, self.q = options["names"], np.array(options["start"], float)
        self.reading, self.rng = self.q.copy(), np.random.default_rng(0)
        self.segment, self.queue = (0.0, 0.0, self.q, self.q), deque()
        self.active, self.began, self.ticked = True, time.time(), time.monotonic()
        self.arm = options["robot"] and Arm.from_urdf(options["robot"])
        state_qos = SENSOR if options["best_effort_state"] else RELIABLE
        self.states = self.create_publisher(JointState, "driver/state", state_qos)
        self.tips = self.create_publisher(PointStamped, "measured_tip", SENSOR)
        self.rejections = self.create_publisher(String, "mock/rejected", RELIABLE)
        kind, callback = {
            "trajectory": (JointTrajectory, self.on_trajectory),
            "array": (Float64MultiArray, self.on_array),
            "joint_state": (JointState, self.on_joint_state),
        }[options["output"]]
        qos = RELIABLE if options["reliable_commands"] else SENSOR
        self.commands = self.create_subscription(kind, "driver/command", callback, qos)
        self.hearing = self.create_publisher(String, "mock/hearing", RELIABLE)
        self.create_subscription(String, "mock/set", self.on_set, RELIABLE)
        self.create_timer(1 / RATE, self.cycle)
        self.create_timer(0.05, self.say_if_hearing)

    def say_if_hearing(self):
        if self.commands.get_publisher_count():
            self.hearing.publish(String())

    def clock(self):
        offset = self.options["clock_offset"]
        return time.time() + (-self.began if offset == "zero" else offset)

    def on_set(self, message):
        changes = json.loads(message.data)
        if "shift" in changes:
            self.q = self.q + changes.pop("shift")
            self.segment = (0.0, 0.0, self.q, self.q)
        self.options |= changes

    def on_trajectory(self, message):
        times = [seconds(point.time_from_start) for point in message.points]
        stamp, count = seconds(message.header.stamp), len(self.names)
        if not times:
            return self.reject("no points")
        last = message.points[-1]
        for reason, broken in {
            "joints": sorted(message.joint_names) != sorted(self.names),
            "lengths": len(last.positions) != count or len(last.velocities) not in (0, count),
            "effort": len(last.effort) > 0,
            "times": np.any(np.diff(times) <= 0),
            "ends in the past": stamp and stamp + times[-1] < self.clock(),
            "end velocity": any(abs(v) > 1.2e-7 for v in last.velocities),
        }.items():
            if broken:
                return self.reject(reason)
        return self.accept(dict(zip(message.joint_names, last.positions, strict=True)), times[-1])

    def on_array(self, message):
        if len(message.data) != len(self.names):
            self.active = False
            return self.reject("wrong length, so the controller is deactivated")
        return self.accept(dict(zip(self.names, message.data, strict=True)), 0.0)

    def on_joint_state(self, message):
        if sorted(message.name) != sorted(self.names):
            return self.reject("joints")
        return self.accept(dict(zip(message.name, message.position, strict=True)), 0.0)

    def accept(self, positions, duration):
        target = np.array([positions[name] for name in self.names])
        if not np.isfinite(target).all():
            self.reject("not finite")
        elif self.active and not self.options["ignore_commands"]:
            self.queue.append((time.monotonic() + self.options["delay"], duration, target))

    def reject(self, reason):
        self.rejections.publish(String(data=reason))

    def cycle(self):
        now, options = time.monotonic(), self.options
        while self.queue and self.queue[0][0] <= now:
            # Like the real trajectory controller, each message starts from the measured state.
            due, duration, target = self.queue.popleft()
            self.segment = (due, duration, self.q, target)
        began, duration, start, target = self.segment
        setpoint = start + (target - start) * min(1.0, (now - began) / max(duration, 1e-9))
        follow = 1 - math.exp(-(now - self.ticked) / max(options["lag"], 1e-9))
        self.q, self.ticked = self.q + follow * (setpoint - self.q), now
        self.publish()

    def publish(self):
        options, reading = self.options, self.q - self.options["sag"]
        if options["encoder_step"]:
            reading = np.round(reading / options["encoder_step"]) * options["encoder_step"]
        reading = reading + options["flicker"] * self.rng.integers(2, size=len(reading))
        if options["wrap"]:
            reading = (reading + np.pi) % (2 * np.pi) - np.pi
        self.reading = np.where(np.isin(self.names, options["frozen"]), self.reading, reading)
        values = np.where(np.isin(self.names, options["garbled"]), np.nan, self.reading)
        order = [i for i, name in enumerate(self.names) if name not in options["silent"]]
        if options["shuffle"]:
            self.rng.shuffle(order)
        state = JointState(name=[self.names[i] for i in order], position=values[order].tolist())
        state.velocity = [math.nan] * len(order) * int(self.rng.integers(2))
        state.header.stamp.sec, state.header.stamp.nanosec = divmod(int(self.clock() * 1e9), 10**9)
        if order:
            self.states.publish(state)
        if self.arm:
            noise = options["tip_noise"] * self.rng.standard_normal(3)
            x, y, z = self.arm.tip(self.q) + options["tip_offset"] + noise
            self.tips.publish(PointStamped(header=state.header, point=Point(x=x, y=y, z=z)))


if __name__ == "__main__":
    stop = StopRequest()
    with ros_runtime() as runtime:
        runtime.add(MockDriver, json.loads(sys.argv[2]), namespace=sys.argv[1])
        runtime.spin_until(lambda: stop.made)
