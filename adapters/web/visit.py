"""One page's socket: its key first, then frames out and messages in, each answered by its id."""

import json
import logging
from contextlib import suppress
from enum import StrEnum
from typing import Any

import anyio
import cattrs
from attrs import evolve, field, frozen, validators
from starlette.websockets import WebSocket, WebSocketDisconnect

from adapters.web import regions, saying
from adapters.web.front import Front, must_differ
from adapters.web.hall import Hall
from adapters.web.lines import Posted, Spoken
from adapters.web.links import KEY, handed_out_by
from adapters.web.scenes import BELONGINGS, Backstage
from adapters.web.stage import Farewell, Viewer
from referee.api.game import Illegal
from referee.api.posts import Code, Text
from referee.chat import parsing, throttle, voice
from referee.errors import first_of, place_of
from referee.match import buttons, commands, forgiving, seating
from referee.match.events import LONGEST_MESSAGE
from referee.match.model import Match
from referee.match.voice import TOO_LONG
from referee.ports.channels import Way
from referee.ports.store import StoreError
from referee.runtime import study
from storage.web import Kind

log = logging.getLogger(__name__)

PATIENCE = 10
"""Seconds for a page to give its key, or to take a frame."""
ONE_ROOM = "This referee has no other room. Stop it, and run ", Code("referee move ID"), "."


class Act(StrEnum):
    SAY = "say"
    PRESS = "press"
    REPLACE = "replace"


@frozen
class Sent:
    id: str = field(validator=validators.matches_re("[a-z0-9]{8,32}"))
    """The page's own name for it, which is the same each time that it is sent."""
    act: Act
    text: str
    seen: int = 0
    """The order of the last line that the page had."""
    aloud: bool | None = None
    heir: str = field(default="", validator=validators.matches_re(f"({KEY})?"), repr=False)
    """The key to take the place of its own, if one must. So a lost answer locks nobody out."""


