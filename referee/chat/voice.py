"""What the referee says in chat when no match is speaking."""

from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from typing import Any

from referee import games
from referee.api.game import Game
from referee.api.posts import SECOND, Bold, Code, Millis, Seat, Text, duration, joined, lines
from referee.errors import quoted
from referee.format.stored import Summary
from referee.match import explaining
from referee.match.buttons import Offer
from referee.match.command import Command, Trait, Where
from referee.match.model import Match
from referee.match.voice import label

MOST_READERS = 12
_PRACTISE = Code(f"!practice {games.EXAMPLE}")
HELLO = (
    "Hello! I can reach you here now. To play the computer, say ",
    _PRACTISE,
    ".",
)
WHICH_GAME = "which game?"
WHO_PLAYS = "who plays?"
STALE_BUTTON = "that button has been used, is out of date or is someone else's. It did nothing."
NEEDS_NEUTRAL_HOST = (
    "This match needs a host who does not play. Name one with ",
    Code("!cohost"),
    ".",
)
EDITED = "an edit does not count. Send your move as a new message."
NOT_YOUR_CODE = "that code is someone else's. Say ", Code("!submissions"), " for your own."
NOT_YOURS_ALONE = "a match is played here, so it cannot be a submission channel."
UNKNOWN_READERS = Bold("Take care:"), " I cannot tell who else can read this channel. Check that."
IS_FOR_SUBMISSIONS = "this is someone's submission channel. Use another."
ROOMS_NEED_HOSTS = (
    "I make rooms only for listed hosts, and this server lists none. See REFEREE_HOSTS."
)
NO_MATCH = (
    "there is no match here. ",
    Code("!new"),
    " sets one up, and ",
    Code("!matches"),
    " finds one of yours.",
)
NOT_ME = "I cannot take part. To play against me, say ", _PRACTISE, "."
NOT_IN_PLAY = "that match is over, or not yours to play or host. Put its id after the command."
ELSEWHERE = "that match is not played here now, so I can only show it."
MOVED_ON = "that match cannot be reopened, since another has taken its room."
WORKING = "I am working on that. It may take a minute."
RECORDING = "I am still making your last record."
PRACTISE_IN_PRIVATE = "only a listed host may take a room. Say that to me privately instead."
PRACTICE_IS_ALONE = "practice is against the computer. To play a person, say ", Code("!new"), "."
ENGAGED = "you are in a match that has started. You can practise once it is over."
NO_PACK_IN_PRACTICE = "in chat, the computer plays only on the bundled content. Leave out pack."
ROOMS_ONLY = "say that in the room where the match is to be played."
IN_PRIVATE = "say that to me privately."
UNFIT_PACK = "that pack cannot be played with those settings. I have told its owner why in private."
NOT_A_HOST = "only the hosts listed on this server may set up a match or prepare a pack."
ANONYMOUS = "I cannot tell who sent that. Post as yourself, not anonymously."
BAD_CODE = "that code does nothing. It is mistyped, used or expired. The host can ask for new ones."
SEATED_ALREADY = "you have the other seat. This code is for your opponent."
OTHER_PLATFORM = "that code is for a match on another platform. Use it there."
EARLY = "noted. You have the seat once the host says ", Code("!claim CODE"), " on this platform."
HOST_FIRST = "wait for the host's ", Code("!claim CODE"), ", then use your code again."
EXPOSED = " The code still works, and anyone here can now use it. The host can issue new ones."
TOO_OFTEN = "that is a lot at once. Wait half a minute."
STORE_FAULT = "the server cannot use its database just now. Its log says why."
NEEDS_CODE = "give the code that you were sent, as in ", Code("!claim CODE"), "."
FIXED_CONTENT = "this match was set up from a file, so its settings are fixed."
NO_REMATCH = (
    "that was a season's match. For its next, say ",
    Code("!play"),
    ", and for a friendly ",
    Code("!new"),
    ".",
)
NO_SERIES = "no series is waiting for its next game here."
WHICH_SERIES = (
    "write it as ",
    Code("!new series 3 GAME/RULES GAME @one @other"),
    ", with an odd number up to 15. Put a rule set after its game, with a slash.",
)
SERIES_GOES_ON = "a series is under way here. Its host or players can say ", Code("!next"), "."
WHICH_SETTING = "write it as ", Code("!set key=value"), ". The game's manual lists the settings."
RECORD = "here is the match as the room saw it. Open it in a browser."
REVEALED_RECORD = "here is the match as a page, and as a proof for ", Code("referee verify"), "."
FAULT = "I hit an error of my own, and that had no effect. The log says where."


