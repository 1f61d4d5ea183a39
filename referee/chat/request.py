"""One message, once the router has found out what it is and which match it is about."""

from collections.abc import Sequence
from typing import Any

from attrs import frozen

from referee.api.posts import Person, Text
from referee.chat import parsing
from referee.chat.context import Context, Decision
from referee.match.events import Said
from referee.match.model import Match, Vacancy
from referee.match.readings import Call, Talk
from referee.ports.channels import Attachment, Incoming


@frozen
class Request:
    context: Context
    message: Incoming
    sender: Person
    call: Call | None
    found: Match | None
    straggler: bool

    @property
    def argument(self) -> str:
        return self.call.argument if self.call else ""

    @property
    def match(self) -> Match:
        """The router has seen to it, unless the command needs no match."""
        assert self.found
        return self.found

    def reply(self, text: Text, files: Sequence[Attachment] = ()) -> None:
        self.context.answer(self.message, text, named=False, files=files)

    def tell(self, mentions: Sequence[Person | Vacancy] = (), **fetched: Any) -> Decision:
        """Pass it on to its match, with whatever the command's step needs from the world."""
        message, match, people = self.message, self.match, (*self.message.mentions, *mentions)
        argument = parsing.spoken(self.argument, people, match)
        said = Said(
            self.sender,
            parsing.spoken(message.text, people, match),
            private=message.private and message.chat != match.venue.room,
            threaded=message.threaded,
            sent=message.sent,
            straggler=self.straggler,
            reading=Call(self.call.name, argument) if self.call else Talk(),
            mentions=tuple(mentions),
            **fetched,
        )
        return [(match.id, said)]
