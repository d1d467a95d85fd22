"""marl_arm beside deep RL and classical controllers: `python -m benchmarks.compare`."""
