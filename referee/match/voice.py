"""What the referee says about a match, whatever its game."""

from collections.abc import Iterable
from datetime import UTC, datetime
from difflib import get_close_matches

from referee.api.game import Refusal, Timer
from referee.api.posts import (
    Bold,
    Code,
    Mention,
    Millis,
    Need,
    Person,
    Picture,
    Post,
    Role,
    Seat,
    Text,
    duration,
    flatten,
    joined,
    lines,
)
from referee.api.reserve import clock_of
from referee.api.sealed import SealsContent
from referee.errors import quoted
from referee.match import model, reserves
from referee.match.command import Command, Who
from referee.match.events import LONGEST_MESSAGE, Said
from referee.match.manners import Start
from referee.match.model import Cause, Finished, Match, Paused, Ready, Vacancy
from referee.match.readings import Call

OVER = "The match is over."
NOT_STARTED = "The match has not started yet."
TOO_LONG = f"I read messages of up to {LONGEST_MESSAGE:,} characters."
OTHER_SIDE = "You have had the other seat. This code is for your opponent."
CODE_FOR_OPPONENT = "You play, so I cannot give you your opponent's code. They must join first."
ONE_AT_A_TIME = "Send one command at a time."
NOT_IN_PRACTICE = " has no use against the computer."
ONLY_IN_PRACTICE = " is only for practice against the computer."
PRACTICE_IS_STILL = "That is for your practice, which is not running."
NOT_IN_THIS_GAME = " has no use in this game."
ONLY_IN_CHAT = " works only in chat. Here, Ctrl-C leaves. See ", Code("referee --help"), "."
HEAD = Code("HEAD")
"""Stands for the hash of the last entry, which covers the post that gives it."""
HOST = Mention(Role.HOST)
SUBMISSIONS_CLOSED = Post(
    "channel",
    (
        "The players have changed, so I no longer use any submission channel. ",
        "Name yours again with ",
        Code("!submissions"),
        ".",
    ),
    need=Need.ASIDE,
)
TIMEOUT_CAN_BE_UNDONE = Post(
    "timeout",
    ("The host can give the time back with ", Code("!undo timeout"), "."),
    need=Need.ASIDE,
)
LOST_ON_TIME = "Your time has run out, and the match is over."
DISMISSED = Post(
    "finished", "This match is off, as its fixture has changed or moved. See the lobby."
)
NOT_A_MOVE = "That is not a move, so nothing is played.\n"
FAULT = Post(
    "fault",
    "I hit an error of my own, so the last message or timer had no effect. The log says where.",
    to=Role.HOST,
    need=Need.ASIDE,
)


def title(match: Match) -> Text:
    pack = f", from {match.setup.pack}" if match.setup.pack and match.venue.is_chat else ""
    billed = f" · {match.billing.label}" if match.billing else ""
    return Bold(match.game.title), f" ({match.setup.rule_set}{pack}){billed}\n"


def welcome(match: Match) -> Post:
    return Post(
        "welcome",
        (
            title(match),
            (Seat.FIRST, " against ", Seat.SECOND, ".\n"),
            _practice(match),
            match.game.how_to_play(),
            ("\n", Code("!rules"), " has the rules and ", Code("!help"), " the commands."),
        ),
    )


def _practice(match: Match) -> Text:
    if not (computer := match.computer):
        return ()
    return f"This is practice against a computer program, set to {computer.strength}.\n"


def skipped(span: Millis) -> Post:
    return Post("ruling", f"Skipping {duration(span)}.", need=Need.ASIDE)


def computer_said(seat: Seat, text: str) -> Post:
    return Post("computer", (seat, ": ", Code(text)), need=Need.ASIDE)


def status(match: Match, where: Text | None = None) -> Text:
    """`where` stands in for the game's position."""
    return lines(series_score(match), _status(match, _position(match) if where is None else where))


def _position(match: Match) -> Text:
    position, clock = match.game.position(match.state, match.now), clock_of(match.state)
    return lines(position, reserves.standing(clock, match.now)) if clock else position


def _status(match: Match, where: Text) -> Text:
    match match.status:
        case Ready():
            return lines(where, _what_next(match))
        case Paused(cause):
            return lines((Bold("Paused."), " ", why_paused(match, cause)), where)
        case Finished():
            pictures = (part for part in flatten(where) if isinstance(part, Picture))
            return lines(match.game.headline(match.state), *pictures, result(match))
        case _:
            return where


