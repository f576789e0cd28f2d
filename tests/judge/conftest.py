import pytest


@pytest.fixture(autouse=True)
def no_bug_is_swallowed(caplog):
    """The judge logs a bug in its view or its attention, and carries on."""
    yield
    assert caplog.get_records("call") == []
