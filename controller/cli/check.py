"""`pitwatch check`: judges a recorded trace."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import click
import msgspec

from controller.errors import InputError
from controller.judge.findings import Finding, Violation
from controller.judge.judge import Judge
from controller.rules.catalogue import check_table, load_rule_set
from controller.rules.ruleset import RuleSet
from controller.trace.lines import Table
from controller.trace.reader import open_trace
from controller.trace.report import Report

LONG_FILE = 1_000_000  # bytes


@click.command()
@click.argument("path", metavar="TRACE", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--json", "as_json", is_flag=True, help="Print each finding as a line of JSON.")
@click.option("--rules", "rules_name", metavar="NAME|FILE", help="Judge by this rule set, not the trace's own.")
@click.option("--verbose", "-v", is_flag=True, help="List everything that was unverified, not only the totals.")
def check(path: Path, as_json: bool, rules_name: str | None, verbose: bool) -> None:
    """Judge a trace. Exits with 0 for no violation, 1 for any, and 2 for input that cannot be used."""
    violations = 0
    with _progress(path, wanted=not as_json) as advance, open_trace(path, advance) as trace:
        rules = _rules_for(trace.table, path, rules_name)
        judge, report = Judge(trace.table, rules), Report(trace.table, rules, verbose)
        tell = _print_json if as_json else report.add
        if not as_json:
            _say(report.heading())
        for findings in filter(None, map(judge.observe, trace)):
            for finding in findings:
                violations += type(finding) is Violation
                if text := tell(finding):
                    _say(text)
    if not as_json:
        _say(report.summary())
    if trace.cut_off_at:
        click.echo(f"{path}, line {trace.cut_off_at}: the trace was cut off here, and is judged up to it.", err=True)
    if judge.open_round is not None:
        click.echo(f"The trace ends in the round that began at t={judge.open_round}, which is unverified.", err=True)
    sys.exit(1 if violations else 0)


def _rules_for(table: Table, path: Path, chosen: str | None) -> RuleSet:
    rules = load_rule_set(chosen, Path()) if chosen else None
    try:
        rules = rules or load_rule_set(table.rules, path.parent)
        check_table(rules, table)
    except InputError as error:
        raise InputError(f'{path}, line 1 (the "table" line): {error}') from error
    return rules


def _print_json(finding: Finding) -> None:
    sys.stdout.buffer.write(msgspec.json.encode(finding) + b"\n")


def _say(text: str) -> None:
    """Prints over the progress bar, which redraws itself below."""
    click.echo(("\r\033[K" if sys.stdout.isatty() else "") + text)


@contextmanager
def _progress(path: Path, wanted: bool) -> Iterator[Callable[[int], None]]:
    size = path.stat().st_size if path.is_file() else 0
    hidden = not (wanted and size >= LONG_FILE and sys.stderr.isatty())
    with click.progressbar(length=size, label="Judging", file=sys.stderr, hidden=hidden) as bar:
        yield lambda position: bar.update(position - bar.pos)