def _what_next(match: Match) -> Text:
    if match.vacancies:
        return vacancies(match)
    if isinstance(match.status, Paused):
        return why_paused(match, match.status.cause)
    if match.computer:
        return "Say ", Code("!start"), " when you are ready."
    if match.manners.start is Start.READY:
        return (
            joined(" and ", map(Mention, Seat)),
            ", I start when you both say ",
            Code("!ready"),
            ".",
        )
    return HOST, ", say ", Code("!start"), " when everyone is ready."


def vacancies(match: Match) -> Text:
    def call(vacancy: Vacancy) -> Text:
        if vacancy.by_code:
            where = " with the code from where the match was."
            return vacancy.name, ", say ", Code("!join CODE"), where
        if vacancy.handle:
            return f"@{vacancy.handle}, say ", Code("!join"), " to take your seat."
        return "To play, say ", Code("!join"), "."

    return lines(*dict.fromkeys(map(call, match.vacancies.values())))


def position(match: Match, lead: Text = ()) -> Post:
    return Post("position", lines(lead, status(match)))


def why_paused(match: Match, cause: Cause) -> Text:
    if cause is Cause.GAME:
        return match.needs_host
    if match.vacancies:
        return vacancies(match)
    if cause is Cause.ENGAGED:
        return "Practice must wait for any other match of yours. Then say ", Code("!resume"), "."
    lead = {
        Cause.FAULT: "The referee hit an error. ",
        Cause.IDLE: "Nobody seems to be here. ",
        Cause.OUTAGE: "I was away for more than a minute. ",
        Cause.MOVING: "The match is moving. ",
    }.get(cause, "")
    if match.computer:
        return lead, "The clock stands still until you say ", Code("!resume"), "."
    players = (" or both players say ", Code("!ready")) if cause.players_may_resume else ()
    return lead, "The clock stands still until the host says ", Code("!resume"), players, "."


def paused(match: Match, cause: Cause) -> Post:
    return Post("paused", (Bold("Paused."), " ", why_paused(match, cause)))


def paused_unattended(match: Match, cause: Cause) -> Post:
    text = Bold("Your match has paused."), " ", why_paused(match, cause)
    return Post("paused", text, Role.HOST, Need.ASIDE)


def manners_set(match: Match, words: str) -> Post:
    then = _what_next(match) if isinstance(match.status, Ready) else ()
    return Post("settings", lines(("Set: ", Code(words)), then), need=Need.ASIDE)


def fingerprint(match: Match) -> Post:
    """A script at the console finds this and the head by their words, so those stay as they are."""
    words = "Fingerprint of the settings and content: "
    if match.venue.is_chat:
        words = "Fingerprint, to prove later that the rules and answers were set in advance: "
    return Post("fingerprint", (words, Code(match.setup.digest)), need=Need.ASIDE)


def finished(match: Match, how: Text) -> list[Post]:
    series = match.series_so_far
    again: tuple[Text, ...] = Code("!rematch"), " sets up another."
    if match.billing:
        again = ("The season goes on in its lobby.",)
    if series and series.winner is None:
        again = Code("!next"), " sets up the next game."
    news = lines(joined(" ", (how, result(match))), series_score(match))
    if match.computer and match.fingerprint and match.is_strict and match.has_debrief:
        shown = "the answers" if isinstance(match.game, SealsContent) else "what was hidden"
        news = lines(news, (Code("!debrief"), f" shows {shown}."))
    reveal: Text = "The host can open the secrets with ", Code("!reveal"), "."
    if not (match.has_debrief or match.game.secret_moves):
        reveal = "The host can make that final, and the record a proof, with ", Code("!reveal"), "."
    proof = lines(("Head of the journal: ", HEAD), reveal)
    if match.venue.is_chat:
        news = lines(news, again, reveal if match.fingerprint else ())
        proof = "Head of the journal, to prove later that no move was changed: ", HEAD
    return [
        Post("finished", news),
        *[Post("head", proof, need=Need.ASIDE)] * bool(match.fingerprint),
    ]


