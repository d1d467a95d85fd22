"""The arm: its description, kinematics, dynamics and command limits."""
