"""The promises of tests/conftest.py, tried on a small suite of its own."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

SUITE = """
def test_with_a_page(page): pass
def test_without(): pass
"""


@pytest.mark.parametrize(("ci", "outcome"), [("", "1 passed, 2 skipped"), ("1", "1 passed, 2 errors")])
def test_browser_tests_run_last_and_skip_only_outside_ci(tmp_path, ci, outcome):
    shutil.copy(Path(__file__).parents[1] / "conftest.py", tmp_path)
    (tmp_path / "test_suite.py").write_text(SUITE)
    (tmp_path / "test_skipped_whole.py").write_text("import pytest\npytest.skip('absent', allow_module_level=True)")
    no_chromium = os.environ | {"PATH": "", "CI": ci, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    command = [sys.executable, "-m", "pytest", "-v", "-ra", "--continue-on-collection-errors"]
    output = subprocess.run(command, cwd=tmp_path, env=no_chromium, capture_output=True, text=True).stdout
    assert outcome in output
    assert "sudo apt install chromium" in output
    assert output.index("::test_without") < output.index("::test_with_a_page")
