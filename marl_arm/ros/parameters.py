"""The graph's parameters: one list that serves ROS, the YAML file, launch and the command line."""

import math
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, fields
from typing import Any

import numpy as np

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


def whole(lowest: int, highest: int) -> Reader:
    """Return a reader of whole numbers within bounds."""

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
    size = len(words) if isinstance(words, list | tuple) and words and len(words) % 3 == 0 else 3
    return list(vectors(name, words, size).ravel().tolist())


def _words(separator: str) -> Reader:
    """Read a list of texts, or one text that holds several."""

    def read(name: str, value: Any) -> tuple[str, ...]:
        items = re.split(separator, value.strip("[] ")) if isinstance(value, str) else value
        if not isinstance(items, list | tuple):
            raise InputError(f"{name} must be a list of texts, not {value!r}")
        return tuple(word for item in items if (word := _text(name, item).strip("\"' ")))

    return read


def _joined(separator: str) -> Reader:
    """Read a text, or a list of texts as one."""

    def read(name: str, value: object) -> str:
        items = value if isinstance(value, list | tuple) else [value]
        return separator.join(
            str(item) if isinstance(item, int) else _text(name, item) for item in items
        )

    return read


def _box(name: str, value: Any) -> tuple[float, ...]:
    words = _words(r"[,\s]+")(name, value) if isinstance(value, str) else value
    box = vectors(name, words, 6).ravel() if words not in ((), []) else np.empty(0)
    if np.any(box[:3] >= box[3:]):
        raise InputError(f"{name} must give the lowest x, y and z, and then the highest")
    return tuple(box.tolist())


def _floor(name: str, value: object) -> float:
    none = str(value).lower() in (NONE, "-inf")
    return -math.inf if none else real_number(name, _typed(value), -1000, 1000)


def _topic(name: str, value: object) -> object:
    if not re.fullmatch(r"(/?[A-Za-z_]\w*(/[A-Za-z_]\w*)*)?", _text(name, value), re.ASCII):
        raise InputError(f"{name} '{value}' is not a valid topic name")
    return value


def _or_auto(read: Reader) -> Reader:
    return lambda name, value: None if str(value) == AUTO else read(name, value)


def _parameter(default: object, read: Reader, description: str) -> Any:
    return field(default=default, metadata={"read": read, "description": description})


def _auto(lowest: float, highest: float, description: str) -> Any:
    return _parameter(None, _or_auto(_real(lowest, highest)), description)


