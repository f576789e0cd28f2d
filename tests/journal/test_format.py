import shutil
from datetime import datetime
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from controller.journal.history import actions, alerts, outages, rounds
from controller.journal.packing import Packer, unpack
from controller.journal.reader import open_journal
from controller.journal.timeline import Timeline
from controller.trace.lines import Clock
from drivers.observations import Card, Read
from tests.journal.shifts import pitwatch, sql

times = st.floats(-1e9, 1e9) | st.integers(0, 10**12).map(lambda ticks: ticks / 10_000)
chips = st.dictionaries(st.sampled_from("ABC"), st.none() | st.integers(0, 2))
reads = st.builds(Read, times, st.sampled_from(["1.bet", "2.bet"]), times, chips, st.booleans())


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.lists(reads | st.builds(Card, times, st.none()), max_size=8), max_size=4))
def test_packing_loses_nothing(batches):
    packer, packed = Packer(), []
    for batch in batches:
        for line in batch:
            packer.add(line)
        packed.append(packer.pack())
    assert list(unpack(packed)) == [line for batch in batches for line in batch]


def test_a_journal_of_the_first_format_still_opens(tmp_path):
    """The file is of simulated play, with every type of line. Never make it anew: add another beside it."""
    old = shutil.copy(Path(__file__).with_name("format-1.journal"), tmp_path)
    for command in ("verify", "export", "show"):
        assert pitwatch("journal", command, old).exit_code == 0
    with open_journal(Path(old)) as journal:
        assert len(rounds(journal)) == 4
        assert len({type(action) for action in actions(journal)}) == 10
        assert "resolved" in [alert.state for alert in alerts(journal)]
        assert [outage.device for outage in outages(journal)] == ["", "shoe"]


def test_a_later_format_is_refused_by_name(journal):
    sql(journal, "PRAGMA user_version = 2")
    result = pitwatch("journal", "export", journal)
    assert (result.exit_code, "has format 2" in result.stderr) == (2, True)


def test_local_time_follows_the_clock_steps():
    def at(clock):
        return datetime.fromisoformat(f"2027-01-02T{clock}")

    timeline = Timeline([Clock(0, at("20:00+10:00")), Clock(60, at("21:00+10:00")), Clock(180, at("21:01+10:00"))])
    assert [f"{timeline.wall(t):%H:%M:%S}" for t in (30, 90, 190)] == ["20:00:30", "21:00:30", "21:01:10"]
    assert [timeline.t_at(at(clock)) for clock in ("19:59", "20:30", "21:01:10", "21:03", "11:03Z")] == [
        -60,
        60,
        130,
        300,
        300,
    ]
