from tests.table.setting import table

__all__ = ["table"]
