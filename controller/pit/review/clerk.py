"""Runs errands from standard input, one to a line. A thread would share the judge's interpreter lock and memory."""

import os
import sys
from pathlib import Path

import msgspec

from controller.errors import InputError
from controller.journal.history import rounds
from controller.journal.reader import open_journal
from controller.pit.review.history import look_up, period_of
from controller.pit.review.questions import HEADING, Errand, History, Replay, Report

SAME_INSTANT = 1e-5
NICENESS = 10


def answer(errand: Errand) -> bytes:
    question, paths = errand.question, [Path(path) for path in errand.journals.values()]
    if isinstance(question, History):
        return msgspec.json.encode(look_up(question, errand.journals))
    return _replay(question, paths[0]) if isinstance(question, Replay) else _report(question, paths)


def _replay(question: Replay, path: Path) -> bytes:
    from controller.journal.story import tell  # each errand imports only what it needs, to start sooner
    from controller.journal.telling import settlement_words, step_words

    with open_journal(path) as journal:
        if not (found := rounds(journal, question.start - SAME_INSTANT, question.start + SAME_INSTANT)):
            raise InputError("The journal holds no such round. If it is in play, try again in a moment.")
        story, settings = tell(journal, found[0]), journal.settings_at(found[0].start)
    told = msgspec.to_builtins(story)
    for step, fields in zip(story.steps, told["steps"], strict=True):
        fields["words"] = step_words(step)
    for settlement, fields in zip(story.settlements, told["settlements"], strict=True):
        fields["words"] = settlement_words(settlement)
    return msgspec.json.encode(told | {"boxes": settings.table.boxes})


def _report(question: Report, paths: list[Path]) -> bytes:
    from controller.reports.gather import gather
    from controller.reports.page import as_page
    from controller.reports.spreadsheet import as_csv

    with open_journal(paths[0]) as journal:
        period = period_of(question.since, question.until, journal)
    summary = gather(paths, period)
    if question.format == "json":
        return msgspec.json.encode(summary)
    return as_csv(summary).encode("utf-8-sig") if question.format == "csv" else as_page(summary).encode()


def main() -> None:
    os.nice(NICENESS)
    for line in sys.stdin.buffer:
        try:
            refused, said = False, answer(msgspec.json.decode(line, type=Errand))
        except InputError as error:
            refused, said = True, str(error).encode()
        sys.stdout.buffer.writelines((HEADING.pack(refused, len(said)), said))
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    main()
