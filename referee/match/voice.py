"""What the referee says about a match, whatever its game."""

from collections.abc import Iterable, Mapping
from difflib import get_close_matches

from referee.game import Refusal, Timer
from referee.match.events import Said
from referee.match.model import Cause, Finished, Match, Paused, Ready
from referee.posts import Bold, Code, Mention, Need, Post, Role, Seat, Text, duration, joined, lines

OVER = "The match is over."
NOT_STARTED = "The match has not started yet."
HOST = Mention(Role.HOST)
FAULT = Post(
    "fault",
    "I hit an error of my own, so the last message or timer had no effect. The log says where.",
    to=Role.HOST,
    need=Need.ASIDE,
)


def title(match: Match) -> Text:
    return Bold(match.game.title), f" ({match.setup.rule_set})\n"


def welcome(match: Match) -> Post:
    return Post(
        "welcome",
        (
            title(match),
            (Seat.FIRST, " against ", Seat.SECOND, ".\n"),
            match.game.how_to_play(),
            ("\n", Code("!rules"), " has the rules and ", Code("!help"), " the commands."),
        ),
    )


def help_card(match: Match, commands: Mapping[str, Iterable[str]]) -> Text:
    return lines(
        match.game.how_to_play(),
        *(
            (Bold(f"{who}:"), " ", joined(" ", (Code(f"!{name}") for name in names)))
            for who, names in commands.items()
        ),
    )


def status(match: Match) -> Text:
    where = match.game.position(match.state, match.clock)
    match match.status:
        case Ready():
            return lines(where, (HOST, ", say ", Code("!start"), " when everyone is ready."))
        case Paused(cause):
            return lines(where, (Bold("Paused."), " ", why_paused(match, cause)))
        case Finished(winner):
            return lines(match.game.headline(match.state), _result(winner))
        case _:
            return where


def position(match: Match, lead: Text = ()) -> Post:
    return Post("position", lines(lead, status(match)))


def why_paused(match: Match, cause: Cause) -> Text:
    if cause is Cause.GAME:
        return match.game.needs_host(match.state)
    lead = {
        Cause.FAULT: "The referee hit an error. ",
        Cause.IDLE: "Nobody seems to be here. ",
    }.get(cause, "")
    players = (" or both players say ", Code("!ready")) if cause.players_may_resume else ()
    return lead, "The clock stands still until the host says ", Code("!resume"), players, "."


def paused(match: Match, cause: Cause) -> Post:
    return Post("paused", (Bold("Paused."), " ", why_paused(match, cause)))


def finished(winner: Seat | None, how: Text) -> Post:
    return Post("finished", joined(" ", (how, _result(winner))))


def _result(winner: Seat | None) -> Text:
    return "There is no winner." if winner is None else (Mention(winner), Bold(" wins the match!"))


def warning(timer: Timer) -> Post:
    who = joined(", ", map(Mention, timer.asked))
    left = f"{duration(timer.warning)} left for {timer.label}."
    return Post("warning", joined(": ", (who, left)), need=Need.ASIDE)


def start_warning(lost: Text) -> Post:
    return Post("warning", (lost, " ", HOST, ", say ", Code("!start"), " again to start anyway."))


def ready_to_start(seat: Seat) -> Post:
    text = seat, " is ready. The host starts the match with ", Code("!start"), "."
    return Post("ready", text, need=Need.REPLY)


def ready_to_resume(seat: Seat) -> Post:
    text = seat, " is ready. ", Mention(seat.other), ", say ", Code("!ready"), " to go on."
    return Post("ready", text, need=Need.REPLY)


def no_such_command(name: str, known: Iterable[str]) -> Text:
    nearest = get_close_matches(name[:20], known, n=1, cutoff=0.7)
    cure = (
        ("Did you mean ", Code(f"!{nearest[0]}"), "?") if nearest else ("Try ", Code("!help"), ".")
    )
    return "I don't know ", Code(f"!{name[:20]}"), ". ", cure


def reply(said: Said, kind: str, text: Text) -> Post:
    return Post(kind, text, said.sender if said.private else Role.PUBLIC, Need.REPLY)


def refused(said: Said, refusal: Refusal) -> Post:
    verdict = type(refusal).verdict
    return reply(said, "refused", (Mention(said.sender), f", {verdict}. ", refusal.reason))
