import tracemalloc

import pytest

from controller.errors import InputError
from controller.registers.barcodes import load_barcodes
from controller.registers.cache import load_cached
from controller.registers.cells import parse_cents
from controller.registers.chips import Chip, ChipRegister, open_sheet
from tests.drivers.frames import uid

A, B = "E00401502C0B9A11", "E00401502C0B9A12"


@pytest.fixture
def saved(tmp_path):
    def write(text):
        (tmp_path / "chips.csv").write_bytes(text.encode())
        return tmp_path / "chips.csv"

    return write


@pytest.mark.parametrize(
    "text",
    [
        f"uid,value,flag\n{A},2.5,\n{B},1000,stolen",
        f'\ufeffUID,Value,Flag\r\n{A},$2.50,No\r\n{B},"$1,000.00",stolen\r\n',
        f"Chip UID;Value ($);Flagged\n{A};2,50;\n{B};1.000,00;stolen\n",
        f"Chip register\n\nflag\tuid\tvalue\tnote\n\t{A}\t2.50\tred\n\t\t\t\nstolen\t{B}\t1000\n",
        f"uid, value, flag,,\ne0:04:01:50:2c:0b:9a:11 , A$2.50\n\n{B.lower()},1000, stolen ,,\n{A},2.5\n",
        f"uid,value,Status,colour\n{A},2.5,In use,red\n{B},1000,stolen,grey",
        f"uid,value,Chip Status,flag,note\n{A},2.5,Table 5,,for a lost one\n{B},1000,stolen,,",
    ],
)
def test_the_register_opens_as_spreadsheets_save_it(saved, text):
    register = ChipRegister.load(saved(text))
    assert [register.get(chip) for chip in (A, B, uid(3))] == [Chip(250), Chip(100_000, "stolen"), None]
    assert len(register) == 2


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (f"{A},5\n\n{B},5\n{A.lower()},25", f"row 5: chip {A} is 25 here, and 5 in row 2"),
        (f"{A},5\n{A},5,stolen", "row 3: .* is 5 stolen here"),
        (f"{A},5\n1.2E+15,5", "row 3: a spreadsheet has turned the UID into the number '1.2E\\+15'"),
        ("119A0B2C500104E0,5", "row 2: .* in reverse"),
        (f"{A[:-1]},5", "row 2: .* is not a UID"),
        (",5", "row 2: '' is not a UID"),
        (f"{A},", "row 2: '' is not a value"),
        (f"{A},-5", "not a value"),
        (f"{A},0", "worth nothing"),
        (f"{A},2.500", "thousands or a fraction"),
        (f"{A},$1,000", "looks like the rest of the value"),
        (f"{A},2,50,stolen", "more cells than the header"),
        (f'{A},5,"stolen\n{B},5,', "row 2: a quotation mark"),
        ("x" * 5000, "row 2: longer than"),
    ],
    ids=lambda value: value[-20:],
)
def test_a_doubtful_row_is_refused_by_number(saved, rows, message):
    with pytest.raises(InputError, match=message):
        ChipRegister.load(saved(f"uid,value,flag\n{rows}\n"))


@pytest.mark.parametrize(
    ("heading", "cell", "message"),
    [
        ("Status", "On hold", "row 4: the status 'On hold' may or may not bar"),
        ("Status", "not stolen", "row 4: the status"),
        ("Status,flag", "Stolen 3/1,", "row 4: the status"),
        ("Status", "0", "row 4: the status"),
        ("Stolen?", "Y", "row 1: the column 'stolen\\?' may hold flags"),
        ("Flag reason", "see report", "row 1: the column"),
        ("Active", "No", "row 1: the column"),
        ("Notes", "Reported STOLEN 3/1", "row 4: 'stolen' stands in a column that would be ignored"),
        ("", "lost", "row 4: 'lost' stands"),
    ],
)
def test_what_may_be_a_flag_is_never_ignored(saved, heading, cell, message):
    with pytest.raises(InputError, match=f"{message}.* headed `flag`"):
        ChipRegister.load(saved(f"uid,value,{heading}\n{A},5,\n\n{B},5,{cell}\n"))


def test_a_file_with_no_header_is_refused(saved):
    with pytest.raises(InputError, match="no header row with the columns uid and value"):
        ChipRegister.load(saved(f"{A},5\n"))


