"""The clock by which a real arm's readings and commands grow old."""

import time
from functools import partial

#: Steady seconds. Unlike `time.monotonic`, they go on while the computer sleeps.
uptime = partial(time.clock_gettime, getattr(time, "CLOCK_BOOTTIME", time.CLOCK_MONOTONIC))
