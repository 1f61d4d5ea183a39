"""A chat platform in this process, with no pacing, which notes when each post arrives."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import count
from time import monotonic, time

import anyio

from referee.api.posts import SECOND, Person
from referee.ports.channels import (
    ChatPlatform,
    Incoming,
    Letter,
    Listener,
    PrivateChannel,
    PublicChannel,
)


class Wire(PublicChannel, PrivateChannel):
    def __init__(self, address: str, wires: "Wires") -> None:
        super().__init__(address)
        self._wires = wires

    async def send(self, letters: Sequence[Letter]) -> int:
        for letter in letters:
            # A post with no number comes from the router, so the message never reached its match.
            if letter.kind in ("refused", "fault") or not letter.seq:
                self._wires.refusals.append(letter.text)
        self._wires.latest[self.address] = monotonic()
        if waiter := self._wires.waiters.pop(self.address, None):
            waiter.set()
        return next(self._wires.order)


class Wires(ChatPlatform):
    name = title = "wires"
    listener: Listener

    def __init__(self) -> None:
        self.order = count(1)
        self.refusals: list[str] = []
        self.latest: dict[str, float] = {}
        self.waiters: dict[str, anyio.Event] = {}
        # A second apart for each room, so that no sender meets the limit on messages.
        self._stamps = defaultdict(lambda: count(round(time() * SECOND), SECOND))

    def next_post(self, room: str) -> anyio.Event:
        """A lane sends all that it has without yielding, so the waiter wakes to a whole reply."""
        return self.waiters.setdefault(room, anyio.Event())

    def stamp(self, room: str) -> int:
        return next(self._stamps[room])

    async def replied(self, room: str, reply: anyio.Event) -> float:
        await reply.wait()
        assert not self.refusals, self.refusals
        return self.latest[room]

    async def say(self, room: str, sender: Person, text: str) -> float:
        """Send a message through the whole chat path. Returns when its reply arrived."""
        reply = self.next_post(room)
        message = Incoming(room, next(self.order), self.stamp(room), sender, text)
        await self.listener.receive([message])
        return await self.replied(room, reply)

    def public(self, address: str) -> Wire:
        return Wire(address, self)

    private = public

    async def connect(self) -> str:
        return self.title

    async def listen(self, listener: Listener):
        self.listener = listener
        listener.online()
        await anyio.sleep_forever()

    def _stream(self, file):
        raise NotImplementedError

    async def close(self) -> None:
        pass
