"""`pitwatch staff`: who may sign in to the pit screen."""

import sys
from pathlib import Path

import click

from controller.errors import InputError
from controller.pit.access.passwords import LONGEST, hash_password
from controller.pit.access.roles import RIGHTS
from controller.pit.access.staff import Member, Staff
from controller.pit.settings import ScreenSection, full_path
from controller.tomlfile import load_toml, suggest

stdin_option = click.option("--password-stdin", is_flag=True, help="Read the password from standard input.")


class _ConfigAnywhere(click.Group):
    """Every other command takes `--config` last, so people put it there here too."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        at = next((place for place, word in enumerate(args) if word.partition("=")[0] == "--config"), None)
        if at is not None and (end := at + (1 if "=" in args[at] else 2)) <= len(args):
            args = args[at:end] + args[:at] + args[end:]
        return super().parse_args(ctx, args)


@click.group(cls=_ConfigAnywhere)
@click.option(
    "--config", required=True, type=click.Path(path_type=Path), metavar="FILE", help="The table's or the pit's TOML."
)
@click.pass_context
def staff(context: click.Context, config: Path) -> None:
    """Manage who may sign in to the pit screen. Changes need no restart."""
    context.obj = Staff(full_path(config.parent, load_toml(config, ScreenSection, "screen").staff))


@staff.command()
@click.argument("name")
@click.option("--role", required=True, type=click.Choice(list(RIGHTS), case_sensitive=False))
@stdin_option
@click.option("--no-password", is_flag=True, help="For a display or a program, which uses a link or a token.")
@click.pass_obj
def add(roll: Staff, name: str, role: str, password_stdin: bool, no_password: bool) -> None:
    """Add a person, a display or a program."""
    if password_stdin and no_password:
        raise InputError("give either --password-stdin or --no-password")
    roll.add(Member(name, role, None if no_password else _new_password(password_stdin)))
    click.echo(f"Added {name} as {role}.")


@staff.command("list")
@click.pass_obj
def list_members(roll: Staff) -> None:
    """List the staff and their roles."""
    lines = [f"{each.role:14}{each.name}{'' if each.password else '  (no password)'}" for each in roll.members()]
    click.echo("\n".join(lines) or f"No staff yet in {roll.path}.")


@staff.command()
@click.argument("name")
@click.pass_obj
def remove(roll: Staff, name: str) -> None:
    """Remove someone, and end their sessions, links and tokens."""
    roll.remove(member := _named(roll, name))
    click.echo(f"Removed {member.name}.")


@staff.command()
@click.argument("name")
@stdin_option
@click.pass_obj
def password(roll: Staff, name: str, password_stdin: bool) -> None:
    """Set someone's password, and end their sessions, links and tokens."""
    roll.set_password(member := _named(roll, name), _new_password(password_stdin))
    click.echo(f"Changed the password of {member.name}.")


@staff.command()
@click.argument("name")
@click.pass_obj
def link(roll: Staff, name: str) -> None:
    """Print a path to put after the screen's address. It signs in once, within an hour."""
    click.echo(f"/sign-in#{roll.issue(_named(roll, name), 'link')}")


@staff.command()
@click.argument("name")
@click.pass_obj
def token(roll: Staff, name: str) -> None:
    """Print a new bearer token for a program. It cannot be shown again."""
    click.echo(roll.issue(_named(roll, name), "token"))


def _named(roll: Staff, name: str) -> Member:
    if member := roll.find(name):
        return member
    names = [each.name for each in roll.members()]
    raise InputError(f"{name} is not on the staff; {suggest(name, names) if names else 'nobody is yet'}")


def _new_password(from_stdin: bool) -> str:
    if not from_stdin:
        return hash_password(click.prompt("Password", hide_input=True, confirmation_prompt=True, err=True))
    try:
        return hash_password(sys.stdin.buffer.readline(8 * LONGEST).decode("utf-8-sig").rstrip("\r\n"))
    except UnicodeError as error:
        raise InputError("the password is not UTF-8 text") from error
