"""When the observer's next tick may open, so that ticks never come faster than the rate."""

import math


class Pace:
    """Times are seconds on one steady clock.

    Attributes:
        opened: When the last tick opened.
    """

    def __init__(self, period: float) -> None:
        self._period, self._took = period, 0.0
        self.opened = self._state_due = self._timer_due = -math.inf

    def suits_state(self, now: float) -> bool:
        """Say whether a simulator's state may start a tick."""
        return now >= self._state_due

    def suits_timer(self, now: float) -> bool:
        """Say whether a timer may. One that follows a late tick at once would double the speed."""
        return now > self._timer_due

    def open(self, now: float) -> None:
        """Note a tick. With this slack, states or timers at the tick rate start one each."""
        self.opened, self._timer_due = now, now + 0.7 * self._period
        self._state_due = max(self._state_due + self._period, now + self._period / 2)

    def close(self, now: float) -> None:
        """Note the guard's answer. If it took longer than the last, the next tick waits as much."""
        before, self._took = self._took, now - self.opened
        self._timer_due += max(0.0, self._took - before)
