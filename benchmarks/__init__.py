"""Speed and comparison benchmarks. Run each from the repository root with `python -m`."""
