"""Reading a driver's `joint_states`: by name, from any number of publishers."""

import math
from collections.abc import Callable

from builtin_interfaces.msg import Time
from sensor_msgs.msg import JointState

from marl_arm.errors import listing
from marl_arm.ros.clock import uptime
from marl_arm.ros.joint_map import DriverJoint
from marl_arm.ros.node import SENSOR, GraphNode

#: No real joint moves further between two readings than this many radians, plus this many a second.
JUMP, SPEED = 0.2, 5.0
#: After a reading that cannot be true, the state is not used for this many seconds.
DISTRUST = 0.5


class JointReader:
    """Keeps each joint's last position and when it came. Stamps are not trusted for that.

    Attributes:
        q: The arm's posture, in the URDF's terms. It is never changed in place.
        extras: The driver's positions of the other joints in `command_order`.
    """

    def __init__(self, node: GraphNode, on_state: Callable[[float], None] | None = None) -> None:
        setup = node.setup
        self._on_state, self._topic = on_state, node.resolve_topic_name(setup.state_topic)
        self._real, self._timeout = not setup.simulated, setup.rules.timeout
        arm_names = [joint.name for joint in setup.driver_joints]
        others = [DriverJoint(n) for n in setup.parameters.command_order if n not in arm_names]
        self._joints, self._count = [*setup.driver_joints, *others], len(arm_names)
        self._turning = [joint.lower == -math.inf for joint in node.arm.joints] + [False] * len(
            others
        )
        self._values = [math.nan] * len(self._joints)
        self._heard = [-math.inf] * len(self._joints)
        self._wraps = [False] * len(self._joints)
        #: The last message's names, and where in it each of our joints stands.
        self._names: list[str] = []
        self._places: list[tuple[int, int, float, float, bool]] = []
        self.q: list[float] = []
        self.stamp = Time()
        self._flaw, self._flawed = "", -math.inf
        self._units = [*node.arm.units.tolist(), *[math.inf] * len(others)]
        node.create_subscription(JointState, setup.state_topic, self._on_message, SENSOR)

    @property
    def extras(self) -> list[float]:
        return self._values[self._count :]

    @property
    def heard(self) -> float:
        """When the oldest of the readings came."""
        return min(self._heard)

    def trouble(self, now: float, timeout: float) -> str:
        """Say why the state cannot be used, or return an empty text."""
        if now - self._flawed < DISTRUST:
            return self._flaw
        if self.q and now - min(self._heard) <= timeout:
            return ""
        heard = list(zip(self._joints, self._heard, strict=True))
        if not self._names:
            return f"nothing has come on {self._topic}"
        if missing := [joint.name for joint, at in heard if at == -math.inf]:
            names = listing(self._names)
            return f"{self._topic} has no position for {listing(missing)}; it names {names}"
        stale = [joint.name for joint, at in heard if now - at > timeout]
        return f"stale state: nothing new on {self._topic} for {listing(stale)}"

    def _on_message(self, message: JointState) -> None:
        now, names, positions = uptime(), message.name, message.position
        if names != self._names:
            self._index(names)
        if len(positions) != len(names) or not self._places:
            return
        values, heard = self._values, self._heard
        for joint, place, sign, offset, turning in self._places:
            value = sign * (positions[place] - offset)
            if not math.isfinite(value):
                self._distrust(now, f"gives {value} as the position of {names[place]}")
                continue
            silence = now - heard[joint]
            furthest = (JUMP + SPEED * silence) * self._units[joint]
            if turning:
                value = self._unwrap(joint, value, positions[place], silence, furthest)
            if self._real and abs(value - values[joint]) > furthest:
                self._distrust(now, f"has {names[place]} jump; does a second node publish it?")
            values[joint], heard[joint] = value, now
        self.stamp = message.header.stamp
        if self.q or min(heard) > -math.inf:
            self.q = values[: self._count]
            if self._on_state:
                self._on_state(now)

    def _unwrap(
        self, joint: int, value: float, reading: float, silence: float, furthest: float
    ) -> float:
        """Add the whole turns that a driver leaves out if it wraps its angles.

        After a silence or a jump the driver may have restarted, with a count of its own. So turns
        are added then only if it was seen to wrap, and has not gone back to zero.
        """
        behind = self._values[joint] - value
        if not abs(behind) > math.pi:
            self._wraps[joint] = False
            return value
        move = abs(math.remainder(behind, math.tau))
        unbroken = silence <= self._timeout and move <= furthest
        self._wraps[joint] = unbroken or (self._wraps[joint] and not abs(reading) < JUMP < move)
        return value + self._wraps[joint] * math.tau * round(behind / math.tau)

    def _distrust(self, now: float, why: str) -> None:
        self._flaw, self._flawed = f"{self._topic} {why}", now

    def _index(self, names: list[str]) -> None:
        self._names, places = names, {name: place for place, name in enumerate(names)}
        self._places = [
            (joint, places[name], sign, offset, self._turning[joint])
            for joint, (name, sign, offset) in enumerate(self._joints)
            if name in places
        ]
