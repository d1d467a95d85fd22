"""The graph's parameters: one list that serves ROS, the YAML file, launch and the command line."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, fields
from typing import Any

from marl_arm.checks import MAX_SEED, real_number, vectors, whole_number
from marl_arm.errors import InputError, suggestion
from marl_arm.learning.settings import MAX_STEP_RANGE

AUTO = "auto"
NONE = "none"
Reader = Callable[[str, object], Any]


def _text(name: str, value: object) -> str:
    if not isinstance(value, str):
        raise InputError(f"{name} must be text, not {value!r}")
    return value


def _typed(value: object) -> object:
    """Turn a number that came as text into a number."""
    if isinstance(value, str):
        for kind in (int, float):
            with suppress(ValueError):
                return kind(value)
    return value


def _real(lowest: float, highest: float) -> Reader:
    return lambda name, value: real_number(name, _typed(value), lowest, highest)


def _whole(lowest: int, highest: int) -> Reader:
    def read(name: str, value: object) -> int:
        number = _typed(value)
        if isinstance(number, float) and number.is_integer():
            number = int(number)
        return whole_number(name, number, lowest, highest)

    return read


def flag(name: str, value: object) -> bool:
    """Read true or false, in any of YAML's spellings."""
    word = str(value).lower()
    if word not in ("true", "yes", "on", "1", "false", "no", "off", "0"):
        raise InputError(f"{name} must be true or false, not {value!r}")
    return word in ("true", "yes", "on", "1")


def _one_of(*choices: str) -> Reader:
    def read(name: str, value: object) -> object:
        if value not in choices:
            raise InputError(f"unknown {name} {value!r}; {suggestion(str(value), choices)}")
        return value

    return read


def _point(name: str, value: Any) -> list[float]:
    if str(value).lower() == NONE:
        return []
    words = value.strip("[] ").replace(",", " ").split() if isinstance(value, str) else value
    point: list[float] = vectors(name, words, 3).ravel().tolist()
    if len(point) != 3:
        raise InputError(f"{name} must hold 3 numbers, not {value!r}")
    return point


def _or_auto(read: Reader) -> Reader:
    return lambda name, value: None if str(value) == AUTO else read(name, value)


def _parameter(default: object, read: Reader, description: str) -> Any:
    return field(default=default, metadata={"read": read, "description": description})


@dataclass(frozen=True)
class Parameters:
    """The values that all nodes of one graph share. None stands for `auto`."""

    robot: str = _parameter("", _text, "URDF or xacro file; empty for the paper's arm")
    tip: str = _parameter("", _text, "The link that reaches; empty if only one could be meant")
    base: str = _parameter("", _text, "The link whose frame goals are in; empty for the root")
    xacro_args: str = _parameter("", _text, "Arguments for a xacro file, as name:=value ...")
    learner: str | None = _parameter(
        None, _or_auto(_text), "The agents' learner; auto takes the policy's, or the default"
    )
    policy: str = _parameter("", _text, "Policy file to start from; empty to learn from zero")
    save_to: str = _parameter(
        "", _text, "File that save_policy writes; empty for the policy file, or else a new name"
    )
    seed: int = _parameter(0, _whole(0, MAX_SEED), "Seed of all random choices")
    rate: float = _parameter(20.0, _real(1, 1000), "Control ticks per second, from 1 to 1000")
    max_step: float | None = _parameter(
        None,
        _or_auto(_real(*MAX_STEP_RANGE)),
        "Most that a joint turns in a tick, in radians; auto takes the policy's, or 0.1",
    )
    explore: float | None = _parameter(
        None,
        _or_auto(_real(0, 1e6)),
        "Seconds of exploring at the start; auto is 15 for the default learner, 0 with a policy",
    )
    goal: list[float] | None = _parameter(
        None,
        _or_auto(_point),
        "First goal, as x y z in metres; auto draws one, and none waits for the topic",
    )
    dynamics: str = _parameter(
        "pd", _one_of("pd", "ideal"), "The simulated arm: pd (rigid bodies) or ideal (no mass)"
    )
    bandwidth: float = _parameter(
        60.0, _real(1, 1000), "Natural frequency of the simulated PD controllers, in rad/s"
    )
    lockstep: bool = _parameter(
        False, flag, "Advance the simulation one tick per command, as fast as it will go"
    )

    @classmethod
    def read(cls, values: Mapping[str, object]) -> "Parameters":
        """Check values, each given in its own type or as text."""
        readers = {entry.name: entry.metadata["read"] for entry in fields(cls)}
        for name in values:
            if name not in readers:
                raise InputError(f"unknown parameter '{name}'; {suggestion(name, readers)}")
        return cls(**{name: readers[name](name, value) for name, value in values.items()})

    @classmethod
    def descriptions(cls) -> dict[str, str]:
        """Describe each parameter in a line."""
        return {entry.name: entry.metadata["description"] for entry in fields(cls)}

    def for_ros(self) -> dict[str, Any]:
        """Return the values in types that ROS parameters can hold."""
        return {
            name: AUTO if value is None else NONE if value == [] else value
            for name, value in vars(self).items()
        }
