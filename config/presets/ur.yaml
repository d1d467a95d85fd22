# Universal Robots, on Universal_Robots_ROS2_Driver for Jazzy and Kilted.
# From Lyrical on, the controller is /joint_trajectory_controller. The pendant's program must run.
# Taken from the driver's source. It has not run on hardware.
/**:
  ros__parameters:
    state_topic: /joint_states
    command_topic: /scaled_joint_trajectory_controller/joint_trajectory
