import shutil

import pytest
from playwright.async_api import async_playwright, expect

from hil.bench.bench import open_bench
from hil.bench.screen import screen_link
from hil.bench.wiring import VirtualWiring
from hil.scenario.reading import find_scenarios, load_scenario
from hil.tasks import side_by_side

CHROMIUM = shutil.which("chromium")


async def watch(browser, code):
    """Play the scenario of this name at the ptys, with the pit screen open from before the first card."""
    scenario = load_scenario(*find_scenarios([code]))
    async with open_bench(scenario.table, VirtualWiring()) as bench:
        page = await browser.new_page()
        await page.goto(screen_link(bench.controller))
        await expect(page.locator(".alert")).to_have_count(0)
        await bench.play(scenario.acts)
        await expect(page.locator(f".alert[data-code={code}]")).to_be_visible(timeout=30_000)
        return await page.locator(".alert").evaluate_all("alerts => alerts.map(alert => alert.dataset.code)")


@pytest.mark.skipif(not CHROMIUM, reason="sudo apt-get install chromium")
async def test_mistakes_made_at_the_ptys_appear_in_chromium():
    codes = ["deal-order", "insurance-collected-late", "dealer-overdraw"]
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=CHROMIUM)
        shown = await side_by_side(*(watch(browser, code) for code in codes))
    assert shown == [[code] for code in codes]
