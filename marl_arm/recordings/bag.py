"""Recordings as rosbag2 folders, in MCAP or SQLite, through the rosbags library."""

import math
from array import array
from pathlib import Path
from typing import Any

import numpy as np

from marl_arm.errors import InputError, MarlArmError, listing
from marl_arm.recordings.samples import MAX_ROWS, Samples, Tell
from marl_arm.robot.arm import Arm

STATE, POINT = "sensor_msgs/msg/JointState", "geometry_msgs/msg/PointStamped"


def read_bag(path: Path, arm: Arm, topic: str | None, tell: Tell) -> Samples:
    """Read the joint states and, where the bag has them, `measured_tip` and `goal`."""
    try:
        from rosbags.highlevel import AnyReader
        from rosbags.typesys import Stores, get_typestore
    except ImportError:
        raise InputError("reading a bag needs the bags extra: pip install '.[bags]'") from None
    if path.is_dir() and not (path / "metadata.yaml").exists():
        raise InputError(
            "it has no metadata.yaml; if the recorder was killed, run ros2 bag reindex"
        )
    try:
        with AnyReader([path], default_typestore=get_typestore(Stores.ROS2_JAZZY)) as reader:
            table = _rows(reader, arm, topic, tell)
    except MarlArmError:
        raise
    except Exception as error:  # each storage library has errors of its own
        raise InputError(f"the bag is cut off or damaged: {error}") from None
    return Samples(table[:, 0], table[:, 1:-6], table[:, -6:-3], table[:, -3:])


def _state_topic(reader: Any, topic: str | None) -> str:
    topics = sorted({c.topic for c in reader.connections if c.msgtype == STATE})
    if topic is None:
        likely = [name for name in topics if name.endswith("/joint_states")] or topics
        topic = likely[0] if len(likely) == 1 else None
    if topic not in topics:
        found = f"name one of {listing(topics)} with --state-topic" if topics else "it has none"
        raise InputError(f"it needs one JointState topic; {found}")
    return str(topic)


def _point_topics(reader: Any, state_topic: str, tell: Tell) -> list[str]:
    """Pick `measured_tip` and `goal` from beside the state, or from the default namespace."""
    topics = sorted({c.topic for c in reader.connections if c.msgtype == POINT})
    tips, goals = ([t for t in topics if t.endswith(end)] for end in ("/measured_tip", "/goal"))
    homes = [state_topic.rpartition("/")[0], "/marl_arm"]
    homes += [tips[0].rpartition("/")[0]] if len(tips) == 1 else []
    chosen = []
    for name, found in (("measured_tip", tips), ("goal", goals)):
        chosen += [f"{home}/{name}" for home in homes if f"{home}/{name}" in found][:1]
    if others := [topic for topic in tips + goals if topic not in chosen]:
        tell(f"{listing(others)} may belong to something else, and is left out")
    return chosen


def _rows(reader: Any, arm: Arm, topic: str | None, tell: Tell) -> np.ndarray:
    topic, joints = _state_topic(reader, topic), {n: 1 + i for i, n in enumerate(arm.joint_names)}
    width, frames = len(joints) + 7, arm.urdf.fixed_frames(arm.base_link)
    points = {"measured_tip": width - 6, "goal": width - 3}
    topics = [topic, *_point_topics(reader, topic, tell)]
    wanted = [c for c in reader.connections if c.topic in topics]
    if (promised := sum(c.msgcount for c in wanted)) > MAX_ROWS:
        raise InputError(f"it has over {MAX_ROWS:,} messages")
    values = array("d")
    for connection, nanoseconds, data in reader.messages(wanted):
        message, row = reader.deserialize(data, connection.msgtype), [math.nan] * width
        row[0] = (nanoseconds - reader.start_time) / 1e9
        if connection.msgtype == STATE:
            for name, position in zip(message.name, message.position.tolist(), strict=False):
                if name in joints:
                    row[joints[name]] = position
        else:
            frame = message.header.frame_id.removeprefix("/") or arm.base_link
            if frame not in frames:
                raise InputError(
                    f"{connection.topic} is in frame '{frame}', not in {listing(frames)}"
                )
            place, point = points[connection.topic.split("/")[-1]], message.point
            row[place : place + 3] = frames[frame][:3] @ [point.x, point.y, point.z, 1.0]
        values.extend(row)
    if len(values) < promised * width:
        raise InputError(
            f"the bag is cut off: it holds {len(values) // width:,} of {promised:,} messages"
        )
    return np.reshape(values, (-1, width))
