import json
import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.command import assert_refused, run, run_json
from support.robots import arm_of, chain, joint

from marl_arm import Arm, Team
from marl_arm.errors import OutputError, PolicyError
from marl_arm.experiments.protocol import evaluate


def arrays_of(path):
    with np.load(path, allow_pickle=False) as arrays:
        return dict(arrays)


def test_a_loaded_team_is_the_saved_one(arm, tmp_path):
    team = Team(arm, seed=5, max_step=0.05).learn(80)
    team.save(tmp_path / "no_suffix")
    loaded = Team.load(tmp_path / "no_suffix", arm)
    assert (loaded.settings, loaded.experience) == (team.settings, 80)
    assert np.array_equal(evaluate(loaded, 50).errors, evaluate(team, 50).errors)


@pytest.mark.parametrize(
    ("joints", "ends", "cause"),
    [
        ([joint()] * 3, {}, "its joints are j1, j2, not j1, j2, j3"),
        ([joint(), joint(xyz="0.31 0 0")], {}, "geometry differs"),
        ([joint(), joint(axis="0 0 -1")], {}, "geometry differs"),
        ([joint()] * 2, {"tip": "l2"}, "runs from l0 to l3, not l0 to l2"),
    ],
)
def test_another_arm_is_refused(tmp_path, joints, ends, cause):
    Team(arm_of(chain(joint(), joint()))).save(tmp_path / "p.npz")
    with pytest.raises(PolicyError, match=f"another arm.*{cause}"):
        Team.load(tmp_path / "p.npz", arm_of(chain(*joints), **ends))


@given(place=st.floats(0, 0.999), cut=st.booleans())
def test_damage_is_refused_or_harmless(arm, policy, place, cut):
    content = bytearray(policy.read_bytes())
    index = int(place * len(content))
    content[index] ^= 0x55
    damaged, again = policy.with_name("damaged.npz"), policy.with_name("again.npz")
    damaged.write_bytes(content[:index] if cut else content)
    try:
        Team.load(damaged, arm).save(again)
    except PolicyError:
        return
    np.testing.assert_equal(arrays_of(again), arrays_of(policy))


@pytest.mark.parametrize(
    ("name", "value", "cause"),
    [
        ("values/x/1/gram", np.full((12, 12), np.nan), "'gram' are not finite"),
        ("road_map/0/postures", np.zeros((2, 4)), "road map"),
        ("header", np.array({"a": 1}, dtype=object), "pickle"),
        ("header", np.array("[]"), "not a policy"),
        (
            "header",
            np.array(json.dumps({"format": "marl_arm policy", "version": 99})),
            "version 99",
        ),
    ],
)
def test_wrong_contents_are_named(arm, policy, tmp_path, name, value, cause):
    np.savez(tmp_path / "p.npz", **arrays_of(policy) | {name: value})
    with pytest.raises(PolicyError, match=cause):
        Team.load(tmp_path / "p.npz", arm)


def test_a_failed_save_leaves_the_old_file(team, tmp_path, monkeypatch):
    def disk_full(file, **_):
        file.write(b"half")
        raise OSError(28, "No space left on device")

    team.save(path := tmp_path / "p.npz")
    before = path.read_bytes()
    monkeypatch.setattr(np, "savez_compressed", disk_full)
    with pytest.raises(OutputError, match="No space left"):
        team.save(path)
    assert path.read_bytes() == before
    assert list(tmp_path.iterdir()) == [path]


def test_saving_never_replaces_another_kind_of_file(team, tmp_path):
    (path := tmp_path / "arm.urdf").write_text("<robot/>")
    with pytest.raises(OutputError, match="not a policy file"):
        team.save(path)
    assert path.read_text() == "<robot/>"


def test_the_papers_learner_loads_with_several_tips(tmp_path):
    hand = Arm.from_urdf("hand.xacro", ["tip_1", "tip_2"])
    (team := Team(hand, learner="paper").learn(20)).save(tmp_path / "p.npz")
    assert Team.load(tmp_path / "p.npz", hand).lesson == team.lesson


def test_a_learned_geometry_is_never_lost_to_another_file(arm, tmp_path):
    team, q = Team(arm), arm.home
    for _ in range(150):
        q = team.step(q, None, arm.tip(q) + 0.01, explore=True)
    team.save(policy := tmp_path / "p.npz")
    before = policy.read_bytes()
    with pytest.raises(OutputError, match="will not replace"):
        team.export_urdf(policy)
    assert_refused(run("train", "--out", policy), "learned from a measured tip")
    assert policy.read_bytes() == before
    assert run_json("evaluate", "--policy", policy, "--trials", 10)["geometry"] == "learned"


def test_a_pickled_team_moves_alike(arm, team):
    q = team.step(arm.home, [0.03, 0.06, 0])
    twin = pickle.loads(pickle.dumps(team))
    assert np.array_equal(twin.step(q, [0.03, 0.06, 0]), team.step(q, [0.03, 0.06, 0]))
