from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from tests.pit import samples
from tests.rig.conftest import pytest_pyfunc_call

__all__ = ["pytest_pyfunc_call"]


@pytest.fixture
def serve(tmp_path):
    """`serve(*desks)` serves them, or one empty table, until the test ends."""
    with ExitStack() as stack:

        def start(*desks, **screen):
            floor = samples.floor_of(*desks or [samples.Desk(samples.board())])
            return stack.enter_context(samples.Served(floor, tmp_path, **screen))

        yield start


@pytest.fixture
def open_screen(page, serve):
    """Signs a browser in, and fails the test on any script error or breach of the content security policy."""
    errors = []
    page.on("pageerror", lambda error: errors.append(error))
    page.on("console", lambda message: "Content Security Policy" in message.text and errors.append(message.text))

    def open_(*desks, role="supervisor", **table):
        served = serve(*desks or [samples.Desk(samples.board(**table))])
        page.goto(served.link(role))
        expect(page.locator("body")).to_have_attribute("data-link", "live")
        return served

    yield open_
    assert errors == []
