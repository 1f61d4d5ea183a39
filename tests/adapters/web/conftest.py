import logging

import pytest

from tests.adapters.web.screens import Screen
from tests.pages import visiting


@pytest.fixture
def site(store):
    with visiting(store) as visitor:
        yield visitor


@pytest.fixture(autouse=True)
def _no_faults(caplog):
    yield
    assert [r.getMessage() for r in caplog.get_records("call") if r.levelno >= logging.ERROR] == []


@pytest.fixture
def show(browser):
    """Opens a link on a device. No page may fail, break its policy or ask another site."""
    errors, asked, sites = [], set(), set()

    def show(link, device, name="", **options):
        page = browser.new_page(**device, **options)
        page.on("pageerror", errors.append)
        page.on("console", lambda m: "Security Policy" in m.text and errors.append(m.text))
        page.on("request", lambda request: asked.add(request.url))
        page.goto(link)
        sites.add(link.partition("#")[0])
        return Screen(page, f"{name} {device['viewport']['width']}")

    yield show
    for context in browser.contexts:
        context.close()
    assert errors == []
    assert [url for url in asked if not url.startswith(tuple(sites))] == []
