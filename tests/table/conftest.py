from tests.rig.conftest import pytest_pyfunc_call
from tests.table.setting import table

__all__ = ["pytest_pyfunc_call", "table"]
