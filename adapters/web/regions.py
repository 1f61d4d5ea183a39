"""What one person's page shows of a match or a season, as named pieces of HTML.

All that is private is chosen here, from what the core says that this person may see.
"""

import logging
from collections.abc import Callable, Mapping
from functools import cache, lru_cache
from typing import Any, TypeAlias

import segno
from attrs import frozen
from jinja2 import Environment
from markupsafe import Markup

from adapters.web import saying
from adapters.web.lines import Line, Posted, Spoken
from adapters.web.links import handed_out_by, is_a_hosts
from referee.api.game import Refusal
from referee.api.keys import OffersKeys
from referee.api.posts import Bold, Person, Picture, Role, Seat, Shown, Text, flatten
from referee.api.private import KeepsSecrets
from referee.api.showing import Presents
from referee.errors import RefereeError, first_of, place_of
from referee.match import buttons, card, commands, privacy, seating
from referee.match.command import Trait, Where, Who
from referee.match.model import Match
from referee.match.naming import filled_in, written
from referee.match.voice import result
from referee.ports.channels import Way
from referee.ports.store import StoreError
from referee.record import markup
from referee.season import views, voice
from referee.season.model import Season
from storage.web import Link

log = logging.getLogger(__name__)

Regions: TypeAlias = dict[str, Any]
"""HTML by the id of its place in the page. `facts` is for the page's frame."""

_OF_NO_USE = {*saying.NEED_CHANNELS, "join", "notes", "games", "watch"}
"""A link does their job here."""
_ON_BUTTONS = {"start", "ready", "pause", "resume", "agree", "now", "rematch", "next", "reveal"}


@cache
def templates() -> Environment:
    environment = markup.environment(__package__)
    environment.filters["qr"] = _qr
    return environment


def _html(macro: str, *arguments: object) -> str:
    return str(getattr(templates().get_template("regions.html").module, macro)(*arguments)).strip()


@lru_cache(256)
def _qr(url: str) -> Markup:
    return Markup(segno.make_qr(url).svg_inline(omitsize=True, light="#fff", title="QR code"))


@frozen
class Sources:
    """The addresses of things."""

    picture: Callable[[Match, str], str]
    record: Callable[[Match, str], str]
    link: Callable[[Link], str]


@frozen
class _Handout:
    name: str
    parts: tuple[Shown, ...]
    takes_a_note: bool


def of_room(me: Link, *, is_organiser: bool = False) -> Regions:
    """While it has no match."""
    facts = {"role": _role(None, me), "state": "empty", "title": "referee"}
    return {"facts": facts | {"organiser": is_organiser}, "head": _html("no_match")}


def of_match(
    match: Match, me: Link, links: list[Link], notes: Mapping[str, str], sources: Sources
) -> Regions:
    game, state, person = match.game, match.state, me.person
    plays, hosts, role = person in match.players, person in match.hosts, _role(match, me)
    can_type = plays and match.running
    keys: OffersKeys[Any] = match.part(OffersKeys)
    spots, is_nameless = keys.hotspots(state) if can_type else (), bool(me.account and not me.name)

    def shown(text: Text) -> tuple[Shown, ...]:
        return filled_in(match, flatten(text))

    def draw(picture: Picture) -> str:
        return sources.picture(match, picture.source)

    # A host's first look goes through the core, which then never lets them play.
    own = shown(privacy.view_for(match, person)) if me.account else ()
    is_sealed = bool(own) and not plays and person not in match.informed
    handouts = _handouts(match, person)
    rules = shown((game.how_to_play(), "\n\n", game.rules()))
    kinds = ("html", "json")[: 1 + match.revealed] if match.finished and match.fingerprint else ()
    offers = (o for o in buttons.offers(match) if me.name and o.is_for(person))
    listed = [(link, sources.link(link)) for link in handed_out_by(me, links, match)]
    sheets = {
        "secrets": own and not plays and "Secrets",
        "commands": me.account and ("Rulings" if hosts and not plays else "Commands"),
        "links": listed and "Links",
        "rules": "Rules",
    }
    return {
        "facts": {
            "role": role,
            "state": match.status_name,
            "title": f"{' against '.join(match.names)} · {game.title}",
            "nameless": is_nameless,
            "secret": saying.moves_in_secret(match, person),
            "uploads": role == "host",
            "sheet": "links" if hosts and not match.fingerprint and not match.computer else "",
        },
        "head": _html("head", match, role, me.name),
        "headline": _html("headline", _headline(match)),
        "timers": _html("timers", card.deadlines(match, match.clock), match, match.seat_of(person)),
        "position": _html("open_seat", is_nameless, hosts)
        if match.has_open_seat
        else _html("post", card.body(match, match.clock), draw, spots),
        "own": _html("own", own if plays else (), draw),
        "secrets": _html("secrets", () if is_sealed or plays else own, draw, is_sealed),
        "tabs": _html("tabs", handouts, notes, {k: v for k, v in sheets.items() if v}),
        "handouts": _html("handouts", handouts, draw),
        "rules": _html("post", rules, draw),
        "commands": _html("commands", _commands(match, person) if me.account else ()),
        "links": _html("links", listed, me, hosts),
        "buttons": _html(
            "buttons",
            [
                (o.label, o.data(match), o.text == "!reveal")
                for o in offers
                if o.text not in ("!record", "!join")
            ],
            {kind: sources.record(match, kind) for kind in kinds},
        ),
        "keys": _html("keys", keys.keys(state) if can_type else ()),
    }


