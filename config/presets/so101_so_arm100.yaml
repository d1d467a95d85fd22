# SO-101, on the trajectory controller of ros2_so_arm100. Use that package's own URDF.
# Taken from the driver's source. It has not run on hardware.
/**:
  ros__parameters:
    state_topic: /joint_states
    command_topic: /joint_trajectory_controller/joint_trajectory
