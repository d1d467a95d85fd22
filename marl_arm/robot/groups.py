"""Which joints each agent owns."""

import re
from collections import Counter
from collections.abc import Sequence

from marl_arm.checks import whole_number
from marl_arm.errors import InputError, listing, suggestion
from marl_arm.robot.arm import Arm
from marl_arm.robot.tree import MAX_JOINTS

#: At most this many joints for each agent, or "all" for one agent, or each agent's joints by name.
Grouping = int | str | Sequence[Sequence[str]]


def _read(text: str) -> Grouping:
    """Read `3`, `all`, or names such as `pan lift; elbow wrist`."""
    text = re.sub(r"[\"']", "", re.sub(r"]\s*,\s*\[", ";", text)).strip("[] ")
    if text.removeprefix("-").isdecimal() or text == "all":
        return text if text == "all" else int(text)
    return [part.replace(",", " ").split() for part in text.split(";") if part.strip()]


def joint_groups(arm: Arm, grouping: Grouping) -> list[list[int]]:
    """Return each agent's joint numbers, from the base outward."""
    grouping = _read(grouping) if isinstance(grouping, str) else grouping
    if grouping == "all":
        return [list(range(len(arm.joints)))]
    if isinstance(grouping, list | tuple):
        return _named(arm, grouping)
    size = whole_number("groups, unless it is 'all' or lists of joints,", grouping, 1, MAX_JOINTS)
    groups: list[list[int]] = []
    homes: list[list[int]] = []
    for index, joint in enumerate(arm.joints):
        if joint.parent is None or len(home := homes[joint.parent]) == size:
            groups.append(home := [])
        home.append(index)
        homes.append(home)
    return groups


def _named(arm: Arm, grouping: Sequence[Sequence[str]]) -> list[list[int]]:
    numbers = {name: index for index, name in enumerate(arm.joint_names)}
    if not all(isinstance(group, list | tuple) and group for group in grouping):
        raise InputError("each of the groups must be a list of one or more joint names")
    counts = Counter(str(name) for group in grouping for name in group)
    for name, count in counts.items():
        if name not in numbers:
            raise InputError(f"groups names unknown joint '{name}'; {suggestion(name, numbers)}")
        if count > 1:
            raise InputError(f"groups names joint '{name}' more than once")
    if skipped := [name for name in numbers if name not in counts]:
        raise InputError(f"groups leaves out {listing(skipped)}")
    groups = sorted(sorted(numbers[name] for name in group) for group in grouping)
    for group in groups:
        if len({arm.joints[index].parent for index in group} - {*group}) > 1:
            names = listing(arm.joint_names[index] for index in group)
            raise InputError(
                f"the group of {names} must be neighbours, with no other joint between"
            )
    return groups
