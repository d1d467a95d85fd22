from pathlib import Path


def test_no_two_test_files_share_a_name():
    """launch_testing's plugin imports each by its name alone, so `colcon test` would fail."""
    names = [path.name for path in Path(__file__).parent.rglob("test_*.py")]
    assert len(names) == len(set(names))
