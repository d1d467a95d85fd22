"""Rigid-body dynamics under torque-limited PD joint controllers."""

import math

import numpy as np
import pinocchio

from marl_arm.robot.arm import Arm
from marl_arm.robot.coupling import Coupling
from marl_arm.robot.plant import Plant
from marl_arm.robot.rigid_body import build_model, has_masses

LONGEST_STEP = 0.005
#: Each motor's own inertia, as a share of the load that it drives.
ROTOR = 0.05


class PdPlant(Plant):
    """Each joint applies τ = clip(Kp (r − q) − Kd q̇ + gravity torque, ±effort limit).

    The setpoint `r` moves to the target in a straight line, within the velocity limit. Gains come
    from the arm's own inertia I, as Kp = I ω² and Kd = 2 I ω, so one bandwidth ω suits arms of any
    size. The controller is integrated implicitly, which is stable at any gain.
    """

    def __init__(self, arm: Arm, bandwidth: float = 60.0) -> None:
        super().__init__(arm)
        self._model = build_model(arm)
        self._data = self._model.createData()
        self._coupling = Coupling(arm)
        self._top_speed = np.array([joint.velocity for joint in arm.joints])
        self._speed = np.zeros_like(self.q)
        self._tune(bandwidth)

    def command(self, target: np.ndarray, duration: float) -> None:
        self._target = target.clip(self.arm.lower, self.arm.upper)
        wanted = np.abs(self._target - self._setpoint) / max(duration, 1e-6)
        self._speed = np.minimum(wanted, self._top_speed)

    def advance(self, seconds: float) -> None:
        steps = math.ceil(seconds / LONGEST_STEP - 1e-9)
        for _ in range(steps):
            self._step(seconds / steps)

    def _terms(self, q: np.ndarray, velocity: np.ndarray) -> tuple[np.ndarray, ...]:
        """Return the mass matrix, the torque of motion and gravity, and that of gravity alone."""
        model, data, coupling = self._model, self._data, self._coupling.matrix
        position = self._coupling.hinges(q)
        upper = np.triu(pinocchio.crba(model, data, position))
        mass = coupling.T @ (upper + np.triu(upper, 1).T) @ coupling
        bias = pinocchio.nonLinearEffects(model, data, position, coupling @ velocity) @ coupling
        return mass, bias, pinocchio.computeGeneralizedGravity(model, data, position) @ coupling

    def _tune(self, bandwidth: float) -> None:
        arm = self.arm
        own, load, weight = np.zeros((3, len(arm.joints)))
        for q in [arm.home, *arm.random_postures(np.random.default_rng(0), 32)]:
            mass, _, gravity = self._terms(q, self.velocity)
            root = np.sqrt(mass.diagonal() + 1e-30)
            own = np.maximum(own, mass.diagonal())
            # This diagonal bounds the whole mass matrix, so no mode of the arm is underdamped.
            load = np.maximum(load, root * (np.abs(mass) @ (1 / root)))
            weight = np.maximum(weight, np.abs(gravity))
        self._rotors = np.diag(ROTOR * own + 1e-12 * own.max())
        load += self._rotors.diagonal()
        # A limit that is missing, or that could not hold the arm up, belongs to made-up masses.
        stated = np.array([joint.effort for joint in arm.joints])
        ample = 2 * weight + 2 * bandwidth * load * arm.units
        self.effort_limit = np.where(np.isfinite(stated) & (stated > weight), stated, ample)
        if not has_masses(arm):
            self.effort_limit = np.maximum(self.effort_limit, ample)
        # A weak motor gets softer gains, so that it starts to brake in time.
        braking = (self.effort_limit - weight) / (own + self._rotors.diagonal()) / arm.units
        omega = np.clip(2 * braking, 0.1 * bandwidth, bandwidth)
        self._kp, self._kd = load * omega**2, 2 * load * omega

    def _step(self, h: float) -> None:
        most = h * np.minimum(self._speed, self.impairment)
        self._setpoint += (self._target - self._setpoint).clip(-most, most)
        mass, bias, gravity = self._terms(self.q, self.velocity)
        mass += self._rotors
        # At the end of the step the controller asks for `push` − `give` · acceleration.
        lag = self._setpoint - self.q - h * self.velocity
        push = self._kp * lag - self._kd * self.velocity + gravity
        give = h * self._kd + h * h * self._kp
        while True:
            acceleration = np.linalg.solve(mass + np.diag(give), push - bias)
            self.effort = push - give * acceleration
            excess = np.abs(self.effort) / self.effort_limit
            if not excess[worst := excess.argmax()] > 1:
                break
            push[worst], give[worst] = (
                math.copysign(self.effort_limit[worst], self.effort[worst]),
                0,
            )
        velocity = self.velocity + h * acceleration
        free = self.q + h * velocity
        self.q = free.clip(self.arm.lower, self.arm.upper)
        self.velocity = np.where(self.q == free, velocity, 0.0)
