# Kinova Gen3, on ros2_kortex. It wraps its angles at pi, which needs no setting here.
# Taken from the driver's source. It has not run on hardware.
/**:
  ros__parameters:
    state_topic: /joint_states
    command_topic: /joint_trajectory_controller/joint_trajectory
