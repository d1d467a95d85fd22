import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from marl_arm import Arm, load_demonstrations
from marl_arm.errors import InputError

ARM = Arm.from_urdf("six_joint_arm.xacro")
TIMES = np.arange(100) / 50
Q = np.round(np.sin(np.outer(TIMES, [1, 2, 3, 1.5, 2.5, 0.5])), 5)
HEADER = ["time", *ARM.joint_names]
ROWS = [[str(value) for value in row] for row in np.column_stack([TIMES, Q])]


def text(header=HEADER, rows=ROWS, separator=","):
    return "".join(separator.join(row) + "\n" for row in [header, *rows])


def load(folder, content):
    (path := folder / "demo.csv").write_bytes(
        content if isinstance(content, bytes) else content.encode()
    )
    notes = []
    return load_demonstrations(path, ARM, tell=notes.append), notes


@given(
    separator=st.sampled_from(",;\t"),
    order=st.permutations(range(7)),
    commas=st.booleans(),
    start=st.sampled_from(["", "\ufeff", "Demo of 3 May, take 2\n\n", "sep=;\n"]),
    name=st.sampled_from(["{}", " {} ", "{} (rad)", "/joint_states/{}/position", "{}.position"]),
    ending=st.sampled_from(["\n", "\r\n", "\n\n"]),
)
def test_files_as_people_save_them(tmp_path_factory, separator, order, commas, start, name, ending):
    header = ["__time", *(name.format(joint.upper()) for joint in ARM.joint_names)]
    rows = [[f'"{cell}"'.replace(".", ",") if commas else cell for cell in row] for row in ROWS]
    header, *rows = ([row[place] for place in order] for row in [header, *rows])
    content = start + text(header, rows, separator).replace("\n", ending)
    [one], notes = load(tmp_path_factory.mktemp("csv"), content)
    assert (np.array_equal(one.q, Q), notes) == (True, [])


def test_plotjugglers_sparse_rows_are_joined(tmp_path):
    header = [*HEADER, *(f"/marl_arm/measured_tip/point/{axis}" for axis in "xyz")]
    rows = []
    for row, tip in zip(ROWS, ARM.tip(Q) + 0.01, strict=True):
        rows += [[*row, "", "", ""], [row[0], *[""] * 6, *map(str, tip)]]
    [one], _ = load(tmp_path, text(header, rows))
    np.testing.assert_allclose(one.tips, ARM.tip(one.q) + 0.01, atol=1e-9)


def test_stray_tips_are_named_and_left_out(tmp_path):
    tips = ARM.tip(Q)
    tips[[20, 21, 60]] = 9.999
    rows = [[*row, *map(str, tip)] for row, tip in zip(ROWS, tips, strict=True)]
    [one], [note] = load(tmp_path, text([*HEADER, "tip_x", "tip_y", "tip_z"], rows))
    assert "3 measured tips" in note
    np.testing.assert_allclose(one.tips, ARM.tip(Q), atol=0.005)


@pytest.mark.parametrize(("cut", "samples"), [(1, 100), (6, 99)])
def test_a_last_line_counts_only_if_it_is_whole(tmp_path, cut, samples):
    [one], notes = load(tmp_path, text()[:-cut])
    assert (len(one.q), len(notes)) == (samples, 100 - samples)


def test_gaps_and_a_cut_off_line_are_named_and_not_learned_from(tmp_path):
    late = [[str(float(row[0]) + 9), *row[1:]] for row in ROWS[50:]]
    late[9][0] = ""
    shown, notes = load(tmp_path, text(rows=ROWS[:50] + late)[:-25])
    assert [len(one.q) for one in shown] == [50, 49]
    assert ("cut off" in notes[0], "after sample 50" in notes[1]) == (True, True)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (
            text(rows=[[r[0], *map(str, np.degrees(q))] for r, q in zip(ROWS, Q, strict=True)]),
            "look like degrees",
        ),
        (text().replace("elbow", "elbow [deg]"), "must be in seconds, metres or radians"),
        (text().replace("elbow", "ellbogen"), "no column for elbow"),
        (
            text().replace("time", "/cmd/pan/position").replace(",pan", ",/js/pan/position"),
            "more than one column",
        ),
        (text(rows=[*ROWS[:9], ["1", "oops", *ROWS[9][2:]]]), "line 11, pan: 'oops'"),
        (text().replace(".", ","), "line 2 has 14 cells"),
        (text(rows=[ROWS[0]] * 5), "does not move"),
        (text(rows=[*ROWS[:9], ROWS[9][:-1], *ROWS[10:]]), "line 11 has 6 cells"),
        (text(rows=ROWS[::-1]), "runs backwards"),
        (text(rows=[]), "no values"),
        (text().encode("utf-16"), "not UTF-8"),
        ("", "no header row"),
    ],
    ids=lambda value: value if len(value) < 40 else "",
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, content, cause):
    with pytest.raises(InputError, match=f"recording .*demo.csv: .*{cause}"):
        load(tmp_path, content)


@pytest.mark.parametrize("storage", ["SQLITE3", "MCAP"])
def test_bags_whole_and_cut_off(tmp_path, storage):
    rosbag2 = pytest.importorskip("rosbags.rosbag2")
    from rosbags.typesys import Stores, get_typestore

    store, kind = get_typestore(Stores.ROS2_JAZZY), "sensor_msgs/msg/JointState"
    header = store.types["std_msgs/msg/Header"](
        store.types["builtin_interfaces/msg/Time"](0, 0), ""
    )
    with rosbag2.Writer(
        bag := tmp_path / "bag", version=9, storage_plugin=rosbag2.StoragePlugin[storage]
    ) as writer:
        topic = writer.add_connection("/joint_states", kind, typestore=store)
        for time, q in zip(TIMES, Q, strict=True):
            state = store.types[kind](header, ARM.joint_names[::-1], q[::-1].copy(), q[:0], q[:0])
            writer.write(topic, int(1e18 + time * 1e9), store.serialize_cdr(state, kind))
    [one] = load_demonstrations(bag, ARM)
    assert np.array_equal(one.q, Q)
    [file] = [file for file in bag.iterdir() if file.suffix != ".yaml"]
    file.write_bytes(file.read_bytes()[: file.stat().st_size // 2])
    with pytest.raises(InputError, match="cut off"):
        load_demonstrations(bag, ARM)


def test_a_header_may_be_a_comment(tmp_path):
    [one], notes = load(tmp_path, "# " + text(HEADER[1:], [row[1:] for row in ROWS]))
    assert (np.array_equal(one.q, Q), notes) == (True, [])


def test_a_time_in_other_units_and_small_motions_in_degrees_are_named(tmp_path):
    assert "'time_ms' is not read" in load(tmp_path, text(["time_ms", *HEADER[1:]]))[1][0]
    quick = [[str(time / 3), *row[1:]] for time, row in zip(TIMES, ROWS, strict=True)]
    assert "look like degrees" in load(tmp_path, text(rows=quick))[1][0]


def test_a_late_tip_is_paired_with_its_own_posture(tmp_path):
    tips = ARM.tip(Q[(np.arange(len(Q)) - 10).clip(0)]) + 0.01
    rows = [[*row, *map(str, tip)] for row, tip in zip(ROWS, tips, strict=True)]
    [one], [note] = load(tmp_path, text([*HEADER, "tip_x", "tip_y", "tip_z"], rows))
    assert "s late" in note
    np.testing.assert_allclose(one.tips, ARM.tip(Q) + 0.01, atol=1e-9)