def help_card(commands: Iterable[Command]) -> Text:
    return lines(
        (Bold("I referee two-player matches."), " Set one up in a room, and you are its host:"),
        (Code("!new"), " asks you what to set up. Or say it all at once:"),
        Code(f"!new {games.EXAMPLE} @one @other"),
        ("Leave out the names, and players take a seat with ", Code("!join"), "."),
        (
            "A rule set and settings may follow, as in ",
            Code(f"{games.EXAMPLE_RULES} {games.EXAMPLE_SETTING}"),
            ".",
        ),
        (Code(f"!new series 3 {' '.join(games.SERIES)}"), " is a best of three."),
        *(
            (Code(c.example), " (privately)" * (c.where is Where.PRIVATE), f": {c.summary}.")
            for c in commands
            if Trait.NO_MATCH in c.traits
            and Trait.SEASON not in c.traits
            and c.name not in ("new", "help")
        ),
        (Code(f"!rules {games.EXAMPLE}"), " gives a game's rules. ", explaining.MORE),
    )


def catalogue(listed: Iterable[games.Listing]) -> Text:
    def entry(game: games.Listing) -> Text:
        if game.broken:
            return Code(game.name), " is installed, but broken."
        sets = f" Rules: {', '.join(game.rule_sets)}." * (len(game.rule_sets) > 1)
        alone = " No computer." * (not game.computer)
        return Bold(game.title), " ", Code(game.name), f"\n{game.summary}{sets}{alone}".rstrip()

    how = (
        "Put its name after ",
        joined(", ", map(Code, ("!rules", "!practice"))),
        " or ",
        Code("!new"),
    )
    return lines(*map(entry, listed), (how, "."))


def which_practice() -> Text:
    named = (Code(f"!practice {game.name}") for game in games.catalogue() if game.computer)
    return "name the game: ", joined(" or ", named), ". Add easy, medium or hard for my strength."


def which_match(lettered: Iterable[tuple[str, Match]]) -> Text:
    listed = (
        (Bold(letter), f": {label(match)}, hosted by {match.host.name}, {match.status_name}")
        for letter, match in lettered
    )
    return lines("which match is that for? Answer with its letter, and I will do it.", *listed)


def chosen(match: Match) -> Text:
    return f"What you say to me here is now about {label(match)}."


def matches(found: Sequence[tuple[Summary, Millis]]) -> Text:
    if not found:
        return "You have not taken part in any match here."
    days = (f"{datetime.fromtimestamp(at // SECOND, UTC):%d %b %Y}" for _, at in found)
    listed = (
        (Code(match.id), f" {day}, {match.game}, {match.players}: {match.status}")
        for (match, _), day in zip(found, days, strict=True)
    )
    how = (
        "Put an id after ",
        joined(", ", map(Code, ("!status", "!log", "!record", "!reveal", "!debrief"))),
        ".",
    )
    return lines(Bold("Your matches, latest first"), *listed, how)


def no_such_match(typed: str) -> Text:
    return (
        f"{quoted(typed)} is no match of yours or of this room. ",
        Code("!matches"),
        " lists yours.",
    )


def series_has_moved(successor: str) -> Text:
    return "this series has moved on from here. See ", Code(f"!status {successor}"), "."


def left_behind(match: Match) -> Text:
    record, reveal, undo = (Code(f"!{name} {match.id}") for name in ("record", "reveal", "undo"))
    return (
        ("For the match that has just ended, the host can still say ", record, ", ", reveal),
        (" or, until the next one starts, ", undo, "."),
    )


