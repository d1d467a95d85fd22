"""The command guard: the one door through which targets reach the arm."""

import math
import time
from typing import Any

from diagnostic_msgs.msg import DiagnosticArray, KeyValue
from rclpy.duration import Duration

from marl_arm.learning.plan import Status
from marl_arm.ros import wire
from marl_arm.ros.bulletin import diagnosis
from marl_arm.ros.clock import uptime
from marl_arm.ros.joint_reader import JointReader
from marl_arm.ros.node import LATCHED, RELIABLE, GraphNode
from marl_arm.ros.outputs import Output
from marl_arm.safety.guard import Guard
from marl_arm.safety.watchdog import Watchdog

#: The seconds from one look at the watchdogs to the next.
WATCH = 0.02
#: After this many seconds without a command, the next one starts from the measured posture.
REST = 0.5


class GuardNode(GraphNode):
    """Limits the agents' targets, sends them, and tells the observer what went.

    Each tick carries a *permit*, a number that changes with every call of `enable`. After a fault
    the guard refuses that permit for good. It reads the arm's state itself and keeps its own time,
    so it holds the arm even if every other node has died.
    """

    def __init__(self, name: str = "command_guard", **options: Any) -> None:
        super().__init__(name, **options)
        setup, rules = self.setup, self.setup.rules
        self._guard = Guard(setup.commanded_arm, setup.motion, setup.clearance)
        self._watchdog = Watchdog(self.arm, rules.max_tracking_error)
        self._timeout, self._watching = rules.timeout, rules.timeout < math.inf
        self._turning = [i for i, joint in enumerate(self.arm.joints) if joint.lower == -math.inf]
        self._permit = self._refused = self._started_under = 0
        self._ticked = self._commanded = -math.inf
        self._tick, self._joints = -1.0, set(range(len(self.arm.joints)))
        self._chosen: dict[float, float] = {}
        self._extras: list[float] = []
        self._fault = self._note = ""
        self._state, self._output = JointReader(self), Output(self)
        self._send_receipt = self.sender("sent")
        self._notes = self.create_publisher(KeyValue, "guard_note", LATCHED)
        self._diagnostics = self.create_publisher(
            DiagnosticArray, setup.diagnostics_topic, RELIABLE
        )
        self.listen("targets", self._on_targets)
        self.every(0.5, self._report)
        if self._watching:
            self.every(WATCH, self._watch)

    def on_stop(self) -> None:
        """End with a hold, if the arm is being driven."""
        if self._repeat_last_command():
            self._output.publisher.wait_for_all_acked(Duration(seconds=0.5))
            time.sleep(0.05)  # a best-effort reader never acknowledges

    def _on_targets(self, data: wire.Data) -> None:
        now, q, guard = uptime(), self._state.q, self._guard
        permit, chosen = wire.unpack_targets(data)
        if data[0] == self._tick:  # another branch has been heard already
            chosen |= self._chosen
        self._tick, self._chosen = data[0], chosen
        if not q or chosen.keys() != self._joints or not math.isfinite(permit):
            return
        targets, self._chosen = [chosen[joint] for joint in range(len(q))], {}
        if permit and abs(permit) != self._permit:
            self._fault, self._ticked = "", now
            self._watchdog.reset()
        self._permit = int(abs(permit))
        if now > self._expiry or (now - self._commanded > REST and not guard.moving):
            self._release()
        if self._watching:
            self._watch()
        self._ticked = now
        if not math.isfinite(sum(targets)):
            self._hold("an agent chose a target that is not finite")
        if permit > 0 and guard.sent is None and (reason := guard.impossible(q)):
            self._hold(reason)
        sent: list[float] = []
        # A real arm may have been moved while disabled. So it rests, and starts from its readings.
        resting = self._watching and guard.sent is not None and permit != self._started_under
        if permit > 0 and permit != self._refused and not resting:
            sent = self._command(targets, now)
        elif guard.moving:
            sent = self._send(guard.brake(), now)
        elif self._output.trouble():
            return
        self._send_receipt(wire.pack_receipt(data[0], sent))

    def _command(self, targets: list[float], now: float) -> list[float]:
        q = self._state.q
        if self._guard.sent is None:
            self._extras, self._started_under = self._state.extras, self._permit
        # The observer unwraps angles on its own, and may have begun a whole turn apart.
        turns = [
            (j, round((targets[j] - q[j]) / math.tau))
            for j in self._turning
            if abs(targets[j] - q[j]) > math.pi
        ]
        for joint, count in turns:
            targets[joint] -= count * math.tau
        sent = self._send(self._guard.command(targets, q), now)
        for joint, count in turns if sent else ():
            sent[joint] += count * math.tau
        return sent

    def _send(self, command: list[float], now: float) -> list[float]:
        """Send a command that was worked out from the state at `now`, and return what went."""
        if not self._output.send(command, self._extras, now + self._timeout):
            self._release()
            self._hold("the guard was held up in mid-tick, and its command is too old to send")
            return []
        self._commanded = now
        if self._watching:
            self._watchdog.record(now, command)
        return list(command)

    @property
    def _expiry(self) -> float:
        """From then on the arm may be anywhere, as after this process was suspended."""
        return self._commanded + self._timeout + REST if self._watching else math.inf

    def _repeat_last_command(self) -> bool:
        sent = self._guard.sent
        return sent is not None and self._output.send(sent, self._extras, self._expiry)

    def _release(self) -> None:
        self._guard.release()
        self._watchdog.reset()

    def _watch(self) -> None:
        if self._permit in (0, self._refused):
            return
        now, q = uptime(), self._state.q
        if reason := self._watchdog.strayed(q):
            # Repeating the command could throw the arm back, and the reading may be false.
            self._release()
            self._hold(reason)
        elif reason := self._state.trouble(now, self._timeout) or self._output.rival():
            self._hold(reason)
        elif now - self._ticked > self._timeout:
            self._hold("no targets have come: an agent or the observer is dead")
        elif reason := self._output.trouble() or self._watchdog.frozen(self._state.heard, q):
            self._hold(reason)

    def _hold(self, reason: str) -> None:
        """Stop at the last command, and refuse the permit."""
        if self._permit in (0, self._refused):
            return
        self._repeat_last_command()
        self._release()
        self._refused, self._fault = self._permit, reason
        self._report()

    def _report(self) -> None:
        """Tell the observer of a fault or a hindrance, and tell the user too in case it is dead."""
        obstacle = self._guard.obstacle and f"keeping {self._guard.obstacle} apart"
        note = self._fault or self._output.trouble() or self._output.rival() or obstacle
        if note != self._note or self._fault:
            self._notes.publish(KeyValue(key=str(self._refused if self._fault else 0), value=note))
        self._note = note
        self._diagnostics.publish(diagnosis(self, Status.FAULT if self._fault else None, note, {}))
