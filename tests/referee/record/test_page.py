from base64 import b64encode
from io import BytesIO

import pytest
from attrs import evolve
from PIL import Image
from playwright.sync_api import expect

from referee import Tone
from referee.api.posts import Block, Bold, Code, Person, Picture, Table
from referee.format.kept import Notice
from referee.record import replay
from referee.record.page import render
from referee.record.transcript import Scene, Speech, Transcript
from tests.browsers import HOSTILE
from tests.released import stored

NOON = 1_767_268_800_000
PHONE = {"width": 360, "height": 640}


def draw(source, names):
    file = BytesIO()
    Image.new("RGB", (900, 700), source).save(file, "JPEG" if source == "green" else "PNG")
    return file.getvalue()


def scene(n, *parts, said=None, kind="news", channel="public", headline="", intervention=False):
    notices = (Notice(channel, kind, parts),)
    return Scene(
        n, n * 1500, NOON + n * 2000, said, notices, intervention, headline, {}, ("a", "b")
    )


MATCH = Transcript(
    id="final",
    title="Noughts",
    rule_set="plain",
    players=("ann", "bob"),
    host="hal",
    result="ann wins.",
    scenes=(
        scene(1, Bold("Round 1"), "\n", Picture("red", "An empty board"), kind="round"),
        scene(2, Picture("green", "A riddle"), channel="puzzles", headline="ann 0, bob 0"),
        scene(3, Picture("blue", "One move"), said=Speech("ann", "b2"), headline="ann 1, bob 0"),
        scene(
            5,
            "Taken back.",
            Picture("red", "Empty again"),
            said=Speech("hal", "!undo"),
            intervention=True,
        ),
        scene(6, Bold("Round 2"), kind="round"),
        scene(7, Table(("X", "Y"), (("5", "seven"),))),
        scene(8, Person("U1", "bob"), ", send ", Code("pass"), "."),
    ),
    fingerprint="f" * 64,
    head="e" * 64,
    secrets=((Bold("Round 1"), " was addition."),),
    draw=draw,
    tones={"round": Tone.CHAPTER},
)


def saying(text):
    """A match with this text wherever a person could have written it."""
    table = Table((text,), ((text,),))
    parts = (text, Person(text, text), Bold(text), Code(text), Block(text), table)
    parts += (Picture("red", text),)
    scenes = tuple(
        scene(n, *parts, said=Speech(text, text), channel=to, headline=text, intervention=True)
        for n, to in enumerate((text, "public"))
    )
    return Transcript(
        text, text, text, (text, text), text, text, scenes, text, text, (parts,), draw
    )


@pytest.fixture
def visit(browser, tmp_path):
    """Opens a page as a local file. It may ask for nothing else, and report no error."""
    file = tmp_path / "match.html"
    requests, errors = [], []

    def visit(transcript=MATCH, **options):
        file.write_text(render(transcript), encoding="utf-8")
        page = browser.new_page(viewport=PHONE, offline=True, **options)
        page.on("request", lambda request: requests.append(request.url))
        page.on("pageerror", errors.append)
        page.on("console", lambda message: errors.append(message.text))
        page.goto(file.as_uri())
        return page

    yield visit
    for context in browser.contexts:
        context.close()
    assert set(requests) == {file.as_uri()}
    assert errors == []


def press(page, name):
    page.get_by_role("button", name=name).click()


def step(page):
    return page.locator("[aria-current=step]")


def overflows(page):
    boxes = page.locator("html, #stage, #scenes").all()
    return any(box.evaluate("box => box.scrollWidth > box.clientWidth") for box in boxes)


@pytest.mark.parametrize(("colour", "kind"), [("red", "png"), ("green", "jpeg")])
def test_each_picture_is_in_the_file_once(colour, kind):
    data = b64encode(draw(colour, ())).decode()
    assert render(MATCH).count(f"data:image/{kind};base64,{data}") == 1


def test_what_is_not_known_yet_is_not_promised():
    html = render(evolve(MATCH, scenes=(), fingerprint="", head="", secrets=()))
    assert "has not started" in html
    assert "has not finished" in html
    assert "revealed" not in html


def test_the_page_names_the_match_and_holds_the_proof(visit):
    page = visit()
    for fact in ("Noughts", "ann against bob", "ann wins.", "Hosted by hal", "1 January 2026"):
        expect(page.locator("header")).to_contain_text(fact)
    for fact in ("f" * 64, "e" * 64, "referee verify", "hal: !undo", "Round 1 was addition."):
        expect(page.locator("#proof")).to_contain_text(fact)