def _headline(match: Match) -> str:
    """Long names are cut, or they would push the scores out of a phone's bar."""
    text = result(match) if match.finished else match.game.headline(match.state)
    names = [views.cut(name, views.LONGEST_NAME) for name in match.names]
    return written(match, tuple(names[p] if isinstance(p, Seat) else p for p in flatten(text)))


def _role(match: Match | None, me: Link) -> str:
    if not me.account:
        return "spectator"
    plays = match is not None and me.person in match.players
    return "host" if is_a_hosts(me, match) and not plays else "player"


def _handouts(match: Match, person: Person) -> list[_Handout]:
    """Each goes by its bold heading, or by the letter that ends it if that has a note."""
    found: dict[str, _Handout] = {}
    seat, letters = match.seat_of(person), match.part(KeepsSecrets).notes
    for post in match.part(Presents).handouts(match.state):
        if post.to is seat or post.to in (Role.PUBLIC, Role.PUZZLES):
            heading = next((part.text for part in post.parts if isinstance(part, Bold)), post.kind)
            letter = heading.rpartition(" ")[2]
            name = letter if letter in letters else heading
            if name in found and name not in letters:
                name = f"{name} {len(found) + 1}"
            noted = name in letters and seat is not None
            found.setdefault(name, _Handout(name, filled_in(match, post.parts), noted))
    return [*found.values()]


def _commands(match: Match, person: Person) -> list[Any]:
    return [
        command
        for name, command in commands.known(match).items()
        if name not in _OF_NO_USE | _ON_BUTTONS
        and not (name == "set" and match.fingerprint)
        and command.who is not Who.ANYONE
        and command.where is not Where.PRIVATE
        and Trait.SEASON not in command.traits
        and not commands.objection(match, command, person)
    ]


def of_season(season: Season) -> Regions:
    rounds: dict[int, list[Any]] = {}
    for box in views.whole_bracket(season) if season.is_knockout and season.rounds else ():
        rounds.setdefault(box.depth, []).append(box)
    table = views.whole_table(season) if season.rounds and not season.is_knockout else None
    to_play = season.open_fixtures() if table else ()
    fixtures = [filled_in(None, flatten(voice.versus(season, f))) for f in to_play]
    entrants = [] if season.rounds else [entrant.person.name for entrant in season.entrants]
    state = "finished" if season.is_over else "running" if season.rounds else "ready"
    return {
        "facts": {"role": "season", "state": state, "title": voice.title(season)},
        "head": _html("season_head", voice.title(season), voice.terms(season.plan)),
        "headline": _html("post", filled_in(None, flatten(views.headline(season))), None),
        "position": _html("season", sorted(rounds.items()), table, fixtures, entrants),
    }


def of_line(line: Line, match: Match | None, *, is_private: bool) -> str:
    """Empty for a press or a form, whose outcome is posted."""
    content = line.content
    if isinstance(content, Posted):
        tone = match and match.part(Presents).tones.get(content.kind)
        return _html("posted", content, tone.name.lower() if tone else "", is_private)
    if content.way is not Way.TYPED:
        return ""
    seat = match.seat_of(content.sender) if match else None
    side = "other" if seat is None else seat.name.lower()
    return _html("said", content, _as_typed(content), side, is_private)


def _as_typed(message: Spoken) -> str:
    text = seating.CODE.sub("••••-••••-••••", message.text)
    for person in message.mentions:
        text = text.replace(f"<@{person.account}>", f"@{person.name}")
    return text


def is_a_fault(error: Exception) -> bool:
    """Ours, and not the visitor's."""
    return isinstance(error, StoreError) or not isinstance(error, Refusal | RefereeError)


def of_refusal(error: Exception, match: Match | None = None) -> str:
    reason: Text = error.reason if isinstance(error, Refusal) else str(error)
    if is_a_fault(error):
        log.error("fault in answering a page: %s", place_of(first_of(error)))
        reason = "I hit an error of my own. Try again. The log says where."
    return _html("post", filled_in(match, flatten(reason)), None)
