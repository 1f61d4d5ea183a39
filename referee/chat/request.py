"""One message, once the router has found out what it is and which match it is about."""

from collections.abc import Awaitable, Callable, Sequence
from pkgutil import resolve_name
from typing import Any

from attrs import evolve, frozen

from referee.api.posts import Person, Picture, Role, Text
from referee.chat import parsing
from referee.chat.context import Context, Decision
from referee.match import commands, judge, reader
from referee.match.command import Command, Trait
from referee.match.events import Said
from referee.match.model import Match, Vacancy
from referee.match.readings import Call, Talk
from referee.ports.channels import Attachment, Incoming, Way
from referee.ports.store import Receipt


@frozen
class Request:
    context: Context
    message: Incoming
    sender: Person
    call: Call | None
    found: Match | None
    straggler: bool
    receipt: Receipt

    @property
    def argument(self) -> str:
        return self.call.argument if self.call else ""

    @property
    def match(self) -> Match:
        """The router has seen to it, unless the command needs no match."""
        assert self.found
        return self.found

    @property
    def is_in_its_room(self) -> bool:
        venue = self.match.venue
        here = self.context.match_in(self.message.chat)
        return venue.room == self.message.chat or (here is not None and here.id == self.match.id)

    @property
    def _is_confided(self) -> bool:
        """Nobody else sees a slash command."""
        if not (self.call and self.message.way is Way.SLASH):
            return False
        command = commands.offered(self.match, self.call.name)
        return command is not None and Trait.CONFIDENTIAL in command.traits

    def reply(self, text: Text, files: Sequence[Attachment] = (), *, alone: bool = False) -> None:
        self.context.answer(self.message, text, named=False, alone=alone, files=files)

    def reply_about(self, match: Match, text: Text, *, alone: bool = False) -> None:
        """The text may name its seats."""
        self.context.answer(self.message, text, named=False, alone=alone, match=match)

    def tell(self, mentions: Sequence[Person | Vacancy] = (), **fetched: Any) -> Decision:
        """Pass it on to its match, with whatever the command's step needs from the world."""
        return [(self.match.id, self._said(mentions, **fetched))]

    def answer_aside(self) -> Decision:
        """Judge it on a copy of the match, and answer in its own chat, as if it were said aloud.

        So an onlooker leaves no trace in the journal, unless they are taking a seat.
        """
        runner, match, message = self.context.runner, self.match, self.message
        read = reader.read(match, evolve(self._said(), private=False))
        if not (read and isinstance(read.reading, Call)):
            return ()
        now = runner.time_of(match) if match.running else match.clock
        outcome = judge.judge(match, read, now)
        if outcome.match.players != match.players:
            return self.tell()
        posts = [post for post in outcome.posts if post.to in (Role.PUBLIC, Role.ASKER)]
        if message.private:
            posts = [evolve(post, to=self.sender) for post in posts]
        elif message.way is Way.SLASH and not any(
            isinstance(part, Picture) for post in posts for part in post.parts
        ):
            posts = [evolve(post, to=Role.ASKER) for post in posts]
        if posts:
            platform = self.context.platform.name
            runner.courier.say(platform, message.chat, posts, self.sender, match=match)
        return ()

    def _said(self, mentions: Sequence[Person | Vacancy] = (), **fetched: Any) -> Said:
        message, match, people = self.message, self.match, (*self.message.mentions, *mentions)
        argument = parsing.spoken(self.argument, people, match)
        return Said(
            self.sender,
            parsing.spoken(message.text, people, match),
            private=not self.is_in_its_room or self._is_confided,
            threaded=message.threaded,
            sent=message.sent,
            straggler=self.straggler,
            aside=bool(self.call or message.way is Way.PRESSED) and self.context.is_aside(message),
            reading=Call(self.call.name, argument) if self.call else Talk(),
            mentions=tuple(mentions),
            **fetched,
        )


def errand_of(command: Command) -> Callable[[Request], Awaitable[Decision | None]]:
    """The table only names it, since a match is pure and knows nothing of chat."""
    return resolve_name(f"referee.chat.commands.{command.errand}")  # type: ignore[no-any-return]
