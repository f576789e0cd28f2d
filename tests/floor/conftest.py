import pytest

from hil.bench.floor import INSTALL_MOSQUITTO, find_program
from tests.rig.conftest import pytest_pyfunc_call

__all__ = ["pytest_pyfunc_call"]


@pytest.fixture
def mosquitto():
    if not find_program("mosquitto"):
        pytest.skip(INSTALL_MOSQUITTO)
