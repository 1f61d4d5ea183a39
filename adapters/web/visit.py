"""One page's socket: its key first, then frames out and messages in, each answered by its id."""

import json
import logging
from contextlib import suppress
from typing import Any

import anyio
import cattrs
from attrs import evolve
from starlette.websockets import WebSocket, WebSocketDisconnect

from adapters.web import regions, saying
from adapters.web.front import Front
from adapters.web.hall import Hall
from adapters.web.lines import Spoken
from adapters.web.members import Members
from adapters.web.scenes import BELONGINGS, Backstage
from adapters.web.sent import Act, Sent
from adapters.web.stage import Farewell, Viewer
from referee.api.game import Illegal
from referee.chat import throttle, voice
from referee.errors import first_of, place_of
from referee.match import buttons, forgiving, seating
from referee.match.events import LONGEST_MESSAGE
from referee.match.voice import TOO_LONG
from referee.ports.channels import Way
from referee.ports.store import StoreError
from referee.runtime import study

log = logging.getLogger(__name__)

PATIENCE = 10
"""Seconds for a page to give its key, or to take a frame."""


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
        link, scene = viewer.link, viewer.stage.scene
        match, members = scene.match, Members(self._platform, scene, link)
        if self._throttle.excess(link.account, self._runner.clock.wall()):
            await anyio.sleep(0.1)
            raise Illegal("That was not sent: ", voice.too_fast(throttle.MOST))
        if len(sent.text) > LONGEST_MESSAGE:
            raise Illegal(TOO_LONG)
        self._hall.lull.end()
        sent = evolve(sent, text=saying.unslashed(match, sent.text))
        call = forgiving.call(sent.text)
        if reason := saying.objection(self._platform, match, link.person, sent.text):
            raise Illegal(reason)
        if call and call.name in ("join", "claim") and seating.CODE.search(sent.text):
            # An account has one room, so the match is on another page.
            may_host = self._platform.lets_host(link.person)
            return {"key": (await self._front.claim(sent.text, may_host=may_host)).key}
        if sent.act is Act.REPLACE:
            await members.replace(sent)
        elif not link.name:
            await members.join(sent)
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
            links = await members.with_newcomer(call) if call else scene.links
            private = saying.is_private(match, link.person, sent.text, aloud=sent.aloud)
            text, mentions = saying.with_mentions(sent.text, [each.person for each in links])
            crossed = scene.has_crossed(sent.seen)
            await self._say(
                viewer, sent.id, text, private=private, mentions=mentions, crossed=crossed
            )
        return {}

    async def _say(self, viewer: Viewer, name: str, text: str, **more: Any) -> None:
        await self._platform.hear(Spoken(viewer.link.person, text, **more), name)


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
