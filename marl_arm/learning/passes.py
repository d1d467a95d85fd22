"""What the observer and the agents tell each other in one tick.

`Team` hands these values over as objects, and the ROS nodes send the same values over topics.
"""

from dataclasses import dataclass

from marl_arm.robot.lanes import Lane, Vector

Coupled = tuple[tuple[int, Vector], ...]


@dataclass(slots=True)
class Order:
    """The observer's word to every agent of a limb. It goes down with the link frames."""

    tick: int
    explore: bool
    #: Whether to learn from the motion since the tick before.
    learn: bool
    #: The team's reward for that motion; NaN for an arm that did not get here by itself.
    reward: Lane
    #: The most that an agent's own action may turn its joint, in radians.
    step: Lane
    #: One if the agents should spare joint travel, else zero.
    thrift: Lane
    #: Goal minus tip, scaled down if the arm needs several ticks to brake.
    error: Vector
    #: Goal minus tip at the tick before.
    last_error: Vector
    #: Per joint: the measured position.
    q: Vector
    #: Per joint: the target if its agent does nothing, and the bounds on the target.
    start: Vector
    low: Vector
    high: Vector
    #: Per joint: the motion that is still to come if its agent does nothing.
    ahead: Vector


@dataclass(slots=True)
class Report:
    """What an agent tells its parent about itself and everything below it."""

    #: The tip, by the agents' own geometry.
    tip: Vector
    #: The tip's motion that is still to come from these joints.
    coming: Vector
    #: The tip's motion that these joints caused since the tick before.
    caused: Vector
    #: The sum of these agents' shares in the last reward; empty when not learning.
    evidence: Vector
    #: Tip motion per unit of a joint further up, from hinges down here that mimic it.
    coupled: Coupled


@dataclass(slots=True)
class Decision:
    """What an agent tells a child once it has chosen."""

    #: Goal minus tip, less all motion announced so far.
    error: Vector
    #: The whole team's shares in the last reward; empty when not learning.
    evidence: Vector