def series_score(match: Match) -> Text:
    if (series := match.series_so_far) is None or (match.billing and series.best_of == 1):
        return ()
    score = joined(", ", ((seat, f" {series.wins[seat]}") for seat in Seat))
    won = () if series.winner is None else (" ", series.winner, Bold(" wins the series!"))
    return f"Series, best of {series.best_of}: ", score, ".", won


def result(match: Match) -> Text:
    if match.winner is not None:
        return Mention(match.winner), Bold(" wins the match!")
    return Bold("The match is a draw.") if match.drawn else "There is no winner."


def over(*, reopens: bool) -> Text:
    return OVER, (" ", Code("!undo"), " reopens it.") * reopens


def stray_words(call: Call) -> Text:
    alone = "Say ", Code(f"!{call.name}"), " by itself if you mean it."
    return f"I don't know what {quoted(call.argument)} adds. ", alone


def knows_secrets(name: str) -> str:
    return f"{name} has seen this match's secrets, and cannot play in it."


def caution(warning: str) -> Post:
    return Post("warning", warning, need=Need.ASIDE)


def label(match: Match) -> str:
    """Tells it from a person's other matches."""
    return f"{match.game.title}, {' against '.join(match.names)} ({match.id})"


def not_theirs(command: Command) -> Text:
    only = {Who.HOST: "the host", Who.PLAYER: "a player"}.get(command.who, "the host and players")
    return f"Only {only} can say ", Code(f"!{command.name}"), "."


def warning(timer: Timer, now: Millis) -> Post:
    who = joined(", ", map(Mention, timer.asked))
    left = f"{duration(timer.ends - now)} left for {timer.label}."
    if timer.ends - now == timer.reserve:
        left = f"your reserve of {duration(timer.reserve)} is now running."
    need = Need.ASIDE if timer.optional else Need.NUDGE
    return Post("warning", joined(": ", (who, left)), need=need)


def start_warning(lost: Text, seat: Seat | None = None) -> Post:
    who, word = (HOST, "!start") if seat is None else (Mention(seat), "!ready")
    return Post("warning", (lost, " ", who, ", say ", Code(word), " again to start anyway."))


def ready_to_start(seat: Seat) -> Post:
    text = seat, " is ready. The host starts the match with ", Code("!start"), "."
    return Post("ready", text, need=Need.REPLY)


def ready_for_other(seat: Seat) -> Post:
    text = seat, " is ready. ", Mention(seat.other), ", say ", Code("!ready"), " to go on."
    return Post("ready", text, need=Need.REPLY)


def seated(match: Match, seat: Seat) -> Post:
    rest = () if match.running else _what_next(match)
    return Post("seated", lines((Mention(seat), f" has seat {seat + 1}."), rest), need=Need.REPLY)


def arrival(match: Match) -> Post:
    news = "The match between ", joined(" and ", Seat), " goes on here."
    return Post("welcome", (title(match), _practice(match), news))


def moving(match: Match, life: Millis) -> list[Post]:
    def letter(voucher: model.Voucher) -> Post:
        who = voucher.grants
        word = "claim" if who is Role.HOST else "join"
        text: Text = "In the new room, say ", Code(f"!{word} {voucher.code}")
        if isinstance(who, Seat) and who in match.vacancies:
            return Post("code", ("Pass this on to ", who, ". ", text), Role.HOST)
        return Post("code", (text, f"\nIt works once, within {duration(life)}."), who)

    stay = Code("!resume" if isinstance(match.status, Paused) else "!start")
    sent = "you" if match.computer else "the host and each player"
    news = (
        (Bold("The match is moving."), f" I have sent {sent} a private code. "),
        ("To stay here after all, the host says ", stay, "."),
    )
    return [*map(letter, match.vouchers), Post("moving", news)]


def puzzles_code(voucher: model.Voucher, life: Millis) -> list[Post]:
    how = f"Add me to the channel for the puzzles. Within {duration(life)}, post there: "
    sent = HOST, ", I have sent you a private code to post in the puzzles channel."
    return [Post("code", (how, Code(f"!puzzles {voucher.code}")), Role.HOST), Post("code", sent)]


