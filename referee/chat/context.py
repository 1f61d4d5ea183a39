"""What the router and the errands work with: one platform, its rooms and the runner."""

from collections.abc import Collection, Sequence
from typing import TypeAlias

from attrs import Factory, frozen

from referee.api.game import Refusal
from referee.api.posts import Mention, Need, Person, Post, Role, Text
from referee.chat import voice
from referee.chat.directory import Directory
from referee.errors import RefereeError
from referee.match.events import Event, Superseded
from referee.match.model import Match, Vacancy
from referee.ports.channels import Attachment, ChatPlatform, Incoming
from referee.runtime.delivery.pacing import Ration
from referee.runtime.runner import Runner

Decision: TypeAlias = Sequence[tuple[str, Event]]
"""Events, each with the id of its match."""


class Decline(Refusal):
    """The router's own refusal. Its reason follows the sender's name."""


@frozen
class Context:
    platform: ChatPlatform
    runner: Runner
    directory: Directory
    hosts: Collection[str]
    """Accounts and `@handles`, in lower case. With none, anyone may host."""
    openings: Ration = Factory(Ration)

    def may_host(self, person: Person) -> bool:
        names = {person.account.lower(), f"@{person.handle.lower()}"}
        return not self.hosts or not names.isdisjoint(self.hosts)

    def must_allow_hosting(self, person: Person) -> None:
        if not self.may_host(person):
            raise Decline(voice.NOT_A_HOST)

    def match_in(self, room: str) -> Match | None:
        match_id = self.directory.in_room(self.platform.name, room)
        return self.runner.match(match_id) if match_id else None

    def matches_of(self, person: Person) -> list[Match]:
        """The unfinished ones that they play or host."""
        ids = self.directory.of_account(self.platform.name, person.account)
        return [self.runner.match(match_id) for match_id in ids]

    def must_allow_practice(self, person: Person, message: Incoming) -> None:
        if not (message.private or self.may_host(person)):
            raise Decline(voice.PRACTISE_IN_PRIVATE)
        if any(match.is_contest for match in self.matches_of(person)):
            raise Decline(voice.ENGAGED)

    def vacate(self, last: Match | None) -> Decision:
        if last is None:
            return ()
        self.directory.remove(last.id)
        self.runner.unload(last.id)
        return () if last.finished else [(last.id, Superseded())]

    def by_handle(self, handle: str) -> Person | Vacancy:
        if not self.platform.has_handles:
            raise RefereeError(f"Pick @{handle} from the list that pops up, or let them say !join.")
        return self.directory.by_handle(self.platform.name, handle) or Vacancy(handle, handle)

    def answer(
        self,
        message: Incoming,
        text: Text,
        *,
        named: bool = True,
        rationed: bool = True,
        files: Sequence[Attachment] = (),
    ) -> None:
        sender = message.sender
        if named:
            text = (Mention(sender) if sender else "Sorry"), ", ", text
        post = Post(
            "reply", text, sender if sender and message.private else Role.PUBLIC, Need.REPLY
        )
        self.runner.courier.say(
            self.platform.name, message.chat, post, sender if rationed else None, files
        )
