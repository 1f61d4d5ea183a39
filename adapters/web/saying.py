"""A page has one input. This decides whether a message is for the room or for the referee alone."""

import re
from collections.abc import Sequence

from adapters.web.platform import WebPlatform
from referee.api.game import Illegal, Refusal
from referee.api.keyboard import tidy
from referee.api.posts import Code, Person, Seat, Text
from referee.api.private import KeepsSecrets
from referee.match import buttons, commands, forgiving
from referee.match.command import Command, Trait, Where, Who
from referee.match.model import Match
from referee.match.readings import Move
from referee.runtime import study

NEED_CHANNELS = {"rooms", "puzzles", "submissions", "season"}
_ONE_ROOM = "This referee has no other room. Stop it, and run ", Code("referee move ID"), "."
_UNMARKED_FIX = (
    "Nobody has seen that. If it is a correction, start it with ",
    Code("!fix"),
    " and a space.",
)
_FOR_ONE = {Trait.QUESTION, Trait.GENERAL, Trait.CONFIDENTIAL}
_LIKE_A_NOTE = re.compile(r"\W*(?:notes?\W+)?([a-z])(?:\Ws|\W+is)?\W*\d", re.IGNORECASE)
_LIKE_A_FIX = re.compile(r"\W*fix\b", re.IGNORECASE)


def unslashed(match: Match | None, text: str) -> str:
    """`/fix` is a command in chat, so it must not be talk here."""
    is_a_command = re.match(r"/[a-z]", tidy(text[:2]), re.IGNORECASE)
    return (
        f"!{text[1:]}" if is_a_command and not (match and forgiving.is_move(match, text)) else text
    )


def objection(platform: WebPlatform, match: Match | None, person: Person, text: str) -> Text:
    """Why it is kept from the core, whose answer would suit only a chat."""
    if not (call := forgiving.call(text)):
        is_a_fix = match and person in match.hosts and _LIKE_A_FIX.match(tidy(text))
        return _UNMARKED_FIX if is_a_fix else ()
    if match and call.name in commands.of_game(type(match.game)):
        return ()
    if call.name in NEED_CHANNELS:
        return Code(f"!{call.name}"), " needs the channels of Discord, Slack or Telegram."
    if call.name == "practice" and not platform.lets_host(person):
        return "A practice is set up on the front page."
    return _ONE_ROOM if call.name == "move" and not platform.url else ()


def moves_in_secret(match: Match | None, person: Person) -> bool:
    """Then even talk is private unless they say otherwise, since it may be a mistyped move."""
    if not match or match.computer or match.finished or not match.fingerprint:
        return False
    return bool(match.game.secret_moves) and person in match.players


def is_private(match: Match | None, person: Person, text: str, *, aloud: bool | None) -> bool:
    """`aloud` is None if their page offered no choice. It may be from before the match changed."""
    call = forgiving.call(text)
    table = commands.table(type(match.game)) if match else commands.COMMANDS
    if call and call.name in table:
        return _is_for_one(table[call.name])
    seat = match.seat_of(person) if match else None
    if (
        match
        and seat is not None
        and (is_secret := _is_a_secret_move(match, seat, text)) is not None
    ):
        return is_secret
    return bool(call) or (moves_in_secret(match, person) if aloud is None else not aloud)


def _is_for_one(command: Command) -> bool:
    only_asks = (
        command.who is Who.ANYONE and not command.step and Trait.NO_MATCH not in command.traits
    )
    return only_asks or command.where is Where.PRIVATE or not _FOR_ONE.isdisjoint(command.traits)


def _is_a_secret_move(match: Match, seat: Seat, text: str) -> bool | None:
    """None if it is no move. One that cannot be read is secret wherever it might be."""
    if not forgiving.is_move(match, text):
        loose = forgiving.move(match, seat, text)
        if not (text := loose.text if isinstance(loose, Move) else loose.meant if loose else ""):
            return None
    try:
        return buttons.is_secret(match, text)
    except Refusal:
        return True


def notes_in(match: Match, person: Person, text: str) -> str:
    """No chat sees a note. `C 658` is refused, since as talk it would tell the opponent."""
    call = forgiving.call(text)
    if call and call.name == "notes":
        return call.argument
    if person not in match.players:
        return ""
    if study.is_a_note(match, text):
        return text
    letter = found[1].upper() if (found := _LIKE_A_NOTE.match(tidy(text))) else None
    if match.finished or letter not in [*match.part(KeepsSecrets).notes]:
        return ""
    if text.startswith("!") or not forgiving.is_move(match, text):
        raise Illegal(
            "That may be an answer, so nobody has seen it. For a note, write it as in ",
            Code(f"{letter} = 82"),
            ". If it is talk, start it with another word.",
        )
    return ""


def with_mentions(text: str, people: Sequence[Person]) -> tuple[str, tuple[Person, ...]]:
    """`@Ann` is a mention of whoever has that name here."""
    named = {person.name.lower(): person for person in people if person.name}
    if not named:
        return text, ()
    names = "|".join(map(re.escape, sorted(named, key=len, reverse=True)))

    def mention(found: re.Match[str]) -> str:
        person = named.get(found[1].lower())
        return f"<@{person.account}>" if person else found[0]

    text = re.sub(rf"(?<!<)@({names})(?!\w)", mention, text, flags=re.IGNORECASE)
    return text, tuple(person for person in people if f"<@{person.account}>" in text)
