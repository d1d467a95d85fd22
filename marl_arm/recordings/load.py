"""Reading any recording."""

import os
import warnings
from pathlib import Path

from marl_arm.errors import InputError
from marl_arm.files import FilePath
from marl_arm.learning.demonstration import Demonstration
from marl_arm.recordings.bag import read_bag
from marl_arm.recordings.samples import Tell, demonstrations_of
from marl_arm.recordings.table import read_table
from marl_arm.robot.arm import Arm


def load_demonstrations(
    path: FilePath, arm: Arm, state_topic: str | None = None, tell: Tell = warnings.warn
) -> list[Demonstration]:
    """Read a CSV file or a rosbag2 folder. `tell` hears of each part that is left out."""
    source = Path(os.path.expanduser(path))

    def note(text: str) -> None:
        tell(f"recording {path}: {text}")

    try:
        if source.is_dir() or source.suffix.lower() in (".mcap", ".db3"):
            samples = read_bag(source, arm, state_topic, note)
        else:
            samples = read_table(source, arm, note)
        return demonstrations_of(arm, samples, note)
    except OSError as error:
        raise InputError(f"recording {path}: cannot read it: {error.strerror}") from None
    except InputError as error:
        raise InputError(f"recording {path}: {error}") from None
