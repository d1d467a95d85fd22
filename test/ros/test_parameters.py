import pytest
import yaml
from support.robots import spatial_arm

from marl_arm.errors import InputError
from marl_arm.files import shipped
from marl_arm.ros.configure import configure
from marl_arm.ros.graph import check_namespace, discovery_environment
from marl_arm.ros.parameter_file import read_parameter_file
from marl_arm.ros.parameters import Parameters
from marl_arm.ros.rviz import rviz_config

HEAD = "/**:\n  ros__parameters:\n"


def read(tmp_path, text, encoding="utf-8"):
    (path := tmp_path / "p.yaml").write_text(text, encoding)
    return Parameters.read(read_parameter_file(path))


def test_the_shipped_file_lists_every_default():
    values = read_parameter_file(shipped("config/marl_arm.yaml"))
    assert values.keys() == Parameters.descriptions().keys()
    assert Parameters.read(values) == Parameters() == Parameters.read(Parameters().for_ros())


@pytest.mark.parametrize("rate", ["50", "50.0", "5e1", "'50'"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_numbers_as_people_type_them(tmp_path, rate, encoding):
    parameters = read(tmp_path, f"{HEAD}    rate: {rate}\n    goal: [1, 0.5, 0]", encoding)
    assert (parameters.rate, parameters.goal) == (50, [1, 0.5, 0])


def test_paths_start_at_the_file_and_names_stay_text(tmp_path):
    (tmp_path / "arm.urdf").touch()
    parameters = read(tmp_path, f"{HEAD}    robot: arm.urdf\n    tip: 007")
    assert (parameters.robot, parameters.tip) == (str(tmp_path / "arm.urdf"), "007")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (HEAD + "    rate: fast", "line 3: rate must be a number"),
        (HEAD + "    rate: 0", "from 1 to 1000"),
        (HEAD + "    rate: .nan", "rate must be a number"),
        (HEAD + "    rat: 50", "did you mean rate"),
        (HEAD + "    goal: [1, x, 0]", "goal must hold 3"),
        (HEAD + "    workspace: [1, 2]", "workspace must hold 6"),
        (HEAD + "    workspace: [0, 0, 0, 1, high, 1]", "workspace must hold 6"),
        (HEAD + "    workspace: [0, 0, 1, 1, 1, 0]", "lowest"),
        (HEAD + "    command_topic: my-arm/commands", "not a valid topic"),
        (HEAD + "    lockstep: maybe", "true or false"),
        (HEAD + "    rate: 20\n    rate: 50", "line 4: rate is set twice"),
        (HEAD + "\trate: 50", "not valid YAML: line 3"),
        ("rate: 50", "ros__parameters"),
        ("", "no section"),
        ("/real/controller:\n  ros__parameters:\n    rate: 500", "no section"),
    ],
)
def test_a_mistake_is_named(tmp_path, text, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, text)


def test_whole_numbers_serve_in_lists(tmp_path):
    parameters = read(tmp_path, f"{HEAD}    workspace: [-1, -1, 0, 1, 1.5, 2]\n    floor: none")
    assert parameters.workspace == (-1, -1, 0, 1, 1.5, 2)
    assert Parameters.read(parameters.for_ros()) == parameters


@pytest.mark.parametrize(
    "preset", ["ur", "franka", "kinova", "open_manipulator_x", "so101_so_arm100"]
)
def test_a_preset_survives_a_copy_of_the_shipped_file(preset):
    file = str(shipped("config/marl_arm.yaml"))
    setup, _ = configure({"robot": "six_joint_arm.xacro"}, file, preset, simulated=False)
    assert setup.command_topic.endswith("controller/joint_trajectory")
    assert "not run on hardware" in shipped(f"config/presets/{preset}.yaml").read_text()


def test_namespaces():
    assert check_namespace("lab/arm_2") == "/lab/arm_2"
    with pytest.raises(InputError, match="my-arm"):
        check_namespace("my-arm")


def test_dds_stays_on_this_machine_unless_asked(monkeypatch):
    monkeypatch.setenv("ROS_AUTOMATIC_DISCOVERY_RANGE", "SUBNET")
    assert discovery_environment(network=False) == {"ROS_AUTOMATIC_DISCOVERY_RANGE": "LOCALHOST"}
    assert discovery_environment(network=True) == {}


def test_rviz_is_scaled_to_the_arm(arm):
    assert rviz_config(arm, ["/marl_arm"], "robot_description") == yaml.safe_load(
        shipped("config/marl_arm.rviz").read_text()
    )
    large = spatial_arm()
    manager = rviz_config(large, ["/"], "robot_description")["Visualization Manager"]
    assert manager["Global Options"]["Fixed Frame"] == "l0"
    assert 2 <= manager["Views"]["Current"]["Distance"] / large.reach <= 3.01
    assert manager["Displays"][0]["Cell Size"] == 0.1
