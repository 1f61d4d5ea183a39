"""Where a post goes, and how it looks there."""

from collections.abc import Callable

from referee.api.posts import Bold, Need, Person, Role, Seat, Shown
from referee.format.stored import Outgoing
from referee.match import buttons, voice
from referee.match.model import Match
from referee.match.naming import filled_in
from referee.ports.channels import Button, Channel, Letter, Platform
from referee.runtime.delivery import letters
from referee.runtime.delivery.lane import with_room_for_notice

FOOTNOTES = ("fingerprint", "head")


def room_of(match: Match, platform: Platform) -> Channel:
    return (platform.private if match.venue.private else platform.public)(match.venue.room)


def channel_for(
    match: Match, platform: Platform, to: Role | Seat | Person, asker: str = ""
) -> Channel | None:
    """None for a seat that no person holds."""
    if to is Role.PUZZLES and match.venue.puzzles:
        return platform.public(match.venue.puzzles)
    if to is Role.PUBLIC or to is Role.PUZZLES:
        return room_of(match, platform)
    if to is Role.ASKER:
        return platform.whisper(match.venue.room, asker) or room_of(match, platform)
    if not isinstance(person := match.person(to), Person):
        return None
    address = match.venue.channel_of(person)
    return platform.public(address) if address else platform.private(person.account)


def buttons_for(
    match: Match, to: object = Role.PUBLIC, *, card: bool = False
) -> tuple[Button, ...]:
    offers = (o for o in buttons.offers(match) if o.to is to and (card or not o.on_card_only))
    return tuple(Button(offer.label, offer.data(match)) for offer in offers)


def written(
    match: Match | None,
    outgoing: Outgoing,
    key: str,
    channel: Channel,
    platform: Platform,
    is_watching: Callable[[Person], bool] | None = None,
) -> list[Letter]:
    """In a quiet room, whoever `is_watching` is named and not notified."""
    post, limits = outgoing.post, channel.limits
    parts = filled_in(match, post.parts)
    if match and match.venue.is_chat:
        if is_watching and post.need is not Need.NUDGE:
            parts = tuple(
                Bold(p.name) if isinstance(p, Person) and is_watching(p) else p for p in parts
            )
        asker = outgoing.asker if post.need is Need.REPLY else ""
        parts = tuple(p for part in parts for p in _named(match, part, platform, asker))
        is_personal = post.to not in (Role.PUBLIC, Role.PUZZLES, Role.ASKER)
        if is_personal and platform.mixes_matches and channel.address != match.venue.room:
            parts += "\n", f"— {voice.label(match)}"
    silent = bool(is_watching) and not any(isinstance(part, Person) for part in parts)
    footnote = post.kind in FOOTNOTES and post.need is Need.ASIDE
    named, prompts = (key, outgoing.seq, outgoing.at, post.kind), post.need is Need.PROMPT
    letter = Letter(*named, parts, silent=silent, footnote=footnote, prompts=prompts)
    return letters.split(letter, with_room_for_notice(limits)) if limits else [letter]


def _named(match: Match, part: Shown, platform: Platform, asker: str) -> tuple[Shown, ...]:
    if not isinstance(part, Person):
        return (part,)
    if part not in match.people and part.account != asker:
        return (part.name,)  # Their account may be of a platform that the match has left.
    first, second = sorted(name.casefold() for name in match.names)
    alike = second in (f"{first} 1", f"{first} 2") and part in match.players
    return (part, f" ({part.name})") if alike and platform.renames_mentions else (part,)
