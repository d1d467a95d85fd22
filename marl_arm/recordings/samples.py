"""From a recording's raw samples to demonstrations, naming all that is wrong with them."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from marl_arm.errors import InputError, listing
from marl_arm.learning.demonstration import Demonstration
from marl_arm.robot.arm import Arm

MAX_ROWS = 20_000_000
#: Samples further apart than this, in seconds or in radians, belong to different motions.
GAP, JUMP = 1.0, 0.6
#: How far a reading may be outside its joint's limits, in radians.
OVER_LIMIT = 0.3
#: No one moves a joint without limits further than this, in radians.
MOST_TURNS = 6 * np.pi
#: No one keeps moving a joint faster than this, in radians a second.
FASTEST = 7.0
#: How far, as a share of reach, the measured tip may usually be from the URDF's.
OFF_MODEL = 0.25
#: A tip is an outlier if it is this much further off than is usual.
OUTLIER = 0.05
#: The seconds by which a measured tip may be later than the posture beside it.
LAGS = np.linspace(0, 0.5, 51)

Tell = Callable[[str], None]


class Samples(NamedTuple):
    """One row for each moment. NaN stands for a value that was not given then."""

    times: np.ndarray
    q: np.ndarray
    tips: np.ndarray
    goals: np.ndarray


def demonstrations_of(arm: Arm, samples: Samples, tell: Tell) -> list[Demonstration]:
    """Fill short holes, split at gaps, and refuse values that cannot be this arm's."""
    if empty := [
        n
        for n, ok in zip(arm.joint_names, np.isfinite(samples.q).any(axis=0), strict=True)
        if not ok
    ]:
        raise InputError(f"it has no values for {listing(empty)}")
    _check_units(arm, samples.q)
    if arm.tip_shape != (3,) and np.isfinite([samples.tips, samples.goals]).any():
        raise InputError("it gives one tip or goal, but the arm has several tips; leave those out")
    clock = _steady(samples.times)
    samples = samples._replace(
        tips=_sound_tips(arm, samples, clock, tell), goals=_goals(arm, samples.goals)
    )
    rows = np.isfinite(samples.q).any(axis=1)
    q, tips = (_filled(clock, values, turning)[rows] for values, turning in (
        (samples.q, np.isinf(arm.lower)), (samples.tips, np.zeros(3, bool))
    ))  # fmt: skip
    clock, goals = clock[rows], _held(samples.goals)[rows]

    whole = np.isfinite(q).all(axis=1)
    if np.isfinite(samples.times).any():
        _check_speed(arm, clock[whole], q[whole], tell)
    if not whole.all():
        tell(f"{np.sum(~whole):,} samples lack a joint for too long, and are left out")
    gaps = (np.diff(clock) > GAP) | (np.abs(np.diff(q, axis=0)) > JUMP * arm.units).any(axis=1)
    gaps |= whole[1:] != whole[:-1]
    new_goal = (np.nan_to_num(np.diff(np.nan_to_num(goals, nan=1e30), axis=0)) != 0).any(axis=1)
    inner = np.flatnonzero(gaps & ~new_goal & whole[:-1] & (np.cumsum(whole[::-1])[::-1][1:] > 0))
    if len(inner):
        tell(
            f"{len(inner)} gap(s) or jump(s), the first after sample {inner[0] + 1:,}; nothing "
            "is learned across them"
        )
    cuts = np.flatnonzero(gaps | new_goal) + 1
    pieces = [
        piece
        for piece in map(slice, [0, *cuts], [*cuts, len(q)])
        if whole[piece.start] and piece.stop - piece.start > 1
    ]
    if not any(np.ptp(q[piece], axis=0).max() > 0.05 for piece in pieces):
        raise InputError("the arm does not move in it, or its samples are too far apart")
    return [_demonstration(arm, q[piece], tips[piece], goals[piece.start]) for piece in pieces]


def _demonstration(arm: Arm, q: np.ndarray, tips: np.ndarray, goal: np.ndarray) -> Demonstration:
    """Where the sensor missed the tip, take the model's, corrected as at the last sighting."""
    seen = None
    if np.isfinite(tips).any():
        model = arm.tip(q)
        seen = model + _held(_held(tips - model)[::-1])[::-1]
    return Demonstration(q, seen, goal if np.isfinite(goal).all() else None)


def _steady(times: np.ndarray) -> np.ndarray:
    """Return seconds that never fall. Stamps in nano- or milliseconds are known by their size."""
    numbers, timed = np.arange(len(times)), np.isfinite(times)
    if timed.sum() < 2:
        return numbers * GAP / 20
    times = np.interp(numbers, numbers[timed], times[timed])
    if np.median(np.diff(times)) < 0:
        raise InputError("its time runs backwards; sort the rows by time")
    for unit, least in ((1e-9, 1e17), (1e-6, 1e14), (1e-3, 1e11)):
        if abs(times[0]) > least:
            times = times * unit
            break
    steps = np.diff(times, prepend=times[0])
    if (usual := np.median(steps)) > GAP:
        raise InputError(f"its samples are {usual:g} apart in time; give the time in seconds")
    return np.cumsum(np.where(steps < -GAP / 10, 2 * GAP, steps.clip(0)))


