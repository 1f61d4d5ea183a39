"""What the referee says to a host who is preparing a pack."""

from collections.abc import Sequence

from referee import games
from referee.api.packs import Report
from referee.api.posts import Block, Bold, Code, Text, count, joined, lines
from referee.ports.channels import Platform
from referee.ports.store import PackSummary

MOST_WARNINGS = 30

NO_PACKS = "You have no packs. Send me one privately, or say !template there for a start."
SERVER_IS_FULL = (
    "This server is full. Its hosts can !forget old packs, and its operator can prune old matches."
)
WHICH_FILES = "I take a pack as xlsx, ods, CSV, TSV or zip, and a picture as PNG, JPEG or HEIC."
WHICH_LETTER = "Send one picture at a time, captioned with its puzzle's letter or with example."
WHICH_TO_FORGET = "name the pack: ", Code("!forget final"), ". ", Code("!packs"), " lists them."


def which_template() -> Text:
    named = (Code(f"!template {game.name}") for game in games.catalogue() if game.packs)
    return "name the game: ", joined(" or ", named), "."


def template(title: str) -> Text:
    return f"Here is a pack for {title}. Write your own over it, and send it back to me here."


def too_large(largest: int) -> str:
    return f"It is over the limit of {largest // 2**20} MB. Make it smaller."


def too_many(most: int) -> str:
    return f"You have {most} packs, which is the limit. Say !packs, and !forget one."


def no_room(most: int) -> str:
    return f"Your packs would pass the limit of {most // 2**20} MB. Say !packs, and !forget one."


def quota_is_used(most: int) -> str:
    return (
        f"Your matches of the last 30 days hold {most // 2**20} MB of content, which is the limit."
    )


def not_fetched(why: str) -> str:
    return f"{why} Send it again."


def no_place(name: str, label: str) -> str:
    return f"Your latest pack, {name}, has no place for a picture {label}."


def not_kept(file: str, why: str) -> Text:
    return lines(Bold(f"I have not kept {file}."), why)


def unchanged(name: str) -> Text:
    return "Your pack ", Code(name), " is as it was."


def kept(name: str, game: str, photos: Sequence[str], *, again: bool) -> Text:
    return (
        (Bold("Replaced" if again else "Kept as"), " ", Code(name)),
        f", for {games.find(game).title}.",
        f" It still uses the photos that you sent for {', '.join(photos)}." if photos else "",
    )


def picture_kept(name: str, label: str) -> Text:
    return Bold(f"Picture {label}"), " is in ", Code(name), "."


def lacking(labels: Sequence[str], faults: str) -> Text:
    if not labels:
        return lines(faults, "A photo captioned with the row's letter will mend that.")
    return (
        f"It still needs {count(len(labels), 'picture')}: {', '.join(labels)}. "
        "Send each as a photo, captioned with its letter."
    )


def ready(name: str, how: Text, warnings: Sequence[str]) -> Text:
    return lines(_warnings(warnings), how, (Code(f"!preview {name}"), " shows what I read."))


def preview(name: str, game: str, how: Text, report: Report, *, more: bool) -> Text:
    return lines(
        (Code(name), f", for {games.find(game).title}:"),
        Block(report.text),
        _warnings(report.warnings),
        how,
        "Here is what the players will see. If the pack has no board, the match gets a new one."
        if more
        else (),
    )


def trial(name: str, answer: str) -> Text:
    return Code(name), ": ", answer


def listing(packs: Sequence[PackSummary]) -> Text:
    if not packs:
        return NO_PACKS
    return lines(Bold("Your packs, latest first"), *map(_entry, packs))


def forgotten(name: str) -> Text:
    return Code(name), " is deleted. A match that was set up with it keeps its own copy."


def _entry(pack: PackSummary) -> Text:
    photos = f", with {count(len(pack.pictures), 'photo')}" if pack.pictures else ""
    return Code(pack.name), f": {games.find(pack.game).title}{photos}"


def to_play(platform: Platform, name: str, game: str, words: Sequence[str]) -> Text:
    if not platform.mixes_matches:  # A host has one room, and a form that opens its match.
        change = Code(" ".join([f"!set pack={name}", *words]))
        return "A match that is waiting on other content takes it with ", change, "."
    command = " ".join([f"!new {game} @one @other pack={name}", *words])
    return lines("To play it, say this in the room, with your players' names:", Code(command))


def _warnings(warnings: Sequence[str]) -> Text:
    if not warnings:
        return "I found nothing wrong."
    rest = len(warnings) - MOST_WARNINGS
    return lines(
        f"It can be played, with {count(len(warnings), 'warning')}:",
        *(f"• {warning}" for warning in warnings[:MOST_WARNINGS]),
        f"And {rest} more." if rest > 0 else (),
    )


def name_is_taken(name: str) -> str:
    return (
        f"You have a different pack called {name} here, and a later game would play that one. "
        f"To replace it, send me the right file with the caption {name}."
    )
