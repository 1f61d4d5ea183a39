"""What the referee says in chat when no match is speaking."""

from collections.abc import Iterable

from referee import games
from referee.api.posts import Bold, Code, Seat, Text, joined, lines
from referee.errors import quoted
from referee.match.command import Command, Trait, Where
from referee.match.model import Match

HELLO = (
    "Hello! I can reach you here now. To play the computer, say ",
    Code("!practice mystery-sign"),
    ".",
)
NO_MATCH = "there is no match here. ", Code("!help"), " says how to set one up."
SEVERAL_MATCHES = "you are in more than one match, so say that in its room."
WHICH_PRACTICE = (
    "name the game: ",
    joined(" or ", (Code(f"!practice {game}") for game in games.BUNDLED)),
    ". Add easy, medium or hard to choose my strength.",
)
PRACTISE_IN_PRIVATE = "only a listed host may take a room. Say that to me privately instead."
PRACTICE_IS_ALONE = "practice is against the computer. To play a person, say ", Code("!new"), "."
ENGAGED = "you are in a match that has started. You can practise once it is over."
NO_PACK_IN_PRACTICE = "in chat, the computer plays only on the bundled content. Leave out pack."
ROOMS_ONLY = "say that in the room where the match is to be played."
IN_PRIVATE = "say that to me privately."
UNFIT_PACK = "that pack cannot be played with those settings. I have told you why in private."
NOT_A_HOST = "only the hosts listed on this server may set up a match or prepare a pack."
ANONYMOUS = "I cannot tell who sent that. Post as yourself, not anonymously."
BAD_CODE = "that code does nothing. It is mistyped, used or expired. The host can ask for new ones."
SEATED_ALREADY = "you have the other seat. This code is for your opponent."
OTHER_PLATFORM = "that code is for a match on another platform. Use it there."
EARLY = "noted. You have the seat once the host says ", Code("!claim CODE"), " on this platform."
HOST_FIRST = "wait for the host's ", Code("!claim CODE"), ", then use your code again."
EXPOSED = " The code still works, and anyone here can now use it. The host can issue new ones."
TOO_OFTEN = "that is too many new matches. Wait half a minute."
STORE_FAULT = "the server cannot use its database just now. Its log says why."
NEEDS_CODE = "give the code that you were sent, as in ", Code("!claim CODE"), "."
FIXED_CONTENT = "this match was set up from a file, so its settings are fixed."
NO_SERIES = "no series is waiting for its next game here."
WHICH_SERIES = (
    "write it as ",
    Code("!new series 3 mystery-sign/garnet biggest-brain @one @other"),
    ", with an odd number up to 15.",
)
SERIES_GOES_ON = "a series is under way here. Its host or players can say ", Code("!next"), "."
WHICH_SETTING = "write it as ", Code("!set key=value"), ". The game's manual lists the settings."
RECORD = "here is the match as the room saw it. Open it in a browser."
REVEALED_RECORD = "here is the match as a page, and as a proof for ", Code("referee verify"), "."
FAULT = "I hit an error of my own, and that had no effect. The log says where."


def help_card(commands: Iterable[Command]) -> Text:
    return lines(
        (Bold("I referee two-player matches."), " Set one up in a room, and you are its host:"),
        *(Code(f"!new {game} @one @other") for game in games.installed()),
        ("Leave out the names, and players take a seat with ", Code("!join"), "."),
        ("A rule set and settings may follow, as in ", Code("garnet rounds=5"), "."),
        (Code("!new series 3 mystery-sign biggest-brain"), " is a best of three."),
        *(
            (Code(c.example), " (privately)" * (c.where is Where.PRIVATE), f": {c.summary}.")
            for c in commands
            if Trait.NO_MATCH in c.traits and c.name not in ("new", "help")
        ),
    )


def which_game() -> Text:
    return "name the game: ", joined(" or ", (Code(f"!new {g}") for g in games.installed())), "."


def which_strength(word: str, rule_sets: Iterable[str]) -> str:
    return (
        f"{quoted(word)} is neither a strength (easy, medium or hard) "
        f"nor a rule set ({', '.join(rule_sets)})."
    )


def moving_secretly_elsewhere(seat: Seat) -> Text:
    return seat, " is playing another match with secret moves. That must end or pause first."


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