def puzzles_moved(match: Match) -> list[Post]:
    if match.venue.puzzles is None:
        return [Post("channel", "The puzzles will come to this room.")]
    here = "The puzzles for ", joined(" against ", Seat), " will come here."
    return [Post("channel", here, Role.PUZZLES), Post("channel", "The puzzles channel is set.")]


def submissions_code(said: Said, life: Millis) -> Post:
    how = f", add me to your channel. Within {duration(life)}, post there: "
    code = Code(f"!submissions {said.vouchers[0].code}")
    return reply(said, "code", (Mention(said.sender), how, code, "\nIt works only for you."))


def submissions_moved(owner: Person, address: str | None) -> Post:
    where = "this channel" if address else "this chat"
    text = Mention(owner), f", your private posts and moves for this match go through {where}."
    return Post("channel", text, owner, Need.ASIDE)


def rooms_made(match: Match) -> list[Post]:
    theirs = (submissions_moved(each.owner, each.address) for each in match.venue.submissions)
    return [puzzles_moved(match)[0], *theirs]


def cannot_reach(to: Role | Seat | Person, cure: str) -> Text:
    where: dict[Role | Seat | Person, Text] = {
        Role.PUBLIC: "I cannot work in the game room. ",
        Role.PUZZLES: "I cannot post in the puzzles channel. ",
    }
    return where.get(to, ("I cannot reach ", Mention(to), " privately. ")), cure


def undeliverable(to: Role | Seat, cure: str) -> Post:
    told = Role.HOST if to is Role.PUBLIC else Role.PUBLIC
    return Post("undeliverable", cannot_reach(to, cure), told, Need.ASIDE)


def given_up(to: Role | Seat, cure: str) -> list[Post]:
    lost = (
        "A post for ",
        to if isinstance(to, Seat) else f"the {to} channel",
        " could not be sent. ",
    )
    mend = " If it was needed, mend the cause, then say ", Code("!recap"), "."
    return [
        Post("undeliverable", (lost, cure, mend), Role.HOST, Need.ASIDE),
        Post("undeliverable", (lost, "I have told the host why."), need=Need.ASIDE),
    ]


def _heard(heard: model.Heard) -> Text:
    time = f"{datetime.fromtimestamp(heard.sent / 1000, UTC):%H:%M:%S.%f}"[:-3].removesuffix(".000")
    return f"{time} " * bool(heard.sent), heard.name, ": ", Code(heard.text), f" → {heard.reading}"


def log(match: Match) -> Text:
    zone = ", with the platform's times in UTC" if match.venue.is_chat else ""
    heading = f"The last messages as I read them{zone}:"
    return lines(heading, *map(_heard, match.log)) if match.log else "Nothing has been said yet."


def straggler(heard: model.Heard) -> Post:
    text = "This reached me after a later message had been judged. Nothing was reversed."
    return Post("straggler", lines(text, _heard(heard)), Role.HOST, Need.ASIDE)


def no_such_command(name: str, known: Iterable[str]) -> Text:
    nearest = get_close_matches(name[:20], known, n=1, cutoff=0.7)
    cure = (
        ("Did you mean ", Code(f"!{nearest[0]}"), "?") if nearest else ("Try ", Code("!help"), ".")
    )
    return "I don't know ", Code(f"!{name[:20]}"), ". ", cure


def reply(said: Said, kind: str, text: Text, *, alone: bool = False) -> Post:
    """With `alone`, it is of no use to the rest of the room."""
    here = Role.ASKER if alone and said.aside else Role.PUBLIC
    return Post(kind, text, said.sender if said.private else here, Need.REPLY)


def did_you_mean(said: Said, move: str) -> Post:
    ask = ", did you mean ", Code(move), "? Nothing is played until you say ", Code("yes"), "."
    return reply(said, "question", (Mention(said.sender), ask))


def question_has_lapsed(said: Said) -> Post:
    text = Mention(said.sender), ", that question has lapsed, so nothing is played. Send the move."
    return reply(said, "question", text)


def nudge(said: Said, command: str) -> Post:
    return reply(said, "question", (Mention(said.sender), ", to do that, say ", Code(command), "."))


def refused(said: Said, refusal: Refusal) -> Post:
    """An obstacle is usually for someone else to clear."""
    text = Mention(said.sender), f", {type(refusal).verdict}. ", refusal.reason
    return reply(said, "refused", text, alone=not said.obstacles)