@dataclass(frozen=True)
class Parameters:
    """The values that all nodes of one graph share. None stands for `auto`."""

    robot: str = _parameter("", _text, "URDF or xacro file; empty for the paper's arm")
    tip: str = _parameter(
        "", _joined(" "), "The link that reaches, or several; empty if only one could be meant"
    )
    base: str = _parameter("", _text, "The link whose frame goals are in; empty for the root")
    xacro_args: str = _parameter("", _text, "Arguments for a xacro file, as name:=value ...")
    learner: str | None = _parameter(
        None, _or_auto(_text), "The agents' learner; auto takes the policy's, or the default"
    )
    groups: str = _parameter(
        "1", _joined(";"), "Joints per agent: a number, all, or names as 'a b; c d'"
    )
    policy: str = _parameter("", _text, "Policy file to start from; empty to learn from zero")
    save_to: str = _parameter(
        "", _text, "File that save_policy writes; empty for the policy file, or else a new name"
    )
    seed: int = _parameter(0, whole(0, MAX_SEED), "Seed of all random choices")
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
        "First goal, as x y z in metres for each tip; auto draws one, and none waits for the topic",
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

    model: str = _parameter(
        "urdf", _one_of("urdf", "none"), "What the team knows of the arm's geometry: urdf or none"
    )
    joint_ranges: tuple[str, ...] = _parameter(
        (),
        _words("[;,]"),
        "With model none: entries of NAME LOWER UPPER [prismatic], from the base",
    )
    max_correction: float | None = _auto(
        0.001, 1e6, "Share of reach by which measured_tip may differ from the URDF"
    )
    mismatch: tuple[str, ...] = _parameter(
        (),
        _words(r"[,\s]+"),
        "How the simulated arm differs from its URDF: all, or lengths, offsets, ...",
    )
    tip_noise: float = _parameter(
        5e-4, _real(0, 0.1), "The simulated camera's noise, as a share of reach"
    )
    tip_delay: float = _parameter(
        0.1, _real(0, 1.5), "Seconds by which the simulated camera is late"
    )
    tip_outliers: float = _parameter(0.02, _real(0, 1), "Share of its measurements that are wrong")
    tip_dropouts: float = _parameter(
        0.05, _real(0, 1), "Share of its measurements that are missing"
    )

    web: bool = _parameter(False, flag, "Serve a live view on this machine's loopback address")
    web_port: int = _parameter(
        8080, whole(1024, 65535), "The live view's port, or the next free one"
    )
    web_control: bool = _parameter(False, flag, "Let the live view move the goal of a real arm")

    fleet: str = _parameter(
        "", _topic, "Arms with the same name here, such as /lab, share all that they learn"
    )
    nodes: tuple[str, ...] = _parameter(
        (),
        _words(r"[,\s]+"),
        "The nodes to start on this machine, or with '-' those not to; empty for all",
    )
    frame_prefix: str = _parameter(
        "", _text, "What robot_state_publisher puts before this arm's frames"
    )

    state_topic: str | None = _parameter(
        None, _or_auto(_topic), "The driver's JointState topic; auto is /joint_states"
    )
    command_topic: str = _parameter("", _topic, "The topic on which the driver takes commands")
    description_topic: str = _parameter(
        "/robot_description", _topic, "Where a driver's robot comes from, if robot is empty"
    )
    output: str | None = _parameter(
        None,
        _or_auto(_one_of("trajectory", "array", "joint_state")),
        "The driver's commands: trajectory (auto), array or joint_state",
    )
    command_order: tuple[str, ...] = _parameter(
        (), _words(r"[,\s]+"), "The driver's joints, in the order of its commands"
    )
    joint_map: tuple[str, ...] = _parameter(
        (), _words("[;,]"), "Entries of URDF_NAME DRIVER_NAME [SIGN [OFFSET]]"
    )
    horizon: float | None = _auto(0.5, 10, "A trajectory point's time_from_start, in ticks")

    limit_margin: float | None = _auto(0, 1, "Radians kept from each position limit")
    speed_share: float | None = _auto(0.001, 1, "Share of the URDF's velocity limits that is used")
    max_speed: float | None = _auto(0.001, 100, "Top joint speed, in rad/s")
    max_acceleration: float | None = _auto(0.01, 1e4, "Top joint acceleration, in rad/s^2")
    collisions: bool | None = _parameter(
        None, _or_auto(flag), "Keep links apart, off the floor and in the workspace"
    )
    floor: float | None = _parameter(
        None, _or_auto(_floor), "The floor's height in the base frame, or none"
    )
    workspace: tuple[float, ...] = _parameter(
        (), _box, "A box that links stay in: lowest x y z, then highest x y z"
    )
    clearance: float | None = _auto(1e-4, 1, "Metres kept between things")
    timeout: float | None = _auto(0.01, 10, "Seconds without state or targets before a hold")
    max_tracking_error: float | None = _auto(
        0.01, 3, "Radians from command to reading before a hold"
    )

    @classmethod
    def read(cls, values: Mapping[str, object]) -> "Parameters":
        """Check values, each given in its own type or as text."""
        readers = {entry.name: entry.metadata["read"] for entry in fields(cls)}
        for name in values:
            if name not in readers:
                raise InputError(f"unknown parameter '{name}'; {suggestion(name, readers)}")
        if str(values.get("fleet", "")).strip():
            values = {**values, "fleet": "/" + str(values["fleet"]).strip("/")}
        return cls(**{name: readers[name](name, value) for name, value in values.items()})

    @classmethod
    def descriptions(cls) -> dict[str, str]:
        """Describe each parameter in a line."""
        return {entry.name: entry.metadata["description"] for entry in fields(cls)}

    def for_ros(self) -> dict[str, Any]:
        """Return the values in types that ROS parameters can hold. Those take no empty list."""
        return {name: _for_ros(value) for name, value in vars(self).items()}


def _for_ros(value: object) -> object:
    if isinstance(value, tuple):
        return list(value) or ""
    return AUTO if value is None else NONE if value in ([], -math.inf) else value
