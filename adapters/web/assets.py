"""The page, its scripts and its style. They are the same for everyone."""

from functools import cache, partial

from adapters.web import regions
from referee import games
from referee.api.computer import Strength
from referee.format.codec import digest
from referee.record import markup

_own = partial(markup.read, package=__package__)


@cache
def files() -> dict[str, tuple[str, str]]:
    """The text and the media type of each, by name."""
    return {
        "page.css": (markup.read("look.css") + _own("page.css"), "text/css"),
        "icon.svg": (_own("icon.svg"), "image/svg+xml"),
        **{name: (_own(name), "text/javascript") for name in ("page.js", "socket.js", "front.js")},
    }


@cache
def page(door: str, takes_codes: bool) -> str:
    """What it shows depends on the key that its script finds."""
    playable = [game for game in games.catalogue() if not game.broken]
    template = regions.templates().get_template("site.html")
    return template.render(door=door, takes_codes=takes_codes, games=playable, strengths=Strength)


@cache
def edition() -> str:
    """It changes with any of them, so that a page that was open through an upgrade reloads."""
    return digest(f"{_own('site.html')}{files()}")[:16]
