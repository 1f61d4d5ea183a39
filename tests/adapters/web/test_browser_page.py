"""What the page does in Chromium, whatever the game."""

import re

import pytest
from playwright.sync_api import expect

from adapters.web import assets
from adapters.web.stage import Farewell
from referee.chat.parsing import LONGEST_NAME
from referee.format import snapshot
from tests.adapters.web.screens import DESKTOP, PHONE
from tests.browsers import HOSTILE
from tests.command import SCENARIOS
from tests.pages import PUZZLES, SIGNS, puzzles


def test_hostile_names_talk_notes_and_puzzles_stay_text(site, show):
    names, cell = ("<img src=x onerror=hacked=1>", '"><script>hacked=1</script>'), " ".join(HOSTILE)
    pack = puzzles(("Stand-in puzzle alfa", '"{}"'.format(cell.replace('"', '""'))))
    host, ann, _, watch = site.match("biggest-brain", pack=pack, names=names)
    host.press("Start")
    ann.reaches("running").say(f"A = {HOSTILE[2]}")
    for text in HOSTILE:
        ann.say(text)
    for link in host.link, ann.link, watch.link:
        screen = show(link, PHONE, "hostile", bypass_csp=True)  # It must not depend on the policy.
        screen.sees(cell, "#handouts").sees(f"{names[0]} against {names[1]}", "h1 >> nth=0")
        for text in HOSTILE:
            screen.sees(text)
        screen.tap("Links").look("hostile")
        planted = "body script, body style, [onerror], [onfocus], [href^=javascript]"
        assert (screen.page.evaluate("window.hacked"), screen.find(planted).count()) == (None, 0)


def test_each_bundled_picture_puzzle_can_be_read_as_text(site, show):
    host, ann, *_ = site.match("biggest-brain", "opening_puzzles=20")
    host.press("Start")
    screen = show(ann.link, PHONE, "ann").shows("Live").look("more tabs")
    forms = screen.find("#handouts details")
    expect(forms).to_have_count(6)
    letter = forms.first.evaluate("each => each.closest('.sheet').dataset.sheet")
    screen.find(f"#tabs [data-tab='{letter}']").click()
    forms.first.locator("summary").click()
    expect(forms.first.locator("pre")).to_be_visible()
    screen.look("picture as text")


@pytest.mark.parametrize("device", [PHONE, DESKTOP], ids=["phone", "desktop"])
def test_the_front_page_sets_a_match_up_on_a_pack(site, show, device):
    host = show(site.base, device, "host").look("front")
    page = host.page
    page.get_by_label("Two others, and I host").check()
    page.get_by_label("First player").fill("Ann")
    page.get_by_label("Your own pack").set_input_files(SCENARIOS / "signs.csv")
    page.get_by_label("Other settings").fill("round=3")
    host.tap("Set it up").sees("rounds").look("front refused")
    page.get_by_label("Other settings").fill("")
    host.tap("Set it up").shows("Waiting to start").look("front links")
    guest = show(page.get_by_label("An open seat").locator("code").inner_text(), device, "guest")
    guest.shows("Waiting").look("front guest").say("Bob").sees("You are Bob", "#head")


def test_a_host_who_plays_never_has_the_friends_link_and_can_replace_their_own(site, show):
    ann = show(site.base, PHONE, "ann")
    ann.page.get_by_label("Me and a friend").check()
    ann.tap("Set it up").shows("Waiting to start")
    invitation = ann.page.get_by_label("An open seat").locator("code").inner_text()
    bob = show(invitation, PHONE, "bob").sees("type your name", "#position").look("invited")
    bob.say("Bob").sees("You are Bob", "#head").page.goto("about:blank")
    bob.page.goto(invitation)
    bob.tap("Ready")
    assert bob.page.url.split("#")[1] not in ann.sees("has seat 2").page.content()
    old = ann.page.url
    ann.page.on("dialog", lambda dialog: dialog.accept())
    ann.tap("Replace", "[aria-label=Yours]").page.wait_for_url(lambda url: url != old)
    ann.tap("Ready").shows("Live")
    for link in invitation, old:
        assert site.open(link).farewell() == Farewell.NO_SUCH_LINK


def test_the_whole_board_is_in_sight_on_a_small_phone_with_every_puzzle_out(site, show):
    host, ann, *_ = site.match("biggest-brain", "opening_puzzles=20")
    host.press("Start")
    screen = show(ann.link, PHONE | {"viewport": {"width": 360, "height": 640}}, "ann")
    screen.tap("T", "#keys").has_in_sight("#position img").look("small")
    screen.tap("S", "#tabs").has_in_sight(".shown .note").look("small puzzle")
    ann.say("!resign")
    screen.sees("Bob wins the match!", "#headline").tap("Position").look("small finished")
    screen.tap("Messages").has_in_sight("#log .said").look("small messages")


