"""What the router and the errands work with: one platform, its rooms and the runner."""

import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Collection, Iterable, Sequence
from contextlib import asynccontextmanager
from typing import Protocol, TypeAlias, TypeVar

import anyio
from anyio.abc import TaskGroup
from attrs import Factory, frozen
from cachetools import LRUCache

from referee.api.game import Refusal
from referee.api.posts import SECOND, Mention, Millis, Need, Person, Post, Role, Text
from referee.chat import voice
from referee.chat.choices import Choices
from referee.chat.directory import Directory
from referee.chat.seasons.following import Follower
from referee.chat.seasons.keeper import Keeper
from referee.errors import RefereeError, place_of
from referee.match.events import Event
from referee.match.model import Match, Vacancy, Venue
from referee.ports.channels import Attachment, Button, ChatPlatform, Incoming
from referee.ports.store import Account, Deposed, StoreError
from referee.runtime.delivery.pacing import Ration
from referee.runtime.runner import Runner
from referee.season.model import Season

log = logging.getLogger(__name__)
T = TypeVar("T")

Decision: TypeAlias = Sequence[tuple[str, Event]]
"""Events, each with the id of its match."""
MOST_WORK = 5
"""For one person in half a minute."""
MOST_BULK = 3
LONG: Millis = 2 * SECOND
SENDING: Millis = 5 * SECOND


class Decline(Refusal):
    """The router's own refusal. Its reason follows the sender's name."""

    def __init__(self, *reason: Text, buttons: tuple[Button, ...] = ()) -> None:
        super().__init__(*reason)
        self.buttons = buttons


class Gallery(Protocol):
    """The platform that has live pages."""

    name: str

    @property
    def url(self) -> str:
        """Its front page, if that takes the codes of a match that is moving."""

    async def link_to(self, subject: Match | Season, *, afresh: bool) -> str:
        """For spectators. `afresh` shuts out whoever has the old one."""


