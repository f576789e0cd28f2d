"""The entry point. Subcommands are found by their module's name, and imported only when they run."""

from importlib import import_module
from pkgutil import iter_modules

import click

import hil.cli


class ModuleGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        modules = (module.name for module in iter_modules(hil.cli.__path__))
        return sorted(name.replace("_", "-") for name in modules if name != "main" and not name.startswith("_"))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        name = cmd_name.replace("-", "_")
        found: click.Command = getattr(import_module(f"hil.cli.{name}"), name)
        return found


@click.group(cls=ModuleGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="pitwatch")
def main() -> None:
    """Run Pitwatch against a simulated table."""
