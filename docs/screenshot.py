"""Makes the README's picture: `python -m docs.screenshot`. It needs Chromium and `.[dev]`."""

import shutil
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image, ImageOps
from playwright.sync_api import sync_playwright

from tests.adapters.web.screens import PHONE, Screen
from tests.command import Referee

DESK = {"viewport": {"width": 1240, "height": 760}}
GAP = 24


def opened(browser, link, device, **options):
    page = browser.new_page(**device, device_scale_factor=1.25, **options)
    page.goto(link)
    return Screen(page, "")


def brain(referee, browser):
    """The first minutes are played on a virtual clock first."""
    referee.records("play biggest-brain --against medium --seed 5 --id brain", "/wait 700")
    with referee.live("resume brain --web") as live:
        ann = opened(browser, live.until(type="links")["players"]["ann"], DESK)
        ann.tap("Resume").shows("Live").say("A = 72").sees("72", "#tabs")
        ann.find(".spot").nth(9).click()
        ann.tap("A", "#keys").tap("×", "#keys").page.wait_for_load_state("networkidle")
        return ann.page.screenshot()


def sign(referee, browser):
    with referee.live("play mystery-sign --first ann --seed 5 --set guard=0 --web") as live:
        links = live.until(type="links")["players"].values()
        ann, bob = (opened(browser, link, PHONE, color_scheme="dark") for link in links)
        for player in ann, bob:
            player.tap("Ready")
        for n, (first, second) in enumerate([(ann, bob), (bob, ann), (ann, bob)], 1):
            first.sees("X (", "#timers .mine").say(str(3 * n + 1))
            second.sees("Y (", "#timers .mine").say(str(n + 1))
            for player in (bob, ann) * (n < 3):
                player.sees(f"Clue {n}:").tap("Pass")
        return ann.sees("Clue 3:").page.screenshot()


with TemporaryDirectory() as folder, sync_playwright() as playwright:
    referee = Referee(Path(folder, "matches.db"))
    referee.env["BROWSER"] = "true"
    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
    left, right = (
        ImageOps.expand(Image.open(BytesIO(take(referee, browser))).convert("RGB"), 1, "#999")
        for take in (brain, sign)
    )
    picture = Image.new("RGB", (left.width + GAP + right.width, left.height), "white")
    picture.paste(left)
    picture.paste(right, (left.width + GAP, 0))
    picture.quantize(255).save(Path(__file__).with_name("web.png"), optimize=True)
