import numpy as np
import pytest
from support.robots import arm_of, chain, joint

from marl_arm.experiments import protocol
from marl_arm.experiments.protocol import Trials, evaluate, run_trials
from marl_arm.experiments.tour import Tour


def test_the_protocol_caps_a_controller_and_counts_its_ticks():
    arm = arm_of(chain(joint(), joint("prismatic", limits=(0, 0.1))))
    trials = Trials(np.zeros((1, 2)), arm.tip([[1.0, 0.1]]))
    score = run_trials(arm, trials, lambda goals: lambda q, tips: np.array([[1.0, 9.0]]))
    assert (score.ticks[0], score.travel[0], score.errors[0]) == pytest.approx((10, 1.5, 0))


def test_batches_do_not_change_the_score(team, monkeypatch):
    whole = evaluate(team, 30)
    monkeypatch.setattr(protocol, "BATCH_JOINTS", 28)
    np.testing.assert_allclose(evaluate(team, 30).errors, whole.errors, atol=1e-9)


def test_a_tour_counts_a_goal_only_if_the_tip_stays_on_it(arm):
    near, far = [0.05, 0.0, 0.0], [0.0, 0.05, 0.0]
    tour = Tour(arm, [near, far], rate=10, step=0.1)
    assert [tour.see("reached", near, near) for _ in range(10)] == [None] * 9 + [far]
    for _ in range(50):
        tour.see("reached", near, near)
    assert not tour.done
    for tick in range(10):
        tour.see("reached", [0.002 * (tick % 2), 0.05, 0.0], far)
    assert [visit.held for visit in tour.visits] == [True, False]
    assert tour.visits[1].chatter == pytest.approx(0.008)
