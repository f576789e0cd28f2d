from math import inf

import msgspec
import pytest

from controller.journal.keys import TableKey, key_path
from controller.journal.reader import open_journal
from controller.journal.records import GENESIS, Checkpoint, link
from controller.journal.store import Store
from tests.journal.shifts import Run, pitwatch, sql


def verify(journal, *options):
    result = pitwatch("journal", "verify", journal, *options)
    return result.exit_code, result.output


def numbers(journal, kind):
    with open_journal(journal) as opened:
        return [record.seq for record in opened.records() if record.kind == kind]


def rewrite(journal, drop, key=None, sign=True):
    """Leaves records out and mends the chain, as somebody who knows the format would."""
    with open_journal(journal) as opened:
        records = [record for record in opened.records() if not drop(record)]
    previous = GENESIS
    for place, (_, kind, t, body, _) in enumerate(records):
        if kind == "checkpoint" and key:
            checkpoint = msgspec.json.decode(body, type=Checkpoint)
            checkpoint.seq, checkpoint.hash, checkpoint.key = place, previous.hex(), key.public
            if sign:
                key.sign(checkpoint)
            body = msgspec.json.encode(checkpoint)
        previous = link(previous, place + 1, kind, t, body)
        records[place] = records[place]._replace(seq=place + 1, body=body, hash=previous)
    sql(journal, "DELETE FROM facts; DELETE FROM batches")
    store = Store(journal)
    store.append(records, -inf)
    store.close()


def test_an_untouched_journal_is_intact_and_private(journal):
    key = pitwatch("journal", "key", journal).stdout
    (saved := journal.with_name("table.pub")).write_text(key.upper(), encoding="utf-8-sig", newline="\r\n")
    assert [verify(journal, *how)[0] for how in ((), ("--key", key), ("--key", saved), ("--key", "junk"))] == [
        0,
        0,
        0,
        2,
    ]
    assert {file.stat().st_mode & 0o077 for file in journal.parent.glob("shift.journal*")} == {0}


@pytest.mark.parametrize("kind", ["batch", "violation", "round", "segment", "checkpoint"])
@pytest.mark.parametrize(
    "edit",
    [
        "UPDATE {table} SET body = CAST(body || 'x' AS BLOB) WHERE seq = {seq}",
        "UPDATE {table} SET body = NULL WHERE seq = {seq}",
        "UPDATE {table} SET body = CAST(x'ff' AS TEXT) WHERE seq = {seq}",
        "UPDATE {table} SET t = t + 1 WHERE seq = {seq}",
        "UPDATE {table} SET hash = zeroblob(32) WHERE seq = {seq}",
        "DELETE FROM {table} WHERE seq = {seq}",
        "UPDATE {table} SET seq = 0 WHERE seq = {seq}; UPDATE {table} SET seq = {seq} WHERE seq = {other};"
        "UPDATE {table} SET seq = {other} WHERE seq = 0",
    ],
)
def test_the_first_record_that_was_touched_is_named(journal, kind, edit):
    seq, other = numbers(journal, kind)[1:3]
    sql(journal, edit.format(table="batches" if kind == "batch" else "facts", seq=seq, other=other))
    status, said = verify(journal)
    assert (status, f"Record {seq} " in said) == (1, True), said


@pytest.mark.parametrize(
    "edit",
    [
        "DELETE FROM facts WHERE seq < 40; DELETE FROM batches WHERE seq < 40",
        "DELETE FROM facts; DELETE FROM batches",
        "UPDATE facts SET kind = 'unverified' WHERE kind = 'violation'",
        "INSERT INTO facts SELECT -1, kind, t, body, hash FROM facts WHERE kind = 'violation' LIMIT 1",
        "INSERT INTO facts SELECT seq, 'batch', t, body, hash FROM batches; DELETE FROM batches",
        "DROP INDEX facts_by_kind; CREATE INDEX facts_by_kind ON facts (kind, t) WHERE kind != 'violation'",
        "DROP INDEX facts_by_kind; CREATE INDEX facts_by_kind ON facts (kind, t) WHERE kind != 'violation';"
        "PRAGMA writable_schema = ON;"
        "UPDATE sqlite_master SET sql = 'CREATE INDEX facts_by_kind ON facts (kind, t)' WHERE type = 'index'",
    ],
)
def test_hiding_records_from_reports_shows(journal, edit):
    sql(journal, edit)
    assert verify(journal)[0] == 1