@frozen
class Context:
    platform: ChatPlatform
    runner: Runner
    directory: Directory
    hosts: Collection[str]
    """Accounts and `@handles`, in lower case. With none, anyone may host."""
    tasks: TaskGroup
    choices: Choices
    seasons: Keeper
    follower: Follower
    gallery: Gallery | None = None
    work: Ration = Factory(Ration)
    bulk: anyio.Semaphore = Factory(lambda: anyio.Semaphore(MOST_BULK))
    """Held while a large file is in memory, on its way in or out."""
    recording: set[str] = Factory(set)
    """The accounts that a record is being made for."""
    awaiting_zone: LRUCache[str, Incoming] = Factory(lambda: LRUCache(1000))
    """By account, the `!when` that will be read once its sender has said where they are."""

    def venue(self, message: Incoming) -> Venue:
        """Its chat, as the place of a match from now on."""
        return Venue(
            self.platform.name,
            message.chat,
            since=message.sent,
            private=message.private,
            community=message.community,
        )

    def lobby_of(self, message: Incoming) -> Season | None:
        """The unfinished season of its room, unless a match is going on there."""
        season = self.seasons.in_lobby(self.platform.name, message.chat)
        here = self.match_in(message.chat)
        return season if season and not season.is_over and (not here or here.finished) else None

    def may_host(self, person: Person) -> bool:
        if (allowed := self.platform.lets_host(person)) is not None:
            return allowed
        names = {person.account.lower(), f"@{person.handle.lower()}"}
        return not self.hosts or not names.isdisjoint(self.hosts)

    def must_allow_hosting(self, person: Person) -> None:
        if not self.may_host(person):
            raise Decline(voice.NOT_A_HOST)

    def match_in(self, room: str) -> Match | None:
        match_id = self.directory.in_room(self.platform.name, room)
        return self.runner.match(match_id) if match_id else None

    def matches_naming(self, person: Person) -> list[Match]:
        ids = self.directory.of_account(self.platform.name, person.account)
        return [self.runner.match(match_id) for match_id in sorted(ids)]

    def matches_of(self, person: Person) -> list[Match]:
        """The unfinished ones that they play or host, and have spoken in."""
        return [match for match in self.matches_naming(person) if match.engages(person)]

    def submitting(self, chat: str, person: Person) -> list[Match]:
        """The matches in which this is their submission channel."""
        if not self.directory.has_submissions(self.platform.name, chat):
            return []
        return [m for m in self.matches_naming(person) if m.venue.channel_of(person) == chat]

    def is_aside(self, message: Incoming) -> bool:
        """Whether it can be answered in its room, unseen by anyone else."""
        sender = None if message.private else message.sender
        return bool(sender and self.platform.whisper(message.chat, sender.account))

    def account(self, person: Person) -> Account:
        return Account(self.platform.name, person.account)

    def must_ration_work(self, person: Person) -> None:
        """Before anything that takes a worker, or stores content."""
        if not self.work.allows(person.account, 0, self.runner.clock.now(), MOST_WORK):
            raise Decline(voice.TOO_OFTEN)

    def must_allow_practice(self, person: Person, message: Incoming) -> None:
        if not (message.private or self.may_host(person)):
            raise Decline(voice.PRACTISE_IN_PRIVATE)
        if any(match.is_contest for match in self.matches_of(person)):
            raise Decline(voice.ENGAGED)

    def must_not_be_me(self, people: Iterable[object]) -> None:
        if self.platform.me and self.platform.me in people:
            raise Decline(voice.NOT_ME)

    def by_handle(self, handle: str) -> Person | Vacancy:
        if (me := self.platform.me) and me.handle.casefold() == handle.casefold():
            return me
        if not self.platform.has_handles:
            raise RefereeError(self.platform.how_to_mention.format(handle))
        return self.directory.by_handle(self.platform.name, handle) or Vacancy(handle, handle)

    async def until_sent(self, sent: anyio.Event) -> None:
        """One slow chat must not keep everyone's files waiting."""
        with self.runner.clock.until(self.runner.clock.now() + SENDING):
            await sent.wait()

    async def safely(
        self, message: Incoming, work: Callable[..., Awaitable[T]], *arguments: object
    ) -> T | None:
        """Whatever comes of it, its sender gets an answer."""
        try:
            return await work(*arguments)
        except Decline as decline:
            self.answer(message, decline.reason, alone=not decline.buttons, buttons=decline.buttons)
        except Refusal as refusal:
            self.answer(message, (f"{refusal.verdict}. ", refusal.reason), alone=True)
        except (StoreError, Deposed) as error:
            log.error("a message could not be dealt with: %s", error)
            self.answer(message, voice.STORE_FAULT)
        except RefereeError as error:
            self.answer(message, ("not accepted. ", str(error)), alone=True)
        except Exception as error:
            log.error("fault in reading a message: %s", place_of(error))
            self.answer(message, voice.FAULT)
        return None

    @asynccontextmanager
    async def at_length(self, message: Incoming) -> AsyncIterator[None]:
        """Work that turns out to be long says that it has begun."""

        async def reassure(scope: anyio.CancelScope) -> None:
            with scope:
                await self.runner.clock.sleep(LONG)
                self.answer(message, voice.WORKING, rationed=False)

        self.tasks.start_soon(reassure, scope := anyio.CancelScope())
        try:
            yield
        finally:
            scope.cancel()

    def answer(
        self,
        message: Incoming,
        text: Text,
        *,
        named: bool = True,
        rationed: bool = True,
        alone: bool = False,
        files: Sequence[Attachment] = (),
        buttons: tuple[Button, ...] = (),
        match: Match | None = None,
    ) -> anyio.Event:
        """With `alone`, the rest of the room is spared it where the platform can do that."""
        sender = message.sender
        if named:
            text = (Mention(sender) if sender else "Sorry"), ", ", text
        to: Role | Person = Role.ASKER if alone and self.is_aside(message) else Role.PUBLIC
        if sender and message.private and not message.via:
            to = sender
        post, asker = Post("reply", text, to, Need.REPLY), sender if rationed else None
        where = self.platform.name, message.via or message.chat
        return self.runner.courier.say(*where, [post], asker, files, buttons=buttons, match=match)
