"""Teachers: demonstrations that are replayed into a value function, last step first."""

from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

Step = TypeVar("Step")


def teach(
    demonstrations: Iterable[Sequence[Step]], learn: Callable[[Step], object], replays: int = 1
) -> None:
    """Replay each demonstration backwards, `replays` times, through a learner's own update.

    Backwards, one replay carries the goal's reward all the way to the first step. A teacher may
    speak before the agents learn or at any time while they do.
    """
    for demonstration in demonstrations:
        for _ in range(replays):
            for step in reversed(demonstration):
                learn(step)
