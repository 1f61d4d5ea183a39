"""A chat platform in memory, on a virtual clock, for testing the core's side of chat."""

import re
from collections import defaultdict, deque
from itertools import count

import anyio
from anyio.lowlevel import checkpoint
from attrs import evolve

from referee.api.posts import Person
from referee.ports.channels import (
    ChatPlatform,
    Incoming,
    Limits,
    Never,
    PrivateChannel,
    PublicChannel,
    RemoteFile,
    Unknown,
)
from referee.ports.scheduler import VirtualClock

EPOCH = 1_800_000_000_000


class Time(VirtualClock):
    def wall(self):
        return EPOCH + self.now()

    async def run_for(self, seconds):
        """Stops at each deadline on the way, until the tasks have nothing left to do."""
        end = self.now() + round(seconds * 1000)
        while True:
            for _ in range(60):
                await checkpoint()
            if self.now() == end:
                return
            deadlines = [when for when in self._waiting.values() if when > self.now()]
            self.advance(min([*deadlines, end]) - self.now())


def person(name):
    return Person(name, name, name)


class Wire(PublicChannel):
    def __init__(self, address, chat):
        super().__init__(address)
        self.chat = chat
        self.limits = chat.limits

    async def send(self, letters):
        await self.check()
        fault = self.chat.faults.popleft() if self.chat.faults else None
        if fault and not isinstance(fault, Unknown):
            raise fault
        order = next(self.chat.orders)
        self.chat.sent[self.address].append((self.chat.clock.now(), order, letters))
        if fault:
            raise fault
        return order

    async def posted(self):
        sent = self.chat.sent[self.address]
        keys = {letter.key: order for _, order, letters in sent for letter in letters}
        return keys if self.chat.remembers else None

    async def history(self, since):
        said = self.chat.said if self.chat.remembers else ()
        return [
            message for message in said if message.chat == self.address and message.sent >= since
        ]

    async def check(self):
        if self.address in self.chat.blocked:
            raise Never(f"Unblock {self.address}.")

    async def check_hearing(self):
        if self.chat.deaf:
            raise Never("Let me hear.")


class PrivateWire(Wire, PrivateChannel):
    pass


class MemoryChat(ChatPlatform):
    """With `remembers` it is like Slack, and without like Telegram."""

    has_handles = True

    def __init__(self, name, clock, *, remembers):
        self.name = self.title = name
        self.clock, self.remembers = clock, remembers
        self.settle, self.orders_by_time = 500 if remembers else 0, remembers
        self.limits = Limits(4000, 1000, 1000, 60 if remembers else 20)
        self.sent, self.said, self.faults = defaultdict(list), [], deque()
        self.blocked, self.deaf, self.orders = set(), False, count(1)
        self.uploads = {}

    def public(self, address):
        return Wire(address, self)

    def private(self, account):
        return PrivateWire(account, self)

    async def connect(self):
        return self.name

    async def listen(self, listener):
        self.listener = listener
        listener.online()
        await anyio.sleep_forever()

    async def _stream(self, file):
        if file.reference not in self.uploads:
            raise Never("It is gone.")
        yield self.uploads[file.reference]

    async def close(self):
        pass

    def write(self, line, room="room"):
        """`ann: 5` or `ann> !status`, not yet delivered. `<@bob>` is a mention."""
        name, mark, text = re.fullmatch(r"(\w*)([:>]) (.*)", line, re.S).groups()
        message = Incoming(
            name if mark == ">" else room,
            next(self.orders),
            self.clock.wall(),
            person(name) if name else None,
            text,
            tuple(map(person, re.findall(r"<@(\w+)>", text))),
            private=mark == ">",
        )
        self.said.append(message)
        return message

    async def do(self, script, room="room"):
        """Lines, four seconds apart, or seconds to wait. Returns the last one's answer."""
        for line in map(str.strip, script.split(";")):
            before = len(self.sent[room])
            if not line[0].isdigit():
                await self.listener.receive([self.write(line, room)])
            await self.clock.run_for(float(line) if line[0].isdigit() else 4)
        return self.text(room, before)

    async def upload(self, account, files, caption=""):
        """One private message with these files, by name. Returns its answer."""
        before, message = len(self.sent[account]), self.write(f"{account}> {caption}")
        remote = [RemoteFile(n, len(data), f"{message.order} {n}") for n, data in files.items()]
        self.uploads |= {file.reference: files[file.name] for file in remote}
        await self.listener.receive([evolve(message, files=tuple(remote))])
        await self.clock.run_for(4)
        return self.text(account, before)

    def letters(self, address):
        return [letter for *_, letters in self.sent[address] for letter in letters]

    def files(self, address):
        sent = (letter.attachment for letter in self.letters(address))
        return {file.name: file.data for file in sent if file}

    def text(self, address="room", start=0):
        letters = (letter for *_, letters in self.sent[address][start:] for letter in letters)
        return "\n".join(letter.text for letter in letters)

    def codes(self, account):
        return re.findall(r"\w{4}-\w{4}-\w{4}", self.text(account))

    def code(self, account):
        return self.codes(account)[-1]
