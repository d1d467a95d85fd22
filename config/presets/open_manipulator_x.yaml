# ROBOTIS OpenManipulator-X, on open_manipulator_bringup.
# Taken from the driver's source. It has not run on hardware.
/**:
  ros__parameters:
    state_topic: /joint_states
    command_topic: /arm_controller/joint_trajectory
