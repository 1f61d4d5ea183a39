"""Setting a match up."""

import pytest

from referee.ports.store import StoreError
from tests.fakes.memory import Wire

pytestmark = pytest.mark.anyio
BRAIN = "host: !new biggest-brain <@ann> <@bob>"


async def test_players_take_seats_themselves(world):
    chat = world.slack
    async with world.server():
        assert "To play, say !join" in await chat.do("host: !new mystery-sign garnet rounds=3")
        assert "say !join" in await chat.do("ann: !join; host: !start")
        assert "The seats are for ann and bob" in await chat.do(
            "ann: !join; bob: !join; cat: !join"
        )
        assert "Round 1 of 3" in await chat.do("host: !start")
    assert (world.match.names, world.match.setup.rule_set) == (("ann", "bob"), "garnet")


async def test_a_seat_named_by_username_is_kept_for_that_user(world):
    chat = world.telegram
    async with world.server():
        await chat.do("ann> !hello; host: !new mystery-sign @ANN vs @bob garnets=@bob:4")
        assert "The seats are for" in await chat.do("cat: !join")
        assert "bob has seat 2" in await chat.do("bob: hi all")
    assert world.match.vacancies == {}
    assert world.match.game.settings.garnets == (0, 4)


@pytest.mark.parametrize(
    ("line", "answer"),
    [
        ("host: !new", "name the game"),
        ("host: !new chess", "no game called 'chess'"),
        ("host: !new mystery-sign round=3", "Did you mean 'rounds'"),
        ("host: !new mystery-sign ann bob", "Name players by mention"),
        ("host: !new mystery-sign <@ann> <@ann>", "two different players"),
        ('host: !new biggest-brain conduct="oops', "never closed"),
        ("host: !new mystery-sign pack=/etc/passwd", "pack"),
        ("host: !new mystery-sign @Zed @zed", "two different players"),
        ("host: !start", "no match here"),
        ("cat: !help", "!new mystery-sign"),
        ("cat: !claim BCDF-GHJK-MNPQ", "does nothing"),
        ("cat: nice day", ""),
        ("cat: !other_bots_command", ""),
    ],
)
async def test_in_a_room_with_no_match(world, line, answer):
    async with world.server():
        said = await world.slack.do(line)
    assert answer in said
    assert bool(said) == bool(answer)
    assert world.store.matches.summaries() == []


async def test_hosts_can_be_limited(world):
    async with world.server(hosts=["@Host"]):
        assert "only the hosts" in await world.slack.do("cat: !new mystery-sign")
        assert "Mystery Sign" in await world.slack.do("host: !new mystery-sign")


async def test_a_room_holds_one_match_but_an_unused_one_gives_way(world):
    chat = world.slack
    async with world.server():
        assert "has a match already" in await chat.do(f"{BRAIN}; cat: !new mystery-sign")
        assert "Mystery Sign" in await chat.do("1800; cat: !new mystery-sign <@ann> <@bob>")
        assert "has a match already" in await chat.do("cat: !start; cat: !new mystery-sign")
    assert sorted(s.status for s, _ in world.store.matches.summaries()) == ["finished", "running"]


async def test_an_abandoned_or_damaged_match_does_not_wedge_its_room(world, monkeypatch):
    def damaged(*_):
        raise StoreError("/srv/matches.db is damaged")

    chat = world.slack
    async with world.server():
        await chat.do(f"{BRAIN}; host: !start; 20; host: !pause")
        assert "has a match already" in await chat.do("600000; cat: !new mystery-sign")
        assert "Mystery Sign" in await chat.do("5000; cat: !new mystery-sign")
    monkeypatch.setattr(world.store.matches, "_claim", damaged)
    async with world.server():
        assert "Mystery Sign" in await chat.do("dan: !status; dan: !new mystery-sign")
    assert "/srv" not in chat.text()


async def test_a_match_may_be_replaced_while_a_private_command_for_it_is_checked(
    world, monkeypatch
):
    chat = world.telegram
    monkeypatch.setattr(Wire, "check_hearing", lambda self: world.clock.sleep(6000))
    async with world.server():
        await chat.do(f"{BRAIN}; host> !start; host: !new mystery-sign; 9")
    assert world.view["status"] == "ready"


