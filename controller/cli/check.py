"""`pitwatch check`: judges a recorded trace."""

import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from itertools import chain
from pathlib import Path

import click
import msgspec
from msgspec.structs import replace

from controller.errors import blaming
from controller.journal.court import Court
from controller.judge.findings import Finding, Violation
from controller.reports.findings import Report
from controller.rules.catalogue import load_rule_set
from controller.rules.ruleset import RuleSet
from controller.trace.lines import Line, Settings, Table
from controller.trace.reader import Trace, open_trace
from drivers.observations import Read

LONG_FILE = 1_000_000  # bytes


@click.command()
@click.argument("path", metavar="TRACE", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--json", "as_json", is_flag=True, help="Print each finding as a line of JSON.")
@click.option("--rules", "rules_name", metavar="NAME|FILE", help="Judge by this rule set, not the trace's own.")
@click.option("--verbose", "-v", is_flag=True, help="List everything that was unverified, not only the totals.")
@click.option(
    "--journal", metavar="FILE", type=click.Path(dir_okay=False, path_type=Path), help="Also make a new journal."
)
def check(path: Path, as_json: bool, rules_name: str | None, verbose: bool, journal: Path | None) -> None:
    """Judge a trace. Exits with 0 for no violation, 1 for any, and 2 for input that cannot be used."""
    violations = 0
    with ExitStack() as stack:
        trace = stack.enter_context(open_trace(path, stack.enter_context(_progress(path, wanted=not as_json))))
        settings, lines = _settings_and_lines(trace, path, rules_name)
        court, report = Court(settings), Report(trace.table, settings, verbose)
        observe = _journalled(court, journal, trace.table, stack) if journal else court.observe
        for line in lines:
            if (findings := observe(line)) or type(line) is not Read:
                violations += sum(type(finding) is Violation for finding in findings)
                for text in map(msgspec.json.encode, findings) if as_json else report.hear(line, findings):
                    _say(text, journal)
    if not as_json:
        _say(report.summary(), journal)
    if trace.cut_off_at:
        click.echo(f"{path}, line {trace.cut_off_at}: the trace was cut off here, and is judged up to it.", err=True)
    if (start := court.judge.open_round) is not None:
        click.echo(
            f"The trace ends too soon to finish judging the play from t={start} on, which is unverified.", err=True
        )
    sys.exit(1 if violations else 0)


def _settings_and_lines(trace: Trace, path: Path, rules_name: str | None) -> tuple[Settings, Iterator[Line]]:
    """A journal's export brings its own rule set, in its second line. Any other trace only names one."""
    chosen = load_rule_set(rules_name, Path()) if rules_name else None
    lines = iter(trace)
    first = next(lines, None)
    if not isinstance(first, Settings):
        lines = chain([first] if first else [], lines)
        with blaming(f'{path}, line 1 (the "table" line)'):
            first = Settings(trace.table.t, trace.table, chosen or load_rule_set(trace.table.rules, path.parent))
            first.table.check(first.rule_set)
    return (_under(chosen, first, path), _all_under(chosen, lines, path)) if chosen else (first, lines)


def _under(rules: RuleSet, settings: Settings, path: Path) -> Settings:
    with blaming(f"{path}, the settings at t={settings.t}"):
        settings.table.check(rules)
    return replace(settings, rule_set=rules)


def _all_under(rules: RuleSet, lines: Iterator[Line], path: Path) -> Iterator[Line]:
    return (_under(rules, line, path) if type(line) is Settings else line for line in lines)


def _journalled(court: Court, path: Path, table: Table, stack: ExitStack) -> Callable[[Line], Sequence[Finding]]:
    from controller.journal.transcribe import transcribing  # SQLite and signatures would slow every other start

    return stack.enter_context(transcribing(path, court, table, warn=lambda text: click.echo(text, err=True)))


def _say(text: str | bytes, journal: Path | None) -> None:
    """Prints over the progress bar, which redraws itself below."""
    try:
        click.echo(f"\r\033[K{text}" if isinstance(text, str) and sys.stdout.isatty() else text)
    except BrokenPipeError:
        if not journal:
            raise
        with Path(os.devnull).open("wb") as nowhere:  # a journal is finished though a reader such as `head` has gone
            os.dup2(nowhere.fileno(), sys.stdout.fileno())


@contextmanager
def _progress(path: Path, wanted: bool) -> Iterator[Callable[[int], None]]:
    size = path.stat().st_size if path.is_file() else 0
    hidden = not (wanted and size >= LONG_FILE and sys.stderr.isatty())
    with click.progressbar(length=size, label="Judging", file=sys.stderr, hidden=hidden) as bar:
        yield lambda position: bar.update(position - bar.pos)