def just_ended(left: Millis) -> Text:
    return f"a match has just ended here, and its host may still undo that. Wait {duration(left)}."


def which_game(command: str) -> Text:
    named = (Code(f"!{command} {game}") for game in games.installed())
    return "name the game: ", joined(" or ", named), "."


def general_settings() -> Text:
    named = (Code(f"!settings {game}") for game in games.installed())
    return lines(
        ("Settings follow ", Code("!new"), " or ", Code("!set"), ". Any match has these:"),
        (Code("posts=quiet"), " edits what it can, and ", Code("posts=full"), " posts it all."),
        (Code("start=host"), " waits for the host, and ", Code("start=ready"), " for the players."),
        ("For a game's own, say ", joined(" or ", named), "."),
    )


def which_rules(game: str) -> Text:
    return "which rules? ", Code(f"!rules {game} NAME"), " explains each."


def rule_sets(game: type[Game[Any, Any]], shown: str) -> Text:
    others = ", ".join(name for name in game.rule_sets if name != shown)
    return Bold(game.title), f" ({shown})", f". Other rule sets: {others}." * bool(others)


def not_your_button(offer: Offer) -> Text:
    if offer.people is None:
        return "you have done that already."
    *others, last = sorted({person.name for person in offer.people})
    names = f"{', '.join(others)} or {last}" if others else last
    return f"only {names} can press {offer.label} now."


def read_by_a_rival(name: str, owner: str) -> str:
    return (
        f"{name} can read {owner}'s submission channel, and would see secrets. Remove {name} from "
        f"it, or {owner} can use another, or none with !submissions off."
    )


def also_read_by(names: Sequence[str]) -> Text:
    more = f", and {len(names) - MOST_READERS} more" * (len(names) > MOST_READERS)
    who = ", ".join(names[:MOST_READERS]) + more
    if not names:
        return "I find nobody else who can read this channel."
    return Bold("Take care:"), f" your secrets in this channel can also be read by {who}."


def rooms_made(name: str, caveat: str) -> Text:
    return lines(
        f"The match goes on in a room of its own, {name}. I have mentioned you there.", caveat
    )


def unfit_for_series(pack: str) -> str:
    return f"no game of this series is left for the pack {pack}. Each pack is played once."


def pack_left_behind(pack: str, why: str) -> str:
    return f"your pack {pack} could not come with the match. {why}"


def pack_is_gone(pack: str) -> str:
    return f"this game was to use the pack {pack}. Its host must send me that again."


def which_strength(word: str, rule_sets: Iterable[str]) -> str:
    return (
        f"{quoted(word)} is neither a strength (easy, medium or hard) "
        f"nor a rule set ({', '.join(rule_sets)})."
    )


def moving_secretly_elsewhere(seat: Seat, other: Match) -> Text:
    cure = "That must end or pause first. They can send me ", Code("!resign"), " privately."
    return seat, f" is playing another match with secret moves, hosted by {other.host.name}. ", cure


def room_is_busy(match: Match) -> Text:
    if match.venue.private:
        return "you are practising here already. ", Code("!resign"), " ends that match."
    return (
        f"this room has a match already. Its host, {match.host.name}, can ",
        Code("!abort"),
        " it.",
    )


def moved_away(match: Match, title: str) -> Text:
    return f"The match between {' and '.join(match.names)} has moved to another room, on {title}."


def cannot_check(title: str) -> str:
    return f"{title} did not answer when I checked. Try again in a moment."


def too_many_matches(most: int) -> str:
    return f"you host {most} unfinished matches, which is the limit. Finish or abort one."


def too_fast(most: int) -> str:
    return f"I read {most} messages from one person in half a minute, and ignore the rest."


NO_PAGES = "this referee has no web pages. Whoever runs it can set ", Code("REFEREE_WEB"), "."
NOT_YOUR_LINK = "only the host can replace the link. ", Code("!watch"), " by itself gives it."


def watch_at(link: str) -> Text:
    return f"Anyone with this link can watch:\n{link}"


def or_in_a_browser(url: str) -> Text:
    return f"To go on in a browser, everyone enters their code here:\n{url}"
