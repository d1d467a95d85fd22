"""The ROS 2 graph: one thin node per file around the objects of `marl_arm.learning`."""