def test_a_step_shows_when_who_and_what_but_not_the_future(visit):
    page = visit()
    expect(page.get_by_role("button", name="Next step")).to_be_in_viewport(ratio=1)
    press(page, "Next step")
    press(page, "Next step")
    for fact in ("0:04.5", "12:00:06 UTC", "ann b2"):
        expect(step(page)).to_contain_text(fact)
    expect(page.locator("#headline")).to_have_text("ann 1, bob 0")
    expect(page.locator(".scene:visible")).to_have_count(3)
    press(page, "Previous step")
    expect(page.locator("#headline")).to_have_text("ann 0, bob 0")


def test_keys_and_the_slider_step_and_stop_at_the_ends(visit):
    page = visit()
    page.keyboard.press("ArrowLeft")
    page.keyboard.press("ArrowRight")
    expect(step(page)).to_have_id("entry-2")
    page.get_by_role("slider").fill("7")
    page.get_by_role("slider").press("ArrowRight")
    expect(step(page)).to_contain_text("bob, send pass.")
    expect(page.get_by_role("button", name="Next step")).to_be_disabled()
    page.get_by_role("slider").press("ArrowLeft")
    expect(step(page)).to_have_id("entry-7")


def test_jumps_reach_rounds_and_interventions(visit):
    page = visit()
    press(page, "Next intervention")
    expect(step(page)).to_contain_text("Host intervention")
    press(page, "Next round")
    expect(step(page)).to_contain_text("Round 2")
    page.get_by_role("link", name="At 0:07.5").click()
    expect(step(page)).to_contain_text("Taken back.")
    expect(step(page)).to_be_in_viewport()


def test_the_latest_position_of_the_round_stays_in_sight(visit):
    page = visit()
    position = page.get_by_label("Latest position")
    press(page, "Next step")
    expect(position.get_by_role("img", name="An empty board")).to_be_in_viewport(ratio=1)
    press(page, "Next round")
    expect(position).to_be_hidden()
    page.get_by_role("slider").fill("7")
    expect(position.get_by_role("cell", name="seven")).to_be_in_viewport()
    expect(page.locator("#standing")).to_be_in_viewport()


@pytest.mark.parametrize("scripts", [True, False])
def test_everything_can_be_seen_at_once(visit, scripts):
    page = visit(java_script_enabled=scripts)
    if scripts:
        press(page, "All at once")
    expect(page.locator(".scene:visible")).to_have_count(len(MATCH.scenes))
    expect(page.get_by_role("button")).to_have_count(2 if scripts else 0)
    shot = Image.open(BytesIO(page.get_by_role("img", name="One move").screenshot()))
    assert shot.convert("RGB").getpixel((shot.width // 2, shot.height // 2)) == (0, 0, 255)


@pytest.mark.parametrize("text", HOSTILE, ids=range(len(HOSTILE)))
def test_hostile_text_stays_text_and_fits_a_phone(visit, text):
    tags = "all => all.map(element => [element.tagName, ...element.getAttributeNames()])"
    page, harmless = visit(saying(text)), visit(saying("harmless"))
    assert page.locator("*").evaluate_all(tags) == harmless.locator("*").evaluate_all(tags)
    expected = harmless.text_content("main").replace("harmless", text)
    assert page.text_content("main").split() == expected.split()
    press(page, "Next step")
    expect(page.locator("#position svg")).to_have_attribute("aria-label", text)
    assert not overflows(page)
    press(page, "All at once")
    assert not overflows(page)
    assert page.evaluate("window.hacked") is None


def test_characters_that_could_disguise_a_score_are_spelled_out(visit):
    page = visit(saying("ann\u202e 12\u2069\x00\ud83d"))
    expect(page.locator("#headline")).to_have_text("ann[U+202E] 12[U+2069][U+0000][U+D83D]")
    assert "\u202e" not in page.content()


def test_the_policy_would_stop_a_script_that_slipped_in(browser):
    with browser.new_context(offline=True) as context:
        page = context.new_page()
        page.set_content(render(MATCH).replace("<main>", f"<main>{HOSTILE[0]}"))
        assert page.evaluate("window.hacked") is None


def test_it_opens_on_the_board_that_was_played(visit):
    """The host changed the pack before the start, and that brought another board."""
    transcript = replay.transcript(stored("brain-photos"))
    boards = [
        part.text
        for scene in transcript.scenes
        for notice in scene.notices
        for part in notice.parts
        if notice.kind == "position" and isinstance(part, Picture)
    ]
    page = visit(transcript)
    expect(page.locator("[aria-current=step]")).to_contain_text("!set pack=photos")
    expect(page.locator("#position svg")).to_have_attribute("aria-label", boards[1])
    first = page.locator("#entry-1")
    assert ("before the host changed" in first.inner_text(), first.locator("svg").count()) == (
        True,
        0,
    )
