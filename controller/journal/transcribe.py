"""Makes a new journal from a trace."""

import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from importlib.metadata import version
from pathlib import Path

from controller.errors import InputError
from controller.journal.court import Court
from controller.journal.keys import TableKey, key_path
from controller.journal.recorder import Recorder
from controller.journal.records import Started
from controller.journal.renumbering import Renumbering
from controller.journal.standing import Standing
from controller.journal.store import Store, sole_writer
from controller.judge.findings import Finding
from controller.trace.lines import Clock, Line, Table

RECORDS_IN_A_COMMIT = 1000

Observe = Callable[[Line], Sequence[Finding]]


@contextmanager
def transcribing(path: Path, court: Court, header: Table, warn: Callable[[str], None]) -> Iterator[Observe]:
    """Gives `court.observe`, recorded. The journal appears only if the whole trace was judged."""
    draft, numbers = path.with_name(f".{path.name}.new"), Renumbering()
    try:
        with sole_writer(path):
            if path.exists() and path.stat().st_size:
                raise InputError(f"{path}: it exists already, and a journal is never overwritten; name a new file")
            try:
                _remove(draft)
                with closing(Store(draft)) as store:
                    yield from _record(store, court, header, TableKey.load_or_make(key_path(path)), numbers)
                _remove(path)
                draft.replace(path)
            finally:
                _remove(draft)
    except (OSError, sqlite3.Error) as error:
        raise InputError(f"{path}: cannot be written: {getattr(error, 'strerror', error)}") from error
    if numbers.unmatched:
        warn(
            f"{path}: {numbers.unmatched} of the trace's acknowledgements and resolutions could not be matched with an"
            " alert, and apply to none. Take outcomes from the table's own journal."
        )


def _remove(path: Path) -> None:
    for ending in ("", "-wal", "-shm"):
        path.with_name(path.name + ending).unlink(missing_ok=True)


def _record(store: Store, court: Court, header: Table, key: TableKey, numbers: Renumbering) -> Iterator[Observe]:
    wall = header.clock(header.t)
    standing = Standing([court.settings, Clock(header.t, wall if wall.tzinfo else wall.astimezone())])
    recorder = Recorder(standing, key, header.t, Started(version("pitwatch")), None)

    def save() -> None:
        recorder.seal(sign=True)
        store.append(recorder.unsaved, recorder.kept.first)
        recorder.unsaved.clear()

    def observe(line: Line) -> Sequence[Finding]:
        findings = court.observe(line)
        for entry in recorder.add(numbers.renumbered(line), findings):
            numbers.note(entry)
        if len(recorder.unsaved) >= RECORDS_IN_A_COMMIT:
            save()
        return findings

    yield observe
    save()
