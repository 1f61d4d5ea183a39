"""Which match a person's private messages are about, when they have several.

It is asked once, and remembered until they have a new match or an hour has passed unused.
"""

from collections.abc import Sequence
from math import inf
from string import ascii_uppercase

from attrs import evolve
from cachetools import TTLCache

from referee.api.posts import SECOND, Millis
from referee.match.model import Match
from referee.ports.channels import Incoming
from referee.ports.scheduler import Clock

ASKED: Millis = 5 * 60 * SECOND
REMEMBERED: Millis = 60 * 60 * SECOND
LETTERS = ascii_uppercase
"""Not numbers, which could be secret moves."""


class Choices:
    def __init__(self, clock: Clock) -> None:
        self._made: TTLCache[str, tuple[str, set[str]]] = TTLCache(inf, REMEMBERED, clock.now)
        self._asked: TTLCache[str, tuple[Incoming, list[str]]] = TTLCache(inf, ASKED, clock.now)

    def make(self, account: str, match_id: str, among: Sequence[str]) -> None:
        self._made[account] = match_id, {*among}

    def made(self, account: str, among: Sequence[Match]) -> Match | None:
        chosen, offered = self._made.get(account) or ("", set())
        found = next((match for match in among if match.id == chosen), None)
        if not (found and offered.issuperset(match.id for match in among)):
            return None
        self._made[account] = chosen, offered
        return found

    def ask(self, message: Incoming, among: Sequence[Match]) -> None:
        self._asked[message.chat] = message, [match.id for match in among]

    def resolve(self, message: Incoming) -> Incoming:
        """An answer stands for the message that raised the question. Anything else drops it."""
        if not (message.private and (asked := self._asked.pop(message.chat, None))):
            return message
        first, ids = asked
        answers = dict(zip(LETTERS, ids, strict=False)) | {i.upper(): i for i in ids}
        answer = message.text.strip(" .)`*").upper()
        if answer in answers:
            self.make(message.chat, answers[answer], ids)
        elif answer not in tuple(LETTERS):  # With a wrong letter, it is asked again.
            return message
        return evolve(first, order=message.order, sent=message.sent)
