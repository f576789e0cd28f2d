"""`pitwatch rules`: lists the rule sets, or prints one."""

from pathlib import Path

import click

from controller.judge.diagram import diagram
from controller.rules.catalogue import load_rule_set, rule_set_path, shipped_names
from controller.rules.describe import describe


@click.command()
@click.argument("name", required=False)
@click.option("--toml", "as_file", is_flag=True, help="Print the rule set's file, as a start for your own.")
@click.option("--diagram", "as_diagram", is_flag=True, help="Print the dealer's procedure as a Mermaid diagram.")
def rules(name: str | None, as_file: bool, as_diagram: bool) -> None:
    """List the rule sets, or print one in plain words. NAME may be the path of your own .toml file."""
    if as_diagram:
        click.echo(diagram())
        return
    if name is None:
        if as_file:
            raise click.UsageError(f"--toml needs a NAME, such as {' or '.join(shipped_names())}")
        for each in shipped_names():
            click.echo(f"{each:18}{load_rule_set(each, Path()).label}")
        return
    rule_set = load_rule_set(name, Path())
    if as_file:
        click.echo(rule_set_path(name, Path()).read_text(encoding="utf-8-sig"), nl=False)
    else:
        click.echo(describe(rule_set))
