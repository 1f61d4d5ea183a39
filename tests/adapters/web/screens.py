"""Pages in a real browser."""

import os
from pathlib import Path

from playwright.sync_api import expect

PHONE = {"viewport": {"width": 390, "height": 760}, "is_mobile": True, "has_touch": True}
DESKTOP = {"viewport": {"width": 1360, "height": 800}}
_PICTURES = "Promise.all([...document.images].map(i => i.loading == 'lazy' || i.decode()))"
_TOO_WIDE = """[...document.querySelectorAll("html, main, #board, #talk, #dock")]
    .filter(box => box.scrollWidth > box.clientWidth).map(box => box.id)"""
expect.set_options(timeout=60_000)


class Screen:
    def __init__(self, page, name):
        self.page, self.name = page, name
        self.find = page.locator

    def sees(self, text, where="#log"):
        expect(self.find(where)).to_contain_text(text)
        return self

    def shows(self, state):
        return self.sees(state, "#state")

    def tap(self, label, where="body"):
        self.find(where).get_by_role("button", name=label, exact=True).click()
        return self

    def say(self, text):
        self.find("#text").fill(text)
        self.find("#text").press("Enter")
        return self

    def has_in_sight(self, where):
        expect(self.find(where).last).to_be_in_viewport(ratio=0.95)
        return self

    def look(self, moment):
        """It fits its width. With SCREENSHOTS set to a folder, it leaves a picture there."""
        if folder := os.environ.get("SCREENSHOTS"):
            self.page.evaluate(_PICTURES)
            self.page.screenshot(path=Path(folder, f"{moment} {self.name}.png"))
        assert self.page.evaluate(_TOO_WIDE) == []
        return self
