"""Debian's Chromium, or any other on the PATH."""

import os
import shutil

import pytest


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        give_up = pytest.fail if "CI" in os.environ else pytest.skip
        give_up("The page is tested in a browser, and there is no chromium on the PATH.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


HOSTILE = [
    "<script>window.hacked = 1</script>",
    "</script></style></title></svg><img src=x onerror='window.hacked = 1'>",
    '" autofocus tabindex="0" onfocus="window.hacked = 1',
    '<a href="javascript:window.hacked = 1">javascript:window.hacked = 1</a>',
    "<!-- {{ 7 * 7 }} &amp; ]]>",
    "W" * 200,
]
