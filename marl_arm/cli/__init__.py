"""The `marl-arm` command: argument parsing and printing."""
