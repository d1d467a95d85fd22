import numpy as np
import pytest
from support.robots import arm_of, chain, joint

from marl_arm import Arm
from marl_arm.errors import RobotError
from marl_arm.robot.arguments import load_arm

GOOD = chain(joint(), joint())
FINGER = (
    '<link name="finger"/><joint name="f" type="prismatic"><parent link="l2"/>'
    '<child link="finger"/><limit lower="0.01" upper="0.04"/></joint></robot>'
)


def load(tmp_path, content, name="arm.urdf", **options):
    path = tmp_path / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return Arm.from_urdf(path, **options)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "not valid XML"),
        (GOOD[:-20], "not valid XML"),
        (b"\x89PNG\r\n\x00", "not valid XML"),
        ("<sdf/>", "top element is <sdf>"),
        ("<robot/>", "no links"),
        (GOOD.replace('"revolute"', '"revolut"'), "did you mean revolute"),
        (GOOD.replace('"revolute"', '"floating"', 1), "'j1' is floating"),
        (GOOD.replace('parent link="l1"', 'parent link="lx"'), "parent link 'lx'"),
        (GOOD.replace('parent link="l0"', 'parent link="l2"'), "loop"),
        (GOOD.replace('name="j2"', 'name="j1"'), "'j1' is defined twice"),
        (GOOD.replace("</robot>", '<link name="stray"/></robot>'), "roots l0, stray"),
        (GOOD.replace("</robot>", FINGER), "candidates are l3, finger"),
        (chain(joint(xyz="0,3 0 0")), "decimal points"),
        (chain(joint(xyz="nan 0 0")), "3 finite numbers"),
        (chain(joint(axis="0 0 0")), "axis is zero"),
        (chain(joint(limits=(1, -1))), "lower limit 1.0 is above"),
        (chain(("revolute", "")), "no <limit>"),
        (chain(joint("fixed")), "cannot move"),
        (chain(joint(extra='<mimic joint="j1"/>')), "mimics"),
    ],
)
def test_a_broken_file_is_refused_with_its_cause(tmp_path, content, cause):
    with pytest.raises(RobotError, match=f"robot .*arm.urdf: .*{cause}"):
        load(tmp_path, content)


def test_missing_files_and_links_are_named(tmp_path):
    with pytest.raises(RobotError, match="No such file"):
        Arm.from_urdf(tmp_path / "absent.urdf")
    with pytest.raises(RobotError, match="not a file"):
        Arm.from_urdf(tmp_path)
    with pytest.raises(RobotError, match="unknown tip link 'l33'; did you mean l3"):
        load(tmp_path, GOOD, tip="l33")
    with pytest.raises(RobotError, match="not below"):
        load(tmp_path, GOOD, tip="l1", base="l2")


@pytest.mark.parametrize(
    "content",
    [
        GOOD.encode("utf-8-sig"),
        GOOD.encode("utf-16"),
        GOOD.replace("\n", "\r\n"),
        '\n  <?xml version="1.0"?>\n' + GOOD,
        ('<?xml version="1.0" encoding="ISO-8859-1"?><!-- 90°: x -->' + GOOD).encode("latin-1"),
        GOOD.replace("0.3 0 0", " 3e-1\t+0\n.0 "),
        GOOD.replace(' effort="100" velocity="10"', ""),
    ],
)
def test_files_as_people_save_them(tmp_path, content):
    assert load(tmp_path, content).tip([0.4, 0.5]) == pytest.approx(arm_of(GOOD).tip([0.4, 0.5]))


def test_xacro_takes_arguments(tmp_path):
    head = '<robot xmlns:xacro="http://www.ros.org/wiki/xacro" name="chain">'
    text = chain(joint(xyz="${2 * $(arg x)} 0 0"))
    text = text.replace('<robot name="chain">', head + '<xacro:arg name="x" default="1"/>')
    assert load(tmp_path, text, "arm.xacro").shoulder[0] == 2
    assert load(tmp_path, text, "arm.xacro", xacro_args={"x": 3}).shoulder[0] == 6
    with pytest.raises(RobotError, match=r"xacro cannot expand.*'oops'"):
        load(tmp_path, text.replace("2 *", "oops *"), "arm.xacro")


def test_xacro_finds_its_own_package_and_needs_no_meshes(tmp_path):
    (tmp_path / "urdf").mkdir()
    (tmp_path / "package.xml").write_text("<package><name>my_arm</name></package>")
    xacro = 'xmlns:xacro="http://www.ros.org/wiki/xacro"'
    mesh = '<visual><geometry><mesh filename="$(find absent)/a.stl"/></geometry></visual>'
    (tmp_path / "part.xacro").write_text(chain(joint(), link=mesh).replace('name="chain"', xacro))
    top = f'<robot {xacro}><xacro:include filename="$(find my_arm)/part.xacro"/></robot>'
    assert load(tmp_path / "urdf", top, "arm.urdf.xacro").joint_names == ["j1"]
    with pytest.raises(RobotError, match="package://other"):
        load(tmp_path / "urdf", top.replace("my_arm", "other"), "arm.urdf.xacro")


def test_the_shipped_snake_has_any_number_of_links():
    snake = load_arm("snake.xacro", None, None, "links:=37 length:=2")
    assert (len(snake.joints), snake.reach) == (37, pytest.approx(2))
    for arguments, cause in (("links:=0", "links must be"), ("link:=5", "did you mean links")):
        with pytest.raises(RobotError, match=cause):
            load_arm("snake.xacro", None, None, arguments)


def test_joints_off_the_arm_rest_within_their_limits():
    arm = arm_of(GOOD.replace("</robot>", FINGER), tip="l3")
    assert arm.urdf.resting_joints(arm.joint_names) == {"f": 0.01}


def test_frames_fixed_to_the_base():
    arm = arm_of(chain(joint("fixed", "1 0 0", f"0 0 {np.pi / 2}"), joint()), base="l1")
    frames = arm.urdf.fixed_frames("l1")
    assert set(frames) == {"l0", "l1"}
    assert frames["l0"][:3] @ [1, 2, 0, 1] == pytest.approx([2, 0, 0])


@pytest.mark.parametrize(
    "content",
    [
        b"<!-- ------ arm ------ -->" + GOOD.encode(),
        '<?xml version="1.0"?><!-- 90° -->'.encode("cp1252") + GOOD.encode(),
        b'\xef\xbb\xbf\r\n<!-- licence -->\n<?xml version="1.0"?>' + GOOD.encode(),
        GOOD.replace("</robot>", '<gazebo><sensor:camera name="a"/></gazebo></robot>'),
        GOOD.replace("<robot", '<robot xmlns="http://www.ros.org"'),
        GOOD.replace("<link", "<a><![CDATA[<!--]]></a><link", 1).replace(
            "</robot>", "<!-- --></robot>"
        ),
    ],
)
def test_what_ros_reads_is_read_though_it_is_not_strict_xml(tmp_path, content):
    assert np.array_equal(load(tmp_path, content).tip([1, 1]), arm_of(GOOD).tip([1, 1]))


def test_a_quoted_name_may_hold_spaces(tmp_path):
    (path := tmp_path / "arm.urdf").write_text(GOOD.replace('"l3"', '"Tool Tip v1:1"'))
    assert load_arm(str(path), "'Tool Tip v1:1'", None, None).tip_links == ["Tool Tip v1:1"]
    assert load_arm(str(path), "['Tool Tip v1:1', l2]", None, None).tip_shape == (2, 3)
