"""Noticing that an arm has stopped following its commands."""

from collections import deque
from collections.abc import Sequence

import numpy as np

from marl_arm.robot.arm import Arm

#: A reading that stirs less than `STILL` radians in this many seconds is standing still.
STANDING = 0.14
STILL = 5e-3
#: The longest that a healthy driver may take to start following a command, in seconds.
LONGEST_DELAY = 0.3
#: A joint may stand while its command moves this far, or stays this far off, in radians.
SLACK, SAG = 0.02, 0.08


class Watchdog:
    """Compares the readings with the commands. Times are seconds on one steady clock."""

    def __init__(self, arm: Arm, max_error: float) -> None:
        self._names, self._units, self._max_error = arm.joint_names, arm.units, max_error
        self._commands: deque[tuple[float, np.ndarray]] = deque()
        self._rest = np.full(len(arm.joints), np.inf)
        self._stirred = np.zeros(len(arm.joints))

    def reset(self) -> None:
        """Forget the commands: the arm is no longer being driven."""
        self._commands.clear()

    def record(self, now: float, command: Sequence[float]) -> None:
        """Note a command."""
        self._commands.append((now, np.array(command) / self._units))
        while len(self._commands) > 1 and self._commands[1][0] < now - LONGEST_DELAY - STANDING:
            self._commands.popleft()

    def strayed(self, q: Sequence[float]) -> str:
        """Name a joint that is too far from its command, or return an empty text."""
        if not self._commands:
            return ""
        errors = np.abs(self._commands[-1][1] - q / self._units)
        if errors[joint := errors.argmax()] <= self._max_error:
            return ""
        gap = errors[joint] * self._units[joint]
        return f"tracking error: {self._names[joint]} is {gap:.3f} from its command"

    def frozen(self, now: float, q: Sequence[float]) -> str:
        """Name a joint that stands still when no delay could explain it, or return nothing."""
        reading = q / self._units
        stirred = np.abs(reading - self._rest) > STILL
        self._rest[stirred], self._stirred[stirred] = reading[stirred], now
        standing = now - self._stirred > STANDING
        if not self._commands or not standing.any():
            return ""
        times, commands = map(np.array, zip(*self._commands, strict=True))
        ends = now - np.linspace(0, LONGEST_DELAY, 13)
        if times[0] > ends[-1]:
            return ""
        last, first = (
            commands[(times.searchsorted(t, "right") - 1).clip(0)] for t in (ends, ends - STANDING)
        )
        explained = ((np.abs(last - first) < SLACK) & (np.abs(last - reading) < SAG)).any(axis=0)
        for joint in np.flatnonzero(standing & ~explained):
            return f"tracking error: {self._names[joint]} is frozen, or does not follow its command"
        return ""