class Visits:
    def __init__(self, backstage: Backstage, hall: Hall, front: Front) -> None:
        self._platform, self._runner = backstage.platform, backstage.context.runner
        self._hall, self._front = hall, front
        self._throttle = throttle.Throttle()

    async def serve(self, socket: WebSocket) -> None:
        await socket.accept()
        farewell = Farewell.TRY_AGAIN
        try:
            farewell = await self._serve(socket)
        except* (WebSocketDisconnect, TimeoutError):
            pass  # It has gone, has stopped reading, or is no page of ours.
        except* Exception as errors:
            log.error("fault in a page's socket: %s", place_of(first_of(errors)))
        with suppress(WebSocketDisconnect, RuntimeError), anyio.move_on_after(1):
            await socket.close(farewell)

    async def _serve(self, socket: WebSocket) -> Farewell:
        with anyio.fail_after(PATIENCE):
            key = await _receive(socket)
        if not (link := await self._platform.links.find(key)):
            return Farewell.NO_SUCH_LINK
        with self._hall.entered(link) as viewer:
            async with anyio.create_task_group() as tasks:
                tasks.start_soon(self._listen, socket, viewer)
                async for frame in viewer.frames():
                    await _send(socket, frame)
                tasks.cancel_scope.cancel()
        return viewer.farewell or Farewell.TRY_AGAIN

    async def _listen(self, socket: WebSocket, viewer: Viewer) -> None:
        while True:
            text = await _receive(socket)
            try:
                sent = cattrs.structure(json.loads(text), Sent)
            except Exception:
                return viewer.drop(Farewell.TRY_AGAIN)
            if viewer.farewell or not viewer.link.account:
                return viewer.drop(viewer.farewell or Farewell.TRY_AGAIN)
            await viewer.stage.is_set.wait()
            try:
                answer = await self._obey(viewer, sent)
            except StoreError:
                raise  # The page sends it again.
            except Exception as error:
                answer = {"refusal": regions.of_refusal(error, viewer.stage.scene.match)}
            await _send(socket, json.dumps({"done": sent.id, **answer}))

    async def _obey(self, viewer: Viewer, sent: Sent) -> dict[str, str]:
        link, match = viewer.link, viewer.stage.scene.match
        if self._throttle.excess(link.account, self._runner.clock.wall()):
            await anyio.sleep(0.1)
            raise Illegal("That was not sent: ", voice.too_fast(throttle.MOST))
        if len(sent.text) > LONGEST_MESSAGE:
            raise Illegal(TOO_LONG)
        self._hall.lull.end()
        call = forgiving.call(sent.text)
        if call and (reason := self._objection(call.name, match)):
            raise Illegal(reason)
        if call and call.name in ("join", "claim") and seating.CODE.search(sent.text):
            # An account has one room, so the match is on another page.
            may_host = self._platform.lets_host(link.person)
            return {"key": (await self._front.claim(sent.text, may_host=may_host)).key}
        if sent.act is Act.REPLACE:
            await self._replace(viewer, sent)
        elif not link.name:
            await self._join(viewer, sent)
        elif sent.act is Act.PRESS:
            offers = buttons.offers(match) if match else ()
            is_secret = any(
                match and o.to is match.seat_of(link.person) and o.data(match) == sent.text
                for o in offers
            )
            await self._say(viewer, sent.id, sent.text, private=is_secret, way=Way.PRESSED)
        elif match and (notes := saying.notes_in(match, link.person, sent.text)):
            await study.notes(self._runner, match, link.person, notes)
            self._hall.stir(link.room, BELONGINGS)
        else:
            scene = viewer.stage.scene
            private = saying.is_private(match, link.person, sent.text, aloud=sent.aloud)
            text, mentions = saying.with_mentions(sent.text, [each.person for each in scene.links])
            crossed = scene.has_crossed(sent.seen)
            await self._say(
                viewer, sent.id, text, private=private, mentions=mentions, crossed=crossed
            )
        return {}

    def _objection(self, command: str, match: Match | None) -> Text:
        if match and command in commands.of_game(type(match.game)):
            return ()
        if command in saying.NEED_CHANNELS:
            return Code(f"!{command}"), " needs the channels of Discord, Slack or Telegram."
        return ONE_ROOM if command == "move" and not self._platform.url else ()

    async def _say(self, viewer: Viewer, name: str, text: str, **more: Any) -> None:
        await self._platform.hear(Spoken(viewer.link.person, text, **more), name)

    async def _join(self, viewer: Viewer, sent: Sent) -> None:
        """The first thing that an open seat's page sends is a name."""
        name, scene = parsing.shown_name(sent.text), viewer.stage.scene
        if sent.act is not Act.SAY or not name or name.startswith("!") or name.endswith("?"):
            raise Illegal("First type the name that you want to play under.")
        must_differ(name, *(link.name for link in scene.links))
        link, match = evolve(viewer.link, name=name), scene.match
        await self._platform.hear(Spoken(link.person, "!join", way=Way.SLASH), sent.id)
        if match and sent.heir and any(host in match.players for host in match.hosts):
            link = evolve(link, key=sent.heir, kind=Kind.GUEST)  # Their opponent has the old one.
        await self._platform.links.keep(link)

    async def _replace(self, viewer: Viewer, sent: Sent) -> None:
        """It names the old key, so that a repeat does nothing."""
        me, scene, links = viewer.link, viewer.stage.scene, self._platform.links
        theirs = handed_out_by(me, await links.of(me.room), scene.match)
        link = next((each for each in theirs if each.key == sent.text), None)
        if not (link and scene.match and me.person in scene.match.hosts):
            raise Illegal("That link has been replaced already, or is not yours to replace.")
        whose = f"{link.name or 'an open seat'}'s" if link.account else "the spectators'"
        news = Posted("link", (f"{me.name} has replaced {whose} link.",))
        await self._platform.add(me.room, {sent.id: news})
        if link.account:
            await links.replace(link, sent.heir if link == me else "")
        else:
            await links.to_watch(scene.match, afresh=True)


async def _receive(socket: WebSocket) -> str:
    if (text := (await socket.receive()).get("text")) is None:
        raise WebSocketDisconnect
    return str(text)


async def _send(socket: WebSocket, text: str) -> None:
    try:
        with anyio.fail_after(PATIENCE):
            await socket.send_text(text)
    except RuntimeError:  # That is how uvicorn says that the socket is closing.
        raise WebSocketDisconnect from None