async def test_the_limits_on_matches_and_on_messages(world):
    chat = world.telegram
    async with world.server():
        for n in range(50):
            await chat.do("host: !new mystery-sign; 3", f"room {n}")
        assert "50 unfinished matches" in await chat.do("host: !new mystery-sign")
        await chat.do("cat: !new mystery-sign <@ann> <@bob> first=2; cat: !start")
        await chat.listener.receive([chat.write("ann: hm") for _ in range(150)])
        await chat.do("3; bob: 5")
    assert chat.text().count("I read 100 messages") == 1
    assert "give Y" in chat.text()
    assert sum('"hm"' in entry.event for entry in world.record.journal) == 100


async def test_a_match_that_is_pruned_under_a_running_server_just_goes(world):
    async with world.server():
        await world.slack.do(f"{BRAIN}; host: !abort")
        assert world.store.matches.prune(world.clock.wall()) == 1
        assert "no match here" in await world.slack.do("ann: !log; ann: !log")


async def test_new_matches_are_rationed(world):
    async with world.server():
        await world.telegram.listener.receive([world.telegram.write(BRAIN) for _ in range(50)])
        await world.telegram.do("9")
    assert len(world.store.matches.summaries()) == 5


async def test_settings_change_before_the_start_and_carry_into_a_rematch(world):
    chat = world.slack
    async with world.server():
        await chat.do("host: !new mystery-sign <@ann> <@bob> rounds=2")
        assert "Only the host" in await chat.do("ann: !set rounds=9")
        await chat.do("host: !set rules=garnet guess_time = 30; host: !start")
        assert "before the start" in await chat.do("host: !set rounds=9")
        assert "bob wins" in await chat.do("host: !winner <@bob>")
        assert await chat.do("ann: 5") == ""
        first = world.match
    async with world.server():
        assert "Only the host and players" in await chat.do("cat: !rematch")
        await chat.do("ann: !rematch")
    settings = world.match.game.settings
    assert (settings.rounds, settings.guess_time, settings.clue_word) == (2, 30_000, "hint")
    assert (world.match.players, world.match.host) == (first.players, first.host)
    assert world.match.game.rounds != first.game.rounds


async def test_the_check_before_a_start_says_what_to_do(world):
    chat = world.telegram
    chat.deaf, chat.blocked = True, {"bob"}
    async with world.server():
        said = await chat.do(f"{BRAIN}; host: !start")
        assert "Let me hear." in said
        assert "I cannot reach bob privately. Unblock bob." in said
        assert world.view["status"] == "ready"
        chat.deaf, chat.blocked = False, set()
        assert "go!" in await chat.do("host: !start; 20") + chat.text()


async def test_the_host_picks_the_puzzles_channel_with_a_code(world):
    chat = world.slack
    async with world.server():
        await chat.do(f"{BRAIN}; host: !puzzles")
        code = chat.code("host")
        await chat.do(f": !puzzles {code}", "board")
        assert "does nothing" in await chat.do(f"cat: {code}", "mine")
        await chat.do("host: !start; 125")
    assert code not in chat.text()
    assert "Puzzle E" in chat.text("board")
    assert "Puzzle A\n" not in chat.text() + chat.text("mine")


async def test_log_shows_how_messages_were_read(world):
    async with world.server():
        await world.slack.do("host: !new mystery-sign <@ann> <@bob> first=<@ann>; host: !start")
        log = await world.slack.do("ann: hmm; bob: 4; ann: 1,234; ann> psst; cat: hi; cat: !log")
    assert log.splitlines()[-3:] == [
        "08:00:08 ann: hmm → chat",
        "08:00:12 bob: 4 → refused",
        "08:00:16 ann: 1,234 → the number 1234",
    ]


async def test_an_anonymous_move_is_refused(world):
    async with world.server():
        await world.telegram.do("host: !new mystery-sign <@ann> <@bob>; host: !start")
        assert "cannot tell who" in await world.telegram.do(": 5")
        assert await world.telegram.do(": good luck") == ""


async def test_a_room_with_a_new_address_keeps_its_match(world):
    chat = world.telegram
    async with world.server():
        await chat.do("host: !new mystery-sign <@ann> <@bob> first=1; host: !start")
        await chat.listener.readdress("room", "super")
        assert "give Y" in await chat.do("ann: 5", "super")
