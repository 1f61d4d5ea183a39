"""Every game, to its end, in Chromium."""

import pytest
from playwright.sync_api import expect

from referee.format import snapshot
from tests.adapters.web.screens import DESKTOP, PHONE
from tests.command import SIGN

BRAIN = "play biggest-brain --pack puzzles.csv --board board.csv --set wait_time=0 --id m"
on_each_device = pytest.mark.parametrize("device", [PHONE, DESKTOP], ids=["phone", "desktop"])


def gather(live, show, device):
    links = live.until(type="links")
    links |= links["players"]
    return [
        show(links[who], device, who, color_scheme="dark" if who == "bob" else "light")
        for who in ("host", "ann", "bob", "watch")
    ]


def look(screens, moment):
    for screen in screens:
        screen.look(moment)


@on_each_device
def test_mystery_sign_through_a_kill(referee, show, device):
    with referee.live(f"{SIGN} --set rounds=1 --set guard=0 --web 0") as live:
        host, ann, bob, watch = everyone = gather(live, show, device)
        look([each.shows("Waiting") for each in everyone], "sign ready")
        ann.tap("Ready")
        bob.tap("Ready")
        for x, (first, second) in enumerate([(ann, bob), (bob, ann)] * 2, 1):
            first.sees("X (", "#timers .mine").tap(str(x), "#keys").tap("Send")
            second.sees("Y (", "#timers .mine").say("7")
            for each in ann, bob:
                each.sees(f"Clue {x}:").tap("Pass")
        ann.sees("X (", "#timers .mine").has_in_sight("#position tr")
        host.tap("Secrets").tap("Show the secrets").sees("add the two numbers", "#secrets")
        look(everyone, "sign running")
    ann.shows("Offline").say("5").sees("Not sent yet: 5", "#unsent").look("sign offline")
    with referee.live("resume m --web"):
        bob.sees("give Y for 5").say("1").sees("Clue 5:").say("46")
        for each in everyone:
            each.sees("bob wins the match").shows("Finished")
        look(everyone, "sign finished")
        expect(ann.find(".said", has_text="5")).to_have_count(1)
        with watch.page.context.expect_page() as opened:
            watch.page.get_by_role("link", name="Record").click()
        expect(opened.value.locator("body")).to_contain_text("bob wins")
        ann.tap("Rematch")
        watch.shows("Waiting")


@on_each_device
def test_the_biggest_brain_through_a_kill(referee, show, device):
    with referee.live(f"{BRAIN} --web 0") as live:
        host, ann, bob, watch = everyone = gather(live, show, device)
        host.tap("Start")
        bob.tap("Spot 1").tap("B", "#keys").tap("−", "#keys").tap("A", "#keys")
        expect(bob.find("#text")).to_have_value("1 = B−A")
        bob.tap("Send").sees("matches!")
        ann.tap("Spot 19").tap("A", "#keys").tap("+", "#keys").tap("B", "#keys").tap("Send")
        bob.sees("That equals 5")
        ann.tap("C", "#tabs").has_in_sight(".handout.shown .note").sees("charlie", ".handout.shown")
        ann.page.get_by_label("Your note for C").fill("5")
        ann.tap("Keep", ".handout.shown").sees("C 5", "#tabs")
        host.tap("Rulings")
        look(everyone, "brain running")
    bob.shows("Offline").say("10 AxC")
    with referee.live("resume m --web") as live:
        live.until(type="links")
        ann.page.reload()
        ann.sees("C 5", "#tabs")
        host.shows("Live").tap("Pause")
        look([each.shows("Paused") for each in everyone], "brain paused")
        host.tap("Resume")
        for n, move in enumerate(["20 D+I", "29 N+E", "38 AxL", "15 BxC"], 2):
            expect(bob.shows("Live").find("#log .post", has_text="matches!")).to_have_count(n)
            bob.say(move)
        look([each.sees("bob wins the match").shows("Finished") for each in everyone], "brain over")
        assert "That equals" not in watch.page.content()


@pytest.fixture
def seated(site, show):
    """The host's socket, with Ann on a phone and Bob at a desk."""

    def seated(game, settings):
        host, ann, bob, _ = site.match(game, settings)
        screens = show(ann.link, PHONE, "ann"), show(bob.link, DESKTOP, "bob")
        for each in screens:
            each.tap("Ready")
        return host, *(each.shows("Live") for each in screens)

    return seated


def test_black_and_white(seated):
    _, ann, bob = seated("black-and-white", "first=1 rounds=3")
    ann.tap("2", "#buttons")
    bob.sees("Ann played black").tap("1", "#buttons")
    ann.sees("Round 2").say("1")
    look([ann, bob.sees("Ann played white")], "black and white")
    bob.say("0").sees("Ann wins the match")


def test_gyul_hap(seated, site):
    _, ann, bob = seated("gyul-hap", "first=1 rounds=1 passes=2")
    haps = {hap.numbers for hap in snapshot.load(site.stored()).state.left}
    ann.say("124" if (1, 2, 3) in haps else "123")
    look([ann, bob.sees("(−1)")], "gyul hap")
    bob.tap("Pass")
    ann.sees("1 of 2 in a row").tap("Pass").sees("Bob wins the match")


def test_twelve_janggi(seated):
    _, ann, bob = seated("twelve-janggi", "first=1")
    ann.say("b2 b3")
    look([ann, bob.sees("Bob", "#timers .mine")], "twelve janggi")
    bob.say("a4-a3")
    ann.sees("Ann", "#timers .mine").say("b3 b4").sees("Ann wins the match")


def test_a_hosted_match(seated):
    host, ann, bob = seated("hosted", 'title="Odd One Out"')
    host.say("!ask A number?")
    ann.sees("A number?").say("submit 4")
    look([ann, bob.sees("Ann has submitted")], "hosted")
    bob.say("submit 7").sees("Ann: 4")
    host.say("!winner @Bob")
    ann.sees("Bob wins the match")


def test_an_outside_game_with_no_web_code(example_game, seated):
    _, ann, bob = seated("jumble-sale", "lots=1")
    ann.say("bid 3").sees("Your bid for this lot is 3", "#own")
    assert "bid 3" not in bob.sees("Ann has bid").find("#log .said").all_inner_texts()
    bob.say("2").sees("Ann wins the match")
    look([ann, bob], "outside game")
    assert bob.find("#log img").evaluate("image => image.decode().then(() => image.naturalWidth)")
