"""A match as one HTML page that needs nothing outside itself.

The markup is the whole match, since phones often preview a file without running it. The script
only chooses how much of that to show, and is never given any text of its own to insert.
"""

from base64 import b64encode
from datetime import UTC, datetime
from functools import cache
from hashlib import sha256
from io import BytesIO

from attrs import frozen
from markupsafe import Markup
from PIL import Image

from referee.api.posts import SECOND, Millis, Names, Picture, clock_face
from referee.record import markup
from referee.record.transcript import Transcript


@frozen
class _Drawing:
    id: str
    uri: str
    width: int
    height: int


def render(transcript: Transcript) -> str:
    drawings: dict[bytes, _Drawing] = {}

    @cache
    def draw(picture: Picture, names: Names) -> _Drawing:
        data = transcript.draw(picture.source, names)
        with Image.open(BytesIO(data), formats=("PNG", "JPEG")) as image:
            uri = f"data:image/{'png' if image.format == 'PNG' else 'jpeg'};base64,{_base64(data)}"
            return drawings.setdefault(data, _Drawing(f"picture-{len(drawings)}", uri, *image.size))

    environment = markup.environment()
    environment.filters.update(
        clock=_clock,
        digest=lambda source: f"sha256-{_base64(sha256(source.encode()).digest())}",
        draw=draw,
        tone=lambda kind: transcript.tones[kind].name if kind in transcript.tones else "",
        utc=lambda wall: datetime.fromtimestamp(wall // SECOND, UTC),
    )
    return environment.get_template("page.html").render(
        match=transcript,
        drawings=drawings,
        style=Markup(markup.read("look.css") + markup.read("page.css")),
        script=Markup(markup.read("page.js")),
    )


def _base64(data: bytes) -> str:
    return b64encode(data).decode()


def _clock(time: Millis) -> str:
    """To a tenth of a second, since disputes are about close calls."""
    return f"{clock_face(time)}.{time % SECOND // 100}"
