from tests.floor.conftest import mosquitto, pytest_pyfunc_call
from tests.table.setting import table

__all__ = ["mosquitto", "pytest_pyfunc_call", "table"]
