import pytest

from tests.reports.journals import Shift


@pytest.fixture
def shift(tmp_path):
    return Shift(tmp_path)
