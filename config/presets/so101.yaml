# SO-101 follower, on the forward controller of so101-ros-physical-ai.
# It takes six values, so the gripper is sent the position that it has.
# Taken from the driver's source. It has not run on hardware.
/**:
  ros__parameters:
    state_topic: /follower/joint_states
    command_topic: /follower/forward_controller/commands
    output: array
    command_order: [shoulder_pan, shoulder_lift, elbow_flex, wrist_flex, wrist_roll, gripper]
