from hypothesis import given
from hypothesis import strategies as st

from marl_arm.ros.pace import Pace


def commands(durations):
    """Return when each tick ends, with a timer that fires every second."""
    pace, ends, timer = Pace(1.0), [-1.0], 0
    for duration in durations:
        while timer < ends[-1] or not pace.suits_timer(timer):
            timer += 1
        pace.open(timer)
        ends.append(timer + duration)
        pace.close(ends[-1])
    return ends[1:]


@given(st.floats(0.01, 0.9))
def test_steady_ticks_keep_the_rate_however_long_each_takes(duration):
    ends = commands([duration] * 10)
    assert round(ends[-1] - ends[1]) == 8


@given(st.floats(0.01, 0.2), st.floats(0.2, 3.0))
def test_the_command_after_a_late_one_does_not_follow_at_once(usual, late):
    ends = commands([usual, usual, late, usual])
    assert ends[3] - ends[2] > 0.69
