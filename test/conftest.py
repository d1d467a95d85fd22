import os

import pytest
from hypothesis import settings

from marl_arm import Arm, Team

# DDS stays on this machine and, unless one is chosen, in a domain of this test run's own.
os.environ["ROS_AUTOMATIC_DISCOVERY_RANGE"] = "LOCALHOST"
os.environ.setdefault("ROS_DOMAIN_ID", str(10 + os.getpid() % 80))

settings.register_profile("quick", max_examples=30, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def arm():
    return Arm.paper()


@pytest.fixture(scope="session")
def policy(arm, tmp_path_factory):
    path = tmp_path_factory.mktemp("policy") / "paper.npz"
    Team(arm).learn(300).save(path)
    return path


@pytest.fixture
def team(arm, policy):
    return Team.load(policy, arm)


@pytest.fixture(scope="session")
def six_policy(tmp_path_factory):
    path = tmp_path_factory.mktemp("policy") / "six.npz"
    Team(Arm.from_urdf("six_joint_arm.xacro")).learn(1000).save(path)
    return path
