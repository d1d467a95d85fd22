"""What is refused before any node starts."""

from importlib.util import find_spec
from typing import TYPE_CHECKING

import numpy as np

from marl_arm.errors import InputError
from marl_arm.learning.body import model_of
from marl_arm.learning.learners import learner_named, make_learners
from marl_arm.learning.policy import check_policy_target
from marl_arm.robot.arm import Arm
from marl_arm.ros.parameters import Parameters

if TYPE_CHECKING:
    from marl_arm.ros.setup import Setup


def check_for_driver(parameters: Parameters) -> None:
    """Refuse what makes no sense for a real arm, or would move it unasked."""
    if not parameters.command_topic:
        raise InputError("name the driver's command_topic, or choose a preset")
    if parameters.output == "array" and not parameters.command_order:
        raise InputError("output 'array' carries no names, so command_order must list the joints")
    if parameters.command_topic.lstrip("/") == (parameters.state_topic or "joint_states").lstrip(
        "/"
    ):
        raise InputError("command_topic and state_topic must differ")
    if parameters.goal or parameters.explore or parameters.lockstep:
        raise InputError(
            "goal, explore and lockstep are for the simulator; with a driver, call enable and "
            "then use the goal topic or the explore service"
        )


def check_setup(setup: "Setup") -> None:
    """Refuse parameters that cannot run together, or with this arm and policy."""
    one_goal = learner_named(setup.team.learner).learns_one_goal
    make_learners(setup.arm, setup.team, setup.groups)  # either may refuse the arm
    if setup.parameters.goal and len(setup.parameters.goal) != 3 * len(setup.arm.tips):
        raise InputError(f"goal must hold {3 * len(setup.arm.tips)} numbers: 3 for each tip")
    if setup.parameters.save_to:
        check_policy_target(
            setup.parameters.save_to, setup.arm, bool(setup.policy and setup.policy.body)
        )
    if setup.policy and setup.policy.body:
        _check_learned_geometry(setup, model_of(str(setup.policy.body["body/urdf"])))
    if setup.parameters.web and not find_spec("viser"):
        raise InputError("the live view needs the web extra: run pip install '.[web]'")
    if setup.has_camera:
        setup.real_body()
    if not setup.arm.known and (one_goal or setup.parameters.fleet):
        raise InputError("model none takes the default learner, and no fleet")
    if setup.rules.timeout < 2 * setup.period:
        raise InputError(f"timeout must be at least two ticks, which is {2 * setup.period:g} s")
    if not setup.simulated and one_goal and not setup.policy:
        raise InputError(f"learner '{setup.team.learner}' needs a policy from marl-arm train")


def _check_learned_geometry(setup: "Setup", model: Arm) -> None:
    q = setup.arm.random_postures(np.random.default_rng(0), 100)
    gap = np.median(np.linalg.norm(model.tips_flat(q) - setup.arm.tips_flat(q), axis=1))
    if gap > setup.max_correction:
        raise InputError(
            f"the policy's learned geometry puts the tip {gap:.2g} m from the URDF's; start "
            "without that policy, or raise max_correction"
        )
