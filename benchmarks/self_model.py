"""Arms with no model or a wrong one, seen by a camera with noise of 0.05% of reach."""

import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pinocchio

from benchmarks.compare.arms import PAPER, arm_named
from benchmarks.compare.broyden import Broyden, Experience
from benchmarks.compare.pink_peer import PinkPeer
from benchmarks.compare.tuned import BROYDEN, PINK
from marl_arm import Arm, Team
from marl_arm.experiments.protocol import Controller, Score, run_trials
from marl_arm.experiments.self_model import evaluate_on, explore, real_trials
from marl_arm.experiments.statistics import table
from marl_arm.robot.mismatch import CHANGES, Camera, RealBody

ARMS = (PAPER, "UR5", "Panda", "SO-101")
SEEDS = range(600, 603)
TICKS, TRIALS = 1000, 500
#: The Broyden peer is shown at its best over these. With zero it probes, and remembers nothing.
NEIGHBOURS = (0, 30, 100, 300)
PINK_TRIALS = 40


def pooled(scores: list[Score]) -> Score:
    """Join the seeds' trials."""
    return Score(
        *map(np.concatenate, zip(*(vars(score).values() for score in scores), strict=True))
    )


def exported_error(team: Team, arm: Arm, body: RealBody) -> float:
    """Load the exported URDF in Pinocchio. Return its RMS error on new postures, over reach."""
    with tempfile.TemporaryDirectory() as folder:
        team.export_urdf(path := Path(folder, "learned.urdf"))
        model = pinocchio.buildModelFromUrdf(str(path))
    data, tips, postures = (
        model.createData(),
        [],
        arm.random_postures(np.random.default_rng(1), 200),
    )
    for q in postures:
        pinocchio.framesForwardKinematics(model, data, q)
        tips.append(data.oMf[model.getFrameId("tip")].translation.copy())
    return float(np.sqrt(np.mean(np.sum((tips - body.tip(postures)) ** 2, axis=1)))) / arm.reach


def from_limits(name: str) -> list[str]:
    """Learn for 1,000 ticks with the camera anywhere, beside the Broyden estimator."""
    arm, ours, flawed, errors = arm_named(name), [], [], []
    peers: dict[int, list[Score]] = {neighbours: [] for neighbours in NEIGHBOURS}
    for seed in SEEDS:
        rng = np.random.default_rng(seed)
        body = RealBody.of(arm, ["moved_camera"], rng)
        trials = real_trials(arm, body, TRIALS, seed)
        for scores, flaws in ((flawed, (0.05, 0.1)), (ours, (0, 0))):
            team = Team(Arm.from_limits(arm.joint_names, *arm.working_range()), seed)
            explore(team, body, camera := Camera(arm.reach, rng, 5e-4, *flaws), arm.home, TICKS)
            scores.append(evaluate_on(team, arm, body, camera, trials))
        errors.append(exported_error(team, arm, body))
        run = explored(arm, body, camera, seed)
        for neighbours, scores in peers.items():
            experience = Experience(*run, neighbours) if neighbours else None
            start = partial(_broyden, name, seed, camera, experience)
            scores.append(run_trials(arm, trials, start, true_tip=body.tip))
    tried = list(map(pooled, peers.values()))
    best = max(s.success(0.01) for s in tried), min(np.median(s.ticks) for s in tried)
    figures = [(s.success(0.01), np.median(s.ticks)) for s in map(pooled, (ours, flawed))]
    cells = [f"{success:.1%}, {ticks:g}" for success, ticks in (figures[0], best, figures[1])]
    return [name, *cells, f"{max(errors):.3%}"]


def explored(arm: Arm, body: RealBody, camera: Camera, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """Return the postures and the measured tips of a team's first 1,000 ticks."""
    team = Team(Arm.from_limits(arm.joint_names, *arm.working_range()), seed)
    postures = [arm.home]
    for _ in range(TICKS):
        postures.append(explore(team, body, camera, postures[-1], 1))
    return np.array(postures), camera.see(body.tip(np.array(postures)))


def _broyden(
    name: str, seed: int, camera: Camera, experience: Experience | None, goals: np.ndarray
) -> Controller:
    peer = Broyden(arm_named(name), BROYDEN[name], seed, goals, experience)
    return lambda q, tips: peer(q, camera.see(tips))


def after_change(name: str, kind: str) -> str:
    """Change a trained arm, and give it 300 ticks. pink keeps the stale model."""
    arm, ours, peers = arm_named(name), [], []
    for seed in SEEDS:
        rng, team = np.random.default_rng(seed), Team(arm, seed).learn(3000)
        camera = Camera(arm.reach, rng)
        q = explore(team, RealBody.of(arm, [], rng), camera, arm.home, 200)
        explore(team, body := RealBody.of(arm, [kind], rng), camera, q, 300)
        ours.append(evaluate_on(team, arm, body, camera, real_trials(arm, body, TRIALS, seed)))
        trials = real_trials(arm, body, PINK_TRIALS, seed)
        peers.append(run_trials(arm, trials, PinkPeer(arm, PINK[name]).start, true_tip=body.tip))
    return f"{pooled(ours).success(0.01):.1%} / {pooled(peers).success(0.01):.0%}"


def main() -> None:
    """Print Markdown tables."""
    header = ["Arm", "marl_arm", "Broyden", "With outliers and dropouts", "Exported URDF's error"]
    print(table(header, map(from_limits, ARMS)), flush=True)
    rows = ([kind, *(after_change(name, kind) for name in ARMS)] for kind in CHANGES)
    print("\n" + table(["Change", *ARMS], rows))


if __name__ == "__main__":
    main()
