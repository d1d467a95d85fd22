"""The experiments of the two papers, which `marl-arm reproduce` reruns."""
