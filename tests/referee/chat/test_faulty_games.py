"""Whatever a game from another package gets wrong, the server and its other matches go on."""

import linecache
import re

import pytest

pytestmark = pytest.mark.anyio
FLAWS = {
    "create": ("random.randint(1, 9)", "1 // 0"),
    "opening": ("return State((self", "return State((1 // 0, self"),
    "how_to_play": ('r.Code("bid 3")', "1 // 0"),
    "start": ("ends=now +", "ends=None +"),
    "read": ("Bid(int(found[1]))", "Bid(1 // 0)"),
    "a state that cannot be written": ("points=points", "points=(object(), 0)"),
    "a state that cannot be read": ("points=points", "points=('a', 0)"),
    "a post that is not text": ('f"You bid {coins}."', "r.Bold(coins)"),
    "a post to nobody": ('{coins}.", seat)', '{coins}.", "ann")'),
    "a number for a seat": ('{coins}.", seat)', '{coins}.", int(seat))'),
    "a string for a need": ("r.Need.PROMPT", '"prompt"'),
    "a deadline that is a float": ("now + self.settings.bid_time", "now + 45000 / 2"),
    "a timer with no time": ('"bids", state.ends', '"bids", None'),
    "a timer that never stops": ("return self.sell(state, now)\n", "return Step(state)\n"),
    "no step": ("return self.sell(state, now)\n", "return None\n"),
}


@pytest.mark.parametrize("anyio_backend", ["asyncio"])
@pytest.mark.parametrize("flaw", FLAWS)
async def test_the_host_is_told(world, install, caplog, flaw):
    install(*FLAWS[flaw])
    chat = world.telegram
    async with world.server():
        await chat.do("host: !new jumble-sale <@ann> <@bob>; host: !start; ann> 1; bob> 2; 60")
        assert "The log says where" in chat.text() + chat.text("host")
        assert "give X" in await chat.do("cat: !practice mystery-sign", "other")
    caplog.get_records("call").clear()


@pytest.mark.parametrize("anyio_backend", ["asyncio"])
async def test_a_typo_inside_a_librarys_call_is_logged_at_the_games_line(world, install, caplog):
    install("evolve(state, points=points)", "evolve(state, pionts=points)")
    async with world.server():
        await world.telegram.do(
            "host: !new jumble-sale <@ann> <@bob>; host: !start; ann> 1; bob> 2"
        )
    file, line = re.search(r"(\S+game\d+\.py):(\d+)", caplog.text).groups()
    assert "pionts" in linecache.getline(file, int(line))
    caplog.get_records("call").clear()
