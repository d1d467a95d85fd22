"""What the observer has the agents do for the next few ticks."""

import math
from collections.abc import Sequence
from enum import Enum
from typing import NamedTuple

#: A goal counts as reached within this share of the arm's reach.
TOLERANCE = 0.01


class Status(str, Enum):
    """The one word on the `status` topic."""

    WAITING = "waiting"
    DISABLED = "disabled"
    EXPLORING = "exploring"
    REACHING = "reaching"
    REACHED = "reached"
    BLOCKED = "blocked"
    FAULT = "fault"


class Sight(NamedTuple):
    """One arm's situation when its plan comes up for review."""

    tick: int
    q: Sequence[float]
    #: The posture in which the commands under way will leave it.
    planned: Sequence[float]
    tip: Sequence[float]
    goal: Sequence[float]
    #: The numbers of the joints that are locked.
    locked: Sequence[int] = ()


class Plan(NamedTuple):
    """A plan stands until its tick, until the goal moves, or until the distance leaves a band."""

    status: Status
    until: float = math.inf
    near: float = -math.inf
    far: float = math.inf
    #: The share of a full step that the agents' own actions may use.
    pace: float = 0.0
    #: The share of its last move that each joint repeats before its agent acts.
    carry: float = 0.0
    #: Whether the agents should spare joint travel, since progress is easy.
    thrift: bool = False
    #: A posture to go straight to.
    waypoint: Sequence[float] | None = None
    #: A goal to practise on, in place of the user's.
    goal: Sequence[float] | None = None
    #: Whether the agents learn from these ticks, if they are exploring.
    teaches: bool = True
