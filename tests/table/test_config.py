from pathlib import Path

import pytest
from click.testing import CliRunner

import config
from controller.cli.main import main
from controller.errors import InputError
from controller.registers.chips import ChipRegister
from controller.table.config_checks import load_config, load_rules

EXAMPLES = Path(config.__file__).parent / "examples"
EXAMPLE = (EXAMPLES / "table.toml").read_text()


@pytest.fixture
def edited(tmp_path):
    def write(*pairs):
        text = EXAMPLE
        for old, new in pairs:
            assert old in text
            text = text.replace(old, new, 1)
        (tmp_path / "table.toml").write_text(text)
        return tmp_path / "table.toml"

    return write


@pytest.mark.parametrize("path", sorted(EXAMPLES.glob("table*.toml")), ids=lambda path: path.name)
def test_each_example_loads(path):
    loaded = load_config(path)
    assert load_rules(path, loaded.header()).title
    assert len(ChipRegister.load(Path(loaded.chips.register))) == 3


def test_dollars_become_cents():
    header = load_config(EXAMPLES / "table.toml").header()
    assert (header.min, header.max, header.smallest_chip) == (1000, 50000, 250)


@pytest.mark.parametrize(
    ("removed", "fit_out"),
    [([], "full"), (["box_sensors"], "dealer"), (["box_sensors", "dealer_sensor", "sweep"], "bare")],
)
def test_the_fit_out_follows_the_sensors(edited, removed, fit_out):
    assert load_config(edited(*((f"\n{key} =", "\n#") for key in removed))).fit_out == fit_out


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("boxes =", "boxs =", "table.boxs: unknown key; did you mean `boxes`?"),
        ("decks =", "DECKS =", "table.DECKS: unknown key; did you mean `decks`?"),
        ("[[reader]]", "[reader]", "reader: write its heading with double brackets, as [[reader]]"),
        ("[screen]", "[store]", "[store] belongs in a pit server's config"),
        ('"BJ01"', "BJ01", 'Text needs "straight quotes"'),
        ("boxes = 7", "boxes = 6", '"7.bet": not a spot of a table with 6 boxes; remove it, or raise table.boxes'),
        ("[screen]", "[scren]", "scren: unknown key; did you mean `screen`?"),
        ("decks = 6", "", "table.decks: missing"),
        ("boxes = 7", 'boxes = "7"', 'table.boxes: expected a whole number, found "7"'),
        ("boxes = 7", "boxes = 12", "table.boxes: expected a whole number <= 9, found 12"),
        ("boxes = 7", "boxes = ", "not valid TOML: Invalid value (at line 6"),
        ("min = 10", "min = nan", "table.min: expected a number"),
        ("min = 10", "min = 10.005", "table.min: expected dollars and whole cents"),
        ("max = 500", "max = 5", "table.max: expected at least table.min"),
        ('"beetek"', '"bee-tek"', 'shoe.driver: "bee-tek" is not a choice; did you mean `beetek`?'),
        ('"beetek"', '"ssi"', "shoe.codes: missing"),
        ('"feig"', '"feig"\nusb = "0ab1:0002"', "takes either `port` or `usb`, found `port` and `usb`"),
        ('"feig"\nport', '"feig"\nusb', "reader.usb: expected a vendor and product"),
        ('"feig"\nport', '"metratec"\ntcp', "reader.tcp: expected a host and port"),
        ('"feig"', '"metratec"', 'reader.spots."1.bet": expected one antenna number'),
        ("READER", "SHOE", "reader: the same connection as shoe.port"),
        ("[1, 3]", '[1, "3"]', 'spots."3.bet" (number 2): expected a whole number'),
        ("[1, 3]", "[1, 9]", 'reader.spots."3.bet": expected up to three multiplexer channels'),
        ("[1, 3]", "[1, 2]", 'reader.spots."3.bet": the same antenna as reader.spots."2.bet"'),
        ("[1, 3]", "[1]", "leads to a multiplexer"),
        ('"3.bet"', '"3.bets"', "did you mean `3.bet`?"),
        ('"3.bet"', "3.bet", 'write the key in quotes, as "3.bet"'),
        ('"3.insurance"', "#", 'no antenna for "3.insurance"'),
        ("[5, 6, ", "[", "gpio.box_sensors: expected a pin for each of the 7 boxes, found 5"),
        ("\nsweep =", "\n#", "gpio.sweep: missing"),
        ("lamp = 17", "lamp = 13", "gpio.lamp: the same pin as gpio.box_sensors (number 3)"),
        ("lamp = 17", "lamp = 40", "gpio.lamp: expected a whole number <= 27"),
        ('"lgpio"', '"lgpoi"', "did you mean `lgpio`?"),
        ("[screen]", '[remedies]\npayout_wrong = "Call"\n[screen]', "did you mean `payout-wrong`?"),
        ("[screen]", "#" * 300_000, "larger than 256 KB"),
        ("8421", "[" * 5000, "nested too deeply"),
    ],
    ids=lambda value: value[:20],
)
def test_a_mistake_is_named(edited, old, new, message):
    path = edited((old, new))
    with pytest.raises(InputError) as refusal:
        load_config(path)
    assert str(refusal.value).startswith(f"{path}: ")
    assert message in str(refusal.value)


def test_a_config_saved_on_windows_reads_the_same(edited):
    path = edited()
    clean = load_config(path)
    path.write_text(EXAMPLE, encoding="utf-8-sig", newline="\r\n")
    assert load_config(path) == clean


@pytest.mark.parametrize(
    ("pairs", "message"),
    [
        ([("decks = 6", "decks = 2")], "table.decks: decks is 2"),
        ([('"qld-schedule-2"', '"vegas"')], "table.rules: no rule set"),
        ([], "chips.csv: No such file"),
    ],
)
def test_run_refuses_with_status_2(edited, pairs, message):
    result = CliRunner().invoke(main, ["run", "--config", str(edited(*pairs))])
    assert result.exit_code == 2
    assert message in result.output


def test_a_missing_config_points_to_init(tmp_path):
    with pytest.raises(InputError, match=r"`pitwatch init .*` writes one"):
        load_config(tmp_path / "table.toml")
