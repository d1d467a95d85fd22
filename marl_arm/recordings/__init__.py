"""Recordings of an arm, as CSV files and rosbag2 folders, read as demonstrations."""
