"""The guard that every command passes. It is plain Python, apart from ROS and from learning."""
