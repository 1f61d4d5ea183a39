"""What the referee says in chat when no match is speaking."""

from referee.games import GAMES
from referee.match.model import Match
from referee.posts import Bold, Code, Text, joined, lines

HELP = lines(
    (Bold("I referee two-player matches."), " Set one up in a room, and you are its host:"),
    *(Code(f"!new {game} @one @other") for game in GAMES),
    ("Leave out the names, and players take a seat with ", Code("!join"), "."),
    ("A rule set and settings may follow, as in ", Code("garnet rounds=5"), "."),
)
HELLO = "Hello! I can reach you here now. Your moves go in the game room."
NO_MATCH = "there is no match here. ", Code("!help"), " says how to set one up."
SEVERAL_MATCHES = "you are in more than one match, so say that in its room."
WHICH_GAME = "name the game: ", joined(" or ", (Code(f"!new {game}") for game in GAMES)), "."
ROOMS_ONLY = "say that in the room where the match is to be played."
NOT_A_HOST = "only the hosts listed on this server may set up a match."
NO_REMATCH = "a rematch is for the host and players of the match that has just ended here."
ANONYMOUS = "I cannot tell who sent that. Post as yourself, not anonymously."
BAD_CODE = "that code does nothing. It is mistyped, used or expired. The host can ask for new ones."
SEATED_ALREADY = "you have the other seat. This code is for your opponent."
OTHER_PLATFORM = "that code is for a match on another platform. Use it there."
EARLY = "you are in. The match comes over when the host says ", Code("!claim CODE"), "."
NEEDS_CODE = "give the code that you were sent, as in ", Code("!claim CODE"), "."
FIXED_CONTENT = "This match was set up from a file, so its settings are fixed."
WHICH_SETTING = (
    "Give a setting, as in ",
    Code("!set wait_time=30"),
    " or ",
    Code("!set rounds=5"),
    ".",
)
FAULT = "I hit an error of my own, and that had no effect. The log says where."


def room_is_busy(match: Match) -> Text:
    return (
        f"this room has a match already. Its host, {match.host.name}, can ",
        Code("!abort"),
        " it.",
    )


def moved_away(match: Match, title: str) -> Text:
    return f"The match between {' and '.join(match.names)} has moved to another room, on {title}."


def cannot_check(title: str) -> str:
    return f"{title} did not answer when I checked. Try again in a moment."
