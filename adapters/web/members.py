"""Changes who is in a room: a seat is taken, someone is brought in, or a link is replaced."""

import re

from attrs import evolve, frozen

from adapters.web import saying
from adapters.web.front import must_differ
from adapters.web.lines import Posted, Spoken
from adapters.web.links import handed_out_by
from adapters.web.platform import WebPlatform
from adapters.web.scenes import Scene
from adapters.web.sent import Act, Sent
from referee.api.game import Illegal
from referee.chat import parsing
from referee.match import commands
from referee.match.command import without_please
from referee.match.events import Said
from referee.match.readings import Call
from referee.ports.channels import Way
from storage.web import Kind, Link

MOST_LINKS = 30
"""In one room."""
_BRINGS = {"sub": Kind.GUEST, "cohost": Kind.HOST}


@frozen
class Members:
    platform: WebPlatform
    scene: Scene
    me: Link

    async def join(self, sent: Sent) -> None:
        """The first thing that an open seat's page sends is a name."""
        name, match = parsing.shown_name(sent.text), self.scene.match
        if sent.act is not Act.SAY or not name or name.startswith("!") or name.endswith("?"):
            raise Illegal("First type the name that you want to play under.")
        if len(sent.text) > parsing.LONGEST_NAME:
            raise Illegal(f"A name may have up to {parsing.LONGEST_NAME} characters.")
        must_differ(name, *(link.name for link in self.scene.links))
        link = evolve(self.me, name=name)
        await self.platform.hear(Spoken(link.person, "!join", way=Way.SLASH), sent.id)
        if match and sent.heir and any(host in match.players for host in match.hosts):
            link = evolve(link, key=sent.heir, kind=Kind.RIVAL)  # Their opponent has the old one.
        await self.platform.links.keep(link)

    async def with_newcomer(self, call: Call) -> list[Link]:
        """The room's links. `!sub` and `!cohost` make one for whoever is named last, if need be."""
        me, match, links = self.me, self.scene.match, self.platform.links
        if not (call.name in _BRINGS and match and (command := commands.offered(match, call.name))):
            return self.scene.links
        here = await links.of(me.room)
        text, _ = saying.with_mentions(without_please(call.argument), [k.person for k in here])
        last = re.search(r"(?:^| )@([^@]+)$", text)
        if not (last and command.step) or commands.objection(match, command, me.person):
            return here
        if match.side_of(me.person) is not None:  # They would hold the link.
            raise Illegal("Only a host who does not play can bring someone new in.")
        if last[1] != parsing.shown_name(last[1]):
            raise Illegal(f"Give a plain name, of up to {parsing.LONGEST_NAME} characters.")
        must_differ(last[1])
        if len(here) >= MOST_LINKS:
            raise Illegal(f"A room may have {MOST_LINKS} links. Name someone who has one.")
        new = links.new(me.room, _BRINGS[call.name], last[1])
        # A trial, so that a refusal leaves no link behind.
        command.step(match, Said(me.person, "", mentions=(new.person,)), call)
        await links.keep(new)
        return [*here, new]

    async def replace(self, sent: Sent) -> None:
        """It names the old key, so that a repeat does nothing."""
        me, match, links = self.me, self.scene.match, self.platform.links
        theirs = handed_out_by(me, await links.of(me.room), match)
        link = next((each for each in theirs if each.key == sent.text), None)
        if not (link and match and me.person in match.hosts):
            raise Illegal("That link has been replaced already, or is not yours to replace.")
        whose = f"{link.name or 'an open seat'}'s" if link.account else "the spectators'"
        news = Posted("link", (f"{me.name} has replaced {whose} link.",))
        await self.platform.add(me.room, {sent.id: news})
        if link.account:
            await links.replace(link, sent.heir if link == me else "")
        else:
            await links.to_watch(match, afresh=True)
