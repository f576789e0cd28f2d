"""A real browser for any test that asks for one, and no skipping under CI."""

import os
import shutil

import pytest

PATIENCE_MS = 20_000


@pytest.fixture(scope="session")
def browser():
    chromium = shutil.which("chromium")
    if not chromium:
        pytest.skip("needs Chromium: sudo apt install chromium")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu"])


@pytest.fixture
def page(browser):
    """A fresh page. A test that uses it cannot call asyncio.run, except on another thread."""
    with browser.new_context(viewport={"width": 1920, "height": 1080}) as context:
        context.set_default_timeout(PATIENCE_MS)
        yield context.new_page()


@pytest.hookimpl(tryfirst=True)
def pytest_collection_finish(session):
    """Run browser tests last: once started, Playwright holds the main thread's event loop, which breaks asyncio.run."""
    session.items.sort(key=lambda item: "browser" in item.fixturenames)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return fail_skip_under_ci((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return fail_skip_under_ci((yield))


def fail_skip_under_ci(report):
    if os.environ.get("CI") and report.skipped and isinstance(report.longrepr, tuple):
        report.outcome = "failed"
        report.longrepr = f"CI allows no skip. {report.longrepr[2]}"
    return report
