from datetime import datetime

import pytest

from controller.errors import InputError
from controller.reports.period import between, dated, shift

at = datetime.fromisoformat
NOW = at("2027-01-26T03:00+10:00")


@pytest.mark.parametrize(
    "typed",
    ["2027-01-25", " 2027/1/25 ", "25.01.2027", "1/25/2027", "25 JAN 2027", "January 25th, 2027", "Yesterday"],
)
def test_a_day_as_people_type_it(typed):
    assert dated(typed, NOW) == between(typed, typed, NOW) == (at("2027-01-25"), at("2027-01-26"))


@pytest.mark.parametrize("typed", ["2027-02", "feb 2027"])
def test_a_month(typed):
    assert dated(typed, NOW) == (at("2027-02-01"), at("2027-03-01"))


@pytest.mark.parametrize("typed", ["2027-01-25 22:00", "2027-01-25T22:00:00", "25 Jan 2027 10 PM", "yesterday 10:00pm"])
def test_a_time(typed):
    assert between(None, typed, NOW) == (None, at("2027-01-25 22:00"))


def test_an_offset_settles_an_hour_that_came_twice():
    assert between("2027-04-04T02:30+11:00", None, NOW).since == at("2027-04-03T15:30Z")


@pytest.mark.parametrize(
    ("hours", "date", "since", "until"),
    [
        ("22:00-06:00", "2027-01-02", "2027-01-02 22:00", "2027-01-03 06:00"),
        ("10pm to 6am", None, "2027-01-25 22:00", "2027-01-26 06:00"),
        ("2:00 - 24:00", None, "2027-01-26 02:00", "2027-01-27 00:00"),
        ("06:00-06:00", "yesterday", "2027-01-25 06:00", "2027-01-26 06:00"),
    ],
)
def test_a_shift(hours, date, since, until):
    assert shift(hours, date, NOW, last_record=NOW) == (at(since), at(until))


@pytest.mark.parametrize(
    ("since", "message"),
    [
        ("02/01/2027", "write 2027-01-02 or 2027-02-01"),
        ("2027-02-30", "expected a date"),
        ("2/1/27", "expected a date"),
        ("9999-12-31", "expected a date"),
        ("", "expected a date"),
        ("2027-01-02 25:00", "expected a time"),
        ("2027-01 10:00", "is a month"),
        ("2027-01-02 10:00+99:00", "not an offset"),
        ("2027-06-03", "ends before it begins"),
        ("2027-06-02", "is empty"),
        ("9 PM", "a time needs its date, as in '2027-01-26 9 pm'"),
    ],
)
def test_what_is_unclear_is_refused(since, message):
    with pytest.raises(InputError, match=message):
        between(since, "2027-06-01", NOW)