def test_reveal_asks_first(site, show):
    host, ann, *_ = site.match()
    host.press("Start")
    ann.reaches("running").say("!resign")
    screen = show(f"{host.link}.", PHONE).tap("Reveal")  # The question is dismissed.
    screen.say("no").sees("Hal no")
    assert not snapshot.load(site.stored()).revealed
    screen.page.on("dialog", lambda dialog: dialog.accept())
    screen.tap("Reveal").sees("Proof", "#buttons")


def test_all_sixteen_clues_are_in_sight_on_a_phone(site, show):
    host, ann, bob, _ = site.match(settings="first=1 guard=0", pack=SIGNS)
    host.press("Start")
    for n, (first, second) in enumerate([(ann, bob), (bob, ann)] * 8, 1):
        first.sees(f"give X for clue {n} ").say(str(n))
        second.sees(f"give Y for {n} ").say("99", f"Clue {n}:")
        for each in (ann, bob) * (n < 16):
            each.sees(f"Clue {n}:").say("pass")
    show(ann.link, PHONE, "ann").look("sixteen").has_in_sight("#position table")


def test_the_clock_follows_the_server_and_shows_when_it_stands_still(site, show):
    host, ann, *_ = site.match("twelve-janggi", "first=1 turn_time=600")
    screen = show(ann.link, PHONE, "ann")
    screen.page.clock.install(time=0)  # The phone's own date is of no account.
    screen.page.reload()
    host.press("Start")
    timer = screen.shows("Live").page.get_by_role("timer")
    expect(timer).to_have_text(re.compile(r"9:[0-5]\d"))
    site.call(site.runner.cut_off, match_id := snapshot.load(site.stored()).id)
    screen.shows("Clock held").look("held")
    held = timer.inner_text()
    screen.page.clock.run_for(3000)
    assert timer.inner_text() == held
    site.call(site.runner.reconnect, match_id)
    screen.shows("Live")


def test_a_move_typed_offline_outlasts_a_reload_and_counts_once(site, show):
    host, ann, bob, _ = site.match(settings="first=1")
    host.press("Start")
    screen = show(ann.link, PHONE).sees("give X")
    screen.page.context.set_offline(True)
    screen.shows("Offline").say("5")
    screen.page.goto("about:blank")
    screen.page.context.set_offline(False)
    screen.page.goto(ann.link)
    screen.sees("give Y for 5").page.reload()
    screen.say("done")
    assert bob.sees("Ann done").log.count("Ann 5") == 1


def test_a_page_that_was_open_through_an_upgrade_reloads_and_loses_no_move(site, show, monkeypatch):
    host, ann, bob, _ = site.match(settings="first=1")
    host.press("Start")
    screen = show(ann.link, PHONE).sees("give X")
    screen.page.context.set_offline(True)
    screen.shows("Offline").say("5")
    monkeypatch.setattr(assets, "edition", lambda: "next")
    with screen.page.expect_event("load"):
        screen.page.context.set_offline(False)
    screen.sees("give Y for 5").say("done")
    assert bob.sees("Ann done").log.count("Ann 5") == 1


def test_a_match_can_be_played_by_keyboard_and_every_control_has_a_name(site, show):
    host, ann, *_ = site.match("biggest-brain", pack=puzzles())
    host.press("Start")
    page = show(ann.link, DESKTOP).shows("Live").page
    expect(page.locator("#text")).to_be_focused()
    page.get_by_role("button", name="Spot 6, sideways").press("Enter")
    page.keyboard.type("AxB\n")
    host.sees("Ann 6 = AxB")
    tree = page.locator("body").aria_snapshot()
    assert not re.search(r"- (button|textbox|img|link|checkbox)(:|$)", tree, re.M)
    assert all(role in tree for role in ('log "Messages"', "status", "timer", "banner", "main"))


def test_a_link_that_is_cut_short_says_so(site, show):
    expect(show(site.room().link[:-1], PHONE).page.get_by_text("does not work")).to_be_visible()


@pytest.mark.parametrize(("game", "pack"), [("mystery-sign", SIGNS), ("biggest-brain", PUZZLES)])
def test_the_longest_names_hide_no_score(site, show, game, pack):
    names = [name[:LONGEST_NAME] for name in ("Annemarie " * 9, "Bob_Wombat" * 9)]
    host, ann, *_ = site.match(game, pack=pack, names=names)
    host.press("Start")
    screen = show(ann.link, PHONE, game).shows("Live").look("long names")
    screen.has_in_sight("#headline bdi").has_in_sight("#text")
