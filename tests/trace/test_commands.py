import pytest
from click.testing import CliRunner

from controller.cli.main import SUMMARIES, main


@pytest.mark.parametrize("name", SUMMARIES)
def test_each_listed_command_is_a_real_one(name):
    listed, own = (CliRunner().invoke(main, arguments).stdout for arguments in (["--help"], [name, "--help"]))
    assert f" {name} {SUMMARIES[name]}" in " ".join(listed.split())
    assert own.split("Options:")[0].strip().count("\n") > 1  # a stand-in has no description


def test_a_rule_sets_file_needs_its_name():
    result = CliRunner().invoke(main, ["rules", "--toml"])
    assert (result.exit_code, "needs a NAME" in result.stderr) == (2, True)