def test_a_mended_chain_fails_at_its_signatures(journal):
    victim = numbers(journal, "violation")[-1]
    rewrite(journal, lambda record: record.seq == victim)
    assert "does not sign what comes before it" in verify(journal)[1]


@pytest.mark.parametrize("restarted", [False, True])
@pytest.mark.parametrize("prove_every", [3, 200])
def test_a_forged_signature_is_named_though_the_table_then_signed_on_top(journal, monkeypatch, restarted, prove_every):
    monkeypatch.setattr("controller.journal.verify.PROVE_EVERY", prove_every)
    victim = numbers(journal, "violation")[-2]
    last_sound = max(seq for seq in numbers(journal, "checkpoint") if seq < victim)
    rewrite(journal, lambda record: record.seq == victim, TableKey.load(key_path(journal)), sign=False)
    if restarted:
        with open_journal(journal) as opened:
            settings, end = opened.settings_at(inf), opened.span[1]
        with Run(journal, settings, end + 10) as run:
            run.stop()
        assert len(numbers(journal, "started")) == 2
    status, said = verify(journal)
    assert (status, f"rewritten at record {last_sound + 1} " in said) == (1, True), said


def test_stripping_the_signatures_shows(journal):
    victim = numbers(journal, "violation")[3]
    rewrite(journal, lambda record: record.seq == victim or (record.seq > victim and record.kind == "checkpoint"))
    assert "a signed checkpoint belongs" in verify(journal)[1]


def test_a_chain_signed_anew_fails_only_with_the_public_key(journal):
    key = pitwatch("journal", "key", journal).stdout
    rewrite(journal, lambda record: record.kind == "violation", TableKey())
    assert verify(journal)[0] == 0
    status, said = verify(journal, "--key", key)
    assert (status, "Either the key that you gave is not" in said) == (1, True)


def test_a_touched_record_is_placed_in_time_unless_the_clock_is_damaged_too(journal):
    seq = numbers(journal, "violation")[-1]
    with open_journal(journal) as opened:
        before = opened.record(max(each for each in numbers(journal, "checkpoint") if each < seq))
        when = f"{opened.timeline.wall(before.t):%Y-%m-%d %H:%M:%S}"
    sql(journal, f"DELETE FROM facts WHERE seq = {seq}")
    assert f"The checkpoint before it is of {when}" in verify(journal)[1]
    sql(journal, "INSERT INTO facts VALUES (999999, 'clock', 0, 'junk', '')")
    assert verify(journal)[1].endswith(f"the next one is {seq + 1}.\n")


def test_a_journal_and_a_trace_given_in_each_others_place_are_told_apart(journal):
    assert "pitwatch journal export" in pitwatch("check", journal).stderr
    assert "pitwatch check TRACE --journal" in pitwatch("report", journal.with_name("shift.jsonl")).stderr
    key_path(journal).unlink()
    assert "on the table itself" in pitwatch("journal", "key", journal).stderr


def test_files_that_are_no_journal_get_a_plain_answer(journal):
    journal.write_bytes(journal.read_bytes()[:30_000])
    assert verify(journal)[0] == 1
    for file in (journal, journal.with_name("shift.jsonl"), journal.with_name("missing")):
        for command in ("export", "show"):
            result = pitwatch("journal", command, file)
            assert (result.exit_code, file.name in result.stderr) == (2, True)


@pytest.mark.parametrize(
    "edit",
    [
        "UPDATE facts SET body = NULL WHERE kind = 'round'",
        "UPDATE facts SET body = 5 WHERE kind = 'checkpoint'",
        "UPDATE facts SET t = NULL WHERE kind = 'segment'",
        "UPDATE facts SET kind = 'clock' WHERE kind = 'shuffle'",
        "UPDATE batches SET t = x'00'",
    ],
)
def test_a_record_of_the_wrong_type_is_called_damage(journal, edit):
    sql(journal, edit)
    for command in (["report"], ["journal", "show"]):
        result = pitwatch(*command, journal)
        assert (result.exit_code, "damaged" in result.stderr) == (2, True)
