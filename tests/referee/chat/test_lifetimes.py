"""Nothing stays for ever, in memory or in the database."""

import pytest

from referee.ports.channels import Never, Rejected, TryLater
from storage import open_store
from tests.fakes.memory import MemoryChat, Wire

pytestmark = [pytest.mark.anyio, pytest.mark.parametrize("anyio_backend", ["asyncio"])]
SIGN = "host: !new mystery-sign <@ann> <@bob> first=1; host: !start"
DAY = 86_400


def receipts(world):
    return world.store._database.first("SELECT count(*) FROM inbox")


async def test_a_finished_match_is_let_go_and_taken_up_again_when_it_is_asked_for(world):
    chat = world.slack
    async with world.server():
        await chat.do(f"{SIGN}; ann: !resign; 40")
        match_id = world.match.id
        assert match_id not in chat.listener.runner
        with open_store(world.store.name) as other:
            other.matches.claim(match_id)
        assert "bob wins" in await chat.do("ann: !status")
        await chat.do("40")
        world.store.matches.prune(2**60)
        assert "no match here" in await chat.do("ann: !status")


async def test_idle_talk_is_not_stored_and_receipts_go(world):
    chat = world.slack
    async with world.server():
        await chat.do("eve: hello; eve: anyone", "idle")
        assert receipts(world) == 0
        await chat.do(f"{SIGN}; ann: 5; host: !pause; {3 * DAY}")
        await chat.do("eve: !help; 3600", "idle")
        assert receipts(world) == 2
    async with world.server():
        assert await chat.do("20") == ""
    assert sum('"text":"5"' in entry.event for entry in world.record.journal) == 1


async def test_a_practice_that_is_left_ends_in_the_end(world):
    async with world.server():
        await world.slack.do(f"ann> !practice mystery-sign; ann> !pause; {29 * DAY}")
        assert world.view["status"] == "paused"
        await world.slack.do(f"{2 * DAY}")
        assert world.match.id not in world.slack.listener.runner
    assert world.record.summary.result.reason == "abandoned"


@pytest.mark.parametrize("trouble", [Rejected("A filter blocks it."), KeyError()])
async def test_a_post_that_can_never_be_sent_is_given_up(world, monkeypatch, trouble):
    async def send(self, letters):
        if any(letter.kind == "clue" for letter in letters):
            raise trouble
        return await real(self, letters)

    chat, real = world.slack, Wire.send
    monkeypatch.setattr(Wire, "send", send)
    async with world.server():
        await chat.do(f"{SIGN}; ann: 5; bob: 7; 120")
        assert (world.view["status"], world.record.outbox) == ("paused", {})
        assert chat.listener.runner.counts["posts_given_up"] == 1
        assert "could not be sent" in chat.text("host")
        assert "running again" in await chat.do("host: !resume")


async def test_a_picture_or_a_file_that_is_rejected_gives_way_to_words(world, monkeypatch):
    async def send(self, letters):
        if letters[-1].image or letters[-1].attachment:
            raise Rejected("Allow files.")
        return await real(self, letters)

    chat, real = world.slack, Wire.send
    monkeypatch.setattr(Wire, "send", send)
    monkeypatch.setattr("referee.record.page.render", lambda transcript: "page")
    async with world.server():
        await chat.do("host: !new biggest-brain <@ann> <@bob>; host: !start; 30")
        assert world.view["board"][20] in await chat.do("ann: !status")
        assert ".html. Allow files." in await chat.do("ann: !record")
    assert world.view["status"] == "running"


async def test_one_platforms_refusal_does_not_stop_the_others(world, monkeypatch, caplog):
    async def listen(listener):
        raise Never("It has a webhook.")

    monkeypatch.setattr(world.telegram, "listen", listen)
    async with world.server():
        assert "give X" in await world.slack.do(SIGN)
    assert "telegram is given up: It has a webhook." in caplog.text


async def test_a_mention_tells_two_sams_apart_and_does_not_follow_a_move(world, monkeypatch):
    monkeypatch.setattr(MemoryChat, "renames_mentions", True)
    chat = world.slack
    async with world.server():
        said = await chat.do("host: !new mystery-sign <@Sam> <@sam>; host: !start; Sam: !resign")
        assert "sam 2 (sam 2) wins" in said
        await chat.do(f"{SIGN}; host: !move", "old")
        chat.faults.append(TryLater("Slow down.", 60_000))
        await chat.do("host: !cohost <@cat>", "old")
        await world.telegram.do(f"hal: !claim {chat.code('host')}")
    (letter,) = (x for x in world.telegram.letters("room") if "a host too" in x.text)
    assert letter.parts[0] == "cat"
