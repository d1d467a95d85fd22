# Franka FR3, on franka_ros2 with the trajectory controller of its MoveIt configuration.
# That controller drives efforts, so small steps do not trip the arm's reflexes. The topic
# /joint_states is a copy at only 30 Hz, so this reads the original.
# Taken from the driver's source. It has not run on hardware.
/**:
  ros__parameters:
    state_topic: /franka/joint_states
    command_topic: /fr3_arm_controller/joint_trajectory