def _filled(clock: np.ndarray, values: np.ndarray, turning: np.ndarray) -> np.ndarray:
    """Interpolate each column across holes that are shorter than a gap."""
    filled = values.copy()
    for column, turns in zip(filled.T, turning, strict=True):
        known = np.isfinite(column)
        if turns:
            column[known] = np.unwrap(column[known])
        if known.any() and not known.all():
            at, holes = clock[known], clock[~known]
            after = at.searchsorted(holes).clip(1, max(1, len(at) - 1)) % len(at)
            short = (at[after] - at[after - 1] <= GAP) & (at[0] <= holes) & (holes <= at[-1])
            column[~known] = np.where(short, np.interp(holes, at, column[known]), np.nan)
    return filled


def _held(values: np.ndarray) -> np.ndarray:
    """Repeat the last whole row down through the rows that are not."""
    rows = np.where(np.isfinite(values).all(axis=1), np.arange(len(values)), 0)
    return np.asarray(values[np.maximum.accumulate(rows)])


def _check_units(arm: Arm, q: np.ndarray) -> None:
    slack = OVER_LIMIT * arm.units
    lower, upper = (
        np.maximum(arm.lower - slack, -MOST_TURNS),
        np.minimum(arm.upper + slack, MOST_TURNS),
    )
    for joint, column, low, high in zip(arm.joints, q.T, lower, upper, strict=True):
        for value in (np.nanmin(column), np.nanmax(column)):
            if not low <= value <= high:
                scale, unit = (1e-3, "millimetres") if joint.prismatic else (np.pi / 180, "degrees")
                hint = f"; the values look like {unit}" if low <= value * scale <= high else ""
                wanted = "metres" if joint.prismatic else "radians"
                raise InputError(
                    f"{joint.name} reaches {value:g}, which it cannot in {wanted}{hint}"
                )


def _check_speed(arm: Arm, clock: np.ndarray, q: np.ndarray, tell: Tell) -> None:
    """Name small motions in degrees, which fit within the limits but are far too quick."""
    rows = np.unique(np.floor(10 * clock), return_index=True)[1]
    if len(rows) > 5:
        speeds = np.abs(np.diff(q[rows], axis=0) / arm.units).max(axis=1) / np.diff(clock[rows])
        if (speed := np.percentile(speeds, 80)) > FASTEST:
            tell(f"its joints often move at {speed:.0f} rad/s; the values look like degrees")


def _sound_tips(arm: Arm, samples: Samples, clock: np.ndarray, tell: Tell) -> np.ndarray:
    """Bring late tips up to date, and blank those far from where the rest say the model is off."""
    rows = np.flatnonzero(np.isfinite(samples.tips).all(axis=1))
    tips = np.full_like(samples.tips, np.nan)
    q = _held(_held(samples.q)[::-1])[::-1]
    if not len(rows) or not np.isfinite(q).all():
        if np.isfinite(samples.tips).any():
            tell("no row has a whole posture and a whole tip, so the URDF's tip is used")
        return tips

    def gaps_at(lag: float, rows: np.ndarray) -> np.ndarray:
        then = (clock.searchsorted(clock[rows] - lag + 1e-6, "right") - 1).clip(0, rows)
        return np.asarray(samples.tips[rows] - arm.tip(q[then]))

    if lag := _lag(gaps_at, rows[:: 1 + len(rows) // 1000]):
        tell(f"its measured tip comes {lag:.2f} s late, which is allowed for")
    gaps = gaps_at(lag, rows)
    if (off := np.median(np.linalg.norm(gaps, axis=1))) > OFF_MODEL * arm.reach:
        raise InputError(
            f"its measured tip is usually {off:.3g} m from the URDF's; give it in metres, in "
            f"the frame {arm.base_link}"
        )
    sound = np.linalg.norm(gaps - np.median(gaps, axis=0), axis=1) <= off + OUTLIER * arm.reach
    if not sound.all():
        tell(f"{np.sum(~sound):,} measured tips are far from the rest, and are left out")
    tips[rows[sound]] = (arm.tip(q[rows]) + gaps)[sound]
    return tips


def _lag(gaps_at: Callable[[float, np.ndarray], np.ndarray], rows: np.ndarray) -> float:
    """Return the lag at which the tips keep the steadiest gap to the model's, if that is clear."""
    if len(rows) < 20:
        return 0.0
    gaps = np.array([gaps_at(lag, rows) for lag in LAGS])
    spreads = np.median(np.abs(gaps - np.median(gaps, axis=1, keepdims=True)).sum(axis=2), axis=1)
    return float(LAGS[spreads.argmin()]) if spreads.min() < spreads[0] / 2 else 0.0


def _goals(arm: Arm, goals: np.ndarray) -> np.ndarray:
    """Refuse goals in other units. One that keeps moving says nothing of where a motion led."""
    stated = goals[np.isfinite(goals).all(axis=1)]
    if np.linalg.norm(stated - arm.shoulder, axis=1).max(initial=0) > 5 * arm.reach:
        raise InputError("a goal is over five times the reach away; give goals in metres")
    moving = np.diff(stated, axis=0).any(axis=1).sum() > len(goals) / 10
    return np.full_like(goals, np.nan) if moving else goals
