"""`python -m marl_arm` is `marl-arm`."""

from marl_arm.cli.main import main

main()