def test_a_bare_thousand_is_doubtful_where_commas_mark_fractions():
    assert parse_cents("1,000") == parse_cents("$1,000", comma_groups=False) == 100_000
    with pytest.raises(ValueError, match="thousands or a fraction"):
        parse_cents("1,000", comma_groups=False)


def test_a_large_register_loads_in_layers_and_is_not_held_in_memory(saved, tmp_path, monkeypatch):
    monkeypatch.setattr("controller.registers.index.MOST_HELD", 10_000)
    chips = 60_000
    path = saved("uid,value\n" + "".join(f"{uid(n * 256)},{n % 4 + 1}\n" for n in range(chips)))
    tracemalloc.start()
    register = load_cached(path, tmp_path / "cache")
    held, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert all(register.get(uid(n * 256)) == Chip((n % 4 + 1) * 100) for n in range(0, chips, 97))
    assert (len(register), register.get(uid(1))) == (chips, None)
    assert held < 8 * chips


@pytest.mark.parametrize(
    ("row", "message"),
    [
        (f"{uid(7)},25", f"row 3002: chip {uid(7)} is 25 here, and 5 in row 16"),
        (f'"{A},{B}",5', "row 3002: .* is not a UID"),
        (f"{A},5,6", "row 3002: more cells"),
        (f'{A},"5"5', "row 3002: a quotation mark"),
        ("x" * 40_000, "row 3002: longer than"),
    ],
    ids=lambda value: value[-10:],
)
def test_a_row_far_down_is_refused_by_number(saved, monkeypatch, row, message):
    monkeypatch.setattr("controller.registers.index.MOST_HELD", 1000)
    rows = "".join(f"{uid(n)},5\r\n\r\n" for n in range(1500))
    with pytest.raises(InputError, match=message):
        ChipRegister.load(saved(f"uid,value\r\n{rows}{row}\r\n"))


def test_rows_are_added_in_the_files_own_layout(saved):
    before = f"\ufeffChips\r\nValue;Note;UID\r\n5;red;{A}"
    path = saved(before)
    open_sheet(path).append([{"uid": B, "value": "25"}])
    assert path.read_bytes().decode() == f"{before}\r\n25;;{B}\r\n"


def test_barcodes(saved):
    assert load_barcodes(saved("Code;Card\nA01;as\n007;10 H\nX;Cut\n")) == {"A01": "AS", "007": "TH", "X": "cut"}


@pytest.mark.parametrize("row", ["A01,KS", "A02,1S", ",AS", "9.3E+12,AS"])
def test_a_doubtful_barcode_is_refused_by_row(saved, row):
    with pytest.raises(InputError, match="row 3"):
        load_barcodes(saved(f"code,card\nA01,AS\n{row}\n"))


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr("controller.registers.cache.WORTH_CACHING", 0)
    return tmp_path / "cache"


def test_the_register_in_use_outlasts_its_cache(saved, cache):
    old = load_cached(saved(f"uid,value\n{A},5\n{B},5\n"), cache)
    with pytest.raises(InputError):
        load_cached(saved(f"uid,value\n{A},five\n"), cache)
    assert not cache.exists()
    new = load_cached(saved(f"uid,value\n{A},7\n"), cache)
    assert [register.get(chip) for register in (old, new) for chip in (A, B)] == [Chip(500), Chip(500), Chip(700), None]


def test_a_register_loads_with_nowhere_to_cache_it(saved, cache):
    assert load_cached(saved(f"uid,value\n{A},5\n"), cache / "absent").get(A) == Chip(500)


def test_a_cache_that_is_cut_short_in_use_does_not_make_a_chip_unregistered(saved, cache):
    register = load_cached(saved(f"uid,value\n{A},5\n"), cache)
    cache.write_bytes(b"")
    with pytest.raises(OSError, match="cut short"):
        register.get(A)


def test_a_cached_register_is_always_what_its_file_says(tmp_path, cache, monkeypatch):
    path = tmp_path / "chips.csv"
    for dollars in (5, 7):
        path.write_text(f"uid,value,flag\n{A},{dollars},stolen\n")
        assert load_cached(path, cache).get(A) == (dollars * 100, "stolen")
    whole = cache.read_bytes()
    for damaged in (whole[:-3] + b"abc", whole[:80], whole.replace(b"[700,", b"[900,")):
        cache.write_bytes(damaged)
        assert load_cached(path, cache).get(A) == (700, "stolen")
    monkeypatch.delattr(ChipRegister, "load")
    assert load_cached(path, cache).get(A) == (700, "stolen")
