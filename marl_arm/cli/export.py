"""`marl-arm export`."""

import click


@click.command()
@click.option("--policy", metavar="FILE", required=True, help="A policy that holds a learned body.")
@click.option("--out", metavar="FILE", required=True, help="The new URDF.")
def export(policy: str, out: str) -> None:
    """Write the geometry that a team has learned from its measured tip as a URDF."""
    from marl_arm.files import write_new_text
    from marl_arm.learning.policy import learned_geometry

    urdf, error = learned_geometry(policy)
    write_new_text(out, urdf)
    click.echo(f"Wrote {out}. Its link 'tip' is {1000 * error:.2f} mm from the measured tip.")
