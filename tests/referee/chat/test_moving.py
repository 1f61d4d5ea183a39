import pytest

pytestmark = pytest.mark.anyio
SIGN = "host: !new mystery-sign <@ann> <@bob> first=1; host: !start; ann: 5; bob: 7"


async def offer(chat):
    await chat.do("host: !move")
    return [chat.code(account) for account in ("host", "ann", "bob")]


async def test_a_match_moves_with_its_moves_items_and_time(world):
    old, new = world.slack, world.telegram
    async with world.server():
        await old.do("host: !new biggest-brain <@ann> <@bob> items=1:vary,2:view; bob: view Q")
        await old.do(f"host: !start; 10; ann: {world.view['board'][0]} = A+B; 20")
        host, ann, bob = await offer(old)
        before = world.view
        await new.do(f"boss: !claim {host}; Ann: !join {bob}")
        assert "ann, say !join CODE" in await new.do("boss: !resume; 20") + new.text()
        await new.do(f"cat> !join {ann.lower()}; 30")
        assert world.view == {
            **before,
            "waiting": ["cat"],
            "items": {"cat": ["vary"], "Ann 2": []},
        }
        assert "cat waits 36 s" in await new.do("boss: !resume")
        await new.do("40")
        assert await old.do("ann: 5 A+B") == ""
    assert "has moved to another room, on telegram" in old.text()
    assert all(code not in old.text() for code in (host, ann, bob))
    assert "Puzzle D" in new.text()
    # The account called Ann on this platform holds the seat that was bob's.
    assert ("Puzzle Q" in new.text("Ann"), "That equals" in new.text("Ann")) == (True, True)
    assert not any(
        s in new.text(a) for s in ("Puzzle Q", "equals ") for a in ("cat", "bob", "boss")
    )


async def test_a_used_expired_or_guessed_code_does_nothing(world):
    old, new = world.slack, world.telegram
    async with world.server():
        await old.do(SIGN)
        host, ann, bob = await offer(old)
        await new.do(f"host: !claim {host}; ann: !join {ann}")
        head = world.record.journal[-1]
        for line in (f"cat: !claim {host}", f"cat: !join {ann}", "cat: !join BBBB-BBBB-BBBB"):
            assert "does nothing" in await new.do(line, "elsewhere")
        assert "other seat" in await new.do(f"ann: !join {bob}")
        assert "another platform" in await old.do(f"bob: !join {bob}")
        assert "does nothing" in await new.do(f"1800; bob: !join {bob}")
        assert world.record.journal[-1] == head
        assert "Use the code" in await new.do("cat: !join")
        assert "Pass this on to bob" in await new.do("host: !move") + new.text("host")


async def test_players_may_come_before_the_host(world):
    old, new = world.telegram, world.slack
    async with world.server():
        await old.do(SIGN)
        host, ann, bob = await offer(old)
        assert "You have the seat" in await new.do(f"a: !join {ann}")
        assert "does nothing" in await new.do(f"thief: !join {ann}")
        await new.do(f"b: !join {bob}; h: !claim {host}; a: !ready; b: !ready")
    assert (world.view["status"], world.view["asked"]) == ("running", ["a", "b"])


async def test_a_code_that_was_used_on_the_old_platform_is_good_on_the_new(world):
    old, new = world.slack, world.telegram
    async with world.server():
        await old.do(SIGN)
        host, ann, bob = await offer(old)
        await old.do(f"ann> !join {ann}")
        # The old platform fails with a message of the room's still waiting there.
        await old.listener.receive([old.write("bob: see you there")])
        old.listener.offline()
        await new.do(f"h: !claim {host}; a: !join {ann}; b: !join {bob}; h: `!resume`")
        assert "Time is up" in await new.do("60")


async def test_playing_on_calls_the_move_off(world):
    async with world.server():
        await world.slack.do(SIGN)
        host, *_ = await offer(world.slack)
        await world.slack.do("host: !resume")
        assert "does nothing" in await world.telegram.do(f"host: !claim {host}")


async def test_a_claim_needs_a_free_room_and_keeps_its_code(world):
    async with world.server():
        await world.slack.do(SIGN)
        host, *_ = await offer(world.slack)
        said = await world.telegram.do(f"cat: !new mystery-sign; host: !claim {host}")
        assert "has a match already" in said
        assert "anyone here can now use it" in said
        assert "goes on here" in await world.telegram.do(f"host: !claim {host}", "free")


async def test_a_move_needs_everyone_to_be_reachable(world):
    world.telegram.blocked.add("bob")
    async with world.server():
        assert "cannot reach bob" in await world.telegram.do(f"{SIGN}; host: !move")
    assert (world.view["status"], world.match.vouchers) == ("running", ())
