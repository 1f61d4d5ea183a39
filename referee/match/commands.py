"""Every command, in one table. The router, help, the record and the manual all read it.

To add a command, write its step or its errand, and give it a row. A journal that holds a `Call`
replays it through its row for good, so never rename a command or take one away.
"""

from collections import ChainMap
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any

from attrs import evolve

from referee import games
from referee.api.commands import HostCommand, Question, TakesCommands
from referee.api.computer import HasComputer
from referee.api.game import Game, Illegal, Refusal, Unreadable
from referee.api.packs import TakesPacks
from referee.api.posts import Code, Person, Role, Seat, Text
from referee.api.private import KeepsSecrets
from referee.api.reserve import clock_of
from referee.api.sealed import SealsContent
from referee.api.showing import Presents
from referee.match import explaining, questions, ruling_voice, rulings, steering, undoing, voice
from referee.match.command import Command, Trait, Where, Who
from referee.match.events import Said
from referee.match.model import Match, Outcome, Proposal
from referee.match.readings import Call


def obey(match: Match, said: Said, call: Call) -> Outcome:
    command = table(type(match.game))[call.name]
    assert command.step
    if reason := objection(match, command, said.sender) or said.obstacles:
        raise Illegal(reason)
    if match.is_strict and not command.understands(call.argument):
        raise Unreadable(voice.stray_words(call))
    outcome = command.step(match, said, call).after(*map(voice.caution, said.warnings))
    if Trait.AGREED in command.traits and match.needs_agreement(said.sender):
        seat = match.side_of(said.sender)
        assert seat is not None
        # It was run only to see that it would be allowed.
        proposal, open_ = Proposal(seat, str(call), said.mentions), match.proposal
        if match.is_strict and match.venue.is_chat and open_ not in (None, proposal):
            proposal = evolve(proposal, replaces=True)
        return match.saying(ruling_voice.proposed(match, seat, proposal.text), proposal=proposal)
    is_unanswered = not any(post.to in (said.sender, Role.HOST) for post in outcome.posts)
    if (
        said.private
        and match.venue.is_chat
        and Trait.INTERVENES in command.traits
        and is_unanswered
    ):
        return outcome.after(voice.reply(said, "done", "Done."))  # It names the match.
    return outcome


def objection(match: Match, command: Command, person: Person) -> Text:
    """Why this person cannot say this now, whatever its step would make of it."""
    if not command.who.includes(match, person):
        return voice.not_theirs(command)
    if match.finished and not (command.who is Who.ANYONE or Trait.AFTER_FINISH in command.traits):
        return voice.over(reopens=command.who is Who.HOST and not match.revealed)
    if Trait.PRACTICE in command.traits and not match.running:
        return voice.PRACTICE_IS_STILL
    return ()


def recalls(match: Match, said: Said) -> bool:
    """Whether judging this takes a replay. What will be refused anyway does not."""
    call = said.reading if isinstance(said.reading, Call) else None
    command = call and offered(match, call.name)
    if not (command and Trait.RECALLS in command.traits) or objection(match, command, said.sender):
        return False
    proposal = match.proposal
    return command.step is not _agree or bool(
        proposal and proposal.by is not match.seat_of(said.sender)
    )


def table(game: type[Game[Any, Any]]) -> Mapping[str, Command]:
    return ChainMap(of_game(game), COMMANDS)


@cache
def of_game(game: type[Game[Any, Any]]) -> dict[str, Command]:
    def row(own: HostCommand | Question) -> Command:
        if isinstance(own, Question):
            return Command(
                own.example, Who.ANYONE, own.summary, questions.ask_game, traits=[Trait.QUESTION]
            )
        traits: tuple[Trait, ...] = (*_RULING, Trait.CONFIDENTIAL) if own.private else _RULING
        traits += (Trait.PRACTICE,) * own.practice
        return Command(own.example, Who.HOST, own.summary, rulings.tell_game, traits=traits)

    return _by_name(*map(row, game.commands if issubclass(game, TakesCommands) else ()))


@cache
def everywhere() -> dict[str, Command]:
    """Those of any match, and those of each game that is installed."""
    own = (of_game(games.find(game.name)) for game in games.catalogue() if not game.broken)
    return COMMANDS | {n: c for n, c in ChainMap(*own).items() if n not in COMMANDS}


def offered(match: Match, name: str) -> Command | None:
    """A command that this match can be told, as it is played now."""
    command = table(type(match.game)).get(name)
    return command if command and command.step and not _unfit(match, command) else None


def known(match: Match) -> dict[str, Command]:
    """All that can be said where this match is played."""
    rows = table(type(match.game)).items()
    found = {name: c for name, c in rows if c.suits(match) and not _unfit(match, c)}
    if how := match.part(SealsContent).how_to_fix:
        found["fix"] = evolve(found["fix"], more=how)
    return found


def why_unknown(match: Match, name: str) -> Refusal:
    if (command := table(type(match.game)).get(name)) and (reason := _unfit(match, command)):
        return Illegal(Code(f"!{name}"), reason)
    others = (n for n, c in known(match).items() if n != name and c.where is not Where.PRIVATE)
    return Unreadable(voice.no_such_command(name, others))


def _unfit(match: Match, command: Command) -> Text:
    if Trait.NO_COMPUTER in command.traits and match.computer:
        return voice.NOT_IN_PRACTICE
    if Trait.PRACTICE in command.traits and not match.computer:
        return voice.ONLY_IN_PRACTICE
    return () if command.where is Where.ANYWHERE or match.venue.is_chat else voice.ONLY_IN_CHAT


# The two steps that read the table


def _help(match: Match, said: Said, call: Call) -> Outcome:
    text = explaining.on_command(call.argument, known(match)) or explaining.overview(
        match, known(match).values()
    )
    return match.saying(voice.reply(said, "help", text, alone=True))


def _agree(match: Match, said: Said, call: Call) -> Outcome:
    seat, proposal = Seat(match.players.index(said.sender)), match.proposal
    if not proposal or proposal.by is seat:
        raise Illegal("Your opponent has no proposal open.")
    if proposal.replaces:
        again = ruling_voice.proposal_changed(seat, proposal.text)
        return match.saying(again, proposal=evolve(proposal, replaces=False))
    asked = Call(*proposal.text.removeprefix("!").split(" ", 1))
    step = table(type(match.game))[asked.name].step
    assert step
    outcome = step(evolve(match, proposal=None), evolve(said, mentions=proposal.mentions), asked)
    return outcome.after(ruling_voice.agreed(seat))


def _by_name(*commands: Command) -> dict[str, Command]:
    return {command.name: command for command in commands}


def _game_is(kind: type) -> Callable[[Match], bool]:
    return lambda match: isinstance(match.game, kind)


def _hands_out(match: Match) -> bool:
    return type(match.part(Presents)).handouts is not Presents.handouts


_GAME = games.EXAMPLE
_AND_RULES = f"{_GAME} {games.EXAMPLE_RULES}"
_RULING = (Trait.INTERVENES, Trait.AGREED)
_REOPENS = (Trait.AFTER_FINISH, Trait.RECALLS, Trait.TAKES_ID)
_ABOUT_PACKS: dict[str, Any] = {
    "where": Where.PRIVATE,
    "traits": [Trait.NO_MATCH],
    "suits": _game_is(TakesPacks),
}

_OF_SEASON: dict[str, Any] = {
    "where": Where.CHAT,
    "traits": [Trait.NO_MATCH, Trait.SEASON, Trait.TAKES_WORDS],
    "suits": lambda match: match.billing,
}

# fmt: off
COMMANDS = _by_name(
    Command("!help", Who.ANYONE, "Says what to type, or with a command's name explains that",
            _help, "asking:help_with", traits=[Trait.NO_MATCH, Trait.GENERAL, Trait.TAKES_WORDS]),
    Command("!rules", Who.ANYONE, "Gives the rules, worded from this match's settings",
            questions.rules, "asking:rules", traits=[Trait.QUESTION, Trait.GENERAL],
            more=f"In chat, !rules {_AND_RULES} gives those of any game and rule set."),
    Command("!settings", Who.ANYONE, "Lists this match's settings",
            questions.settings, "asking:settings", traits=[Trait.QUESTION, Trait.GENERAL],
            more=f"In chat, !settings {_AND_RULES} lists those of any game and rule set."),
    Command("!status", Who.ANYONE, "Shows the position and the time left",
            questions.status, traits=[Trait.QUESTION, Trait.TAKES_ID]),
    Command("!recap", Who.ANYONE, "Shows what has been handed out, and then the position",
            questions.recap, traits=[Trait.QUESTION], suits=_hands_out),
    Command("!log", Who.ANYONE, "Shows the last eight messages, and how each was read",
            questions.log, traits=[Trait.QUESTION, Trait.TAKES_ID]),
    Command("!join", Who.ANYONE, "Takes an open seat, or with a code your seat after a move",
            steering.join, where=Where.CHAT, traits=[Trait.NO_COMPUTER, Trait.TAKES_CODE]),
    Command("!record", Who.ANYONE, "Sends the record of the match",
            errand="records:send", where=Where.CHAT, traits=[Trait.TAKES_ID]),
    Command("!debrief", Who.ANYONE, "After the finish, shows the answers and what was within reach",
            errand="studying:debrief", traits=[Trait.TAKES_ID], suits=lambda m: m.has_debrief,
            more="In a match between people, it waits for !reveal."),
    Command("!watch", Who.ANYONE, "Gives the link to a live page of the match, or of the season",
            errand="watching:link", where=Where.CHAT, traits=[Trait.NO_MATCH], keyword="new",
            more="From the host, !watch new replaces the link."),
    Command("!games", Who.ANYONE, "Lists the games that can be played here",
            errand="asking:list_games", where=Where.CHAT, traits=[Trait.NO_MATCH]),
    Command("!matches", Who.ANYONE, "Lists your matches, with their ids",
            errand="records:listing", where=Where.CHAT, traits=[Trait.NO_MATCH]),
    Command("!match ID", Who.ANYONE, "Picks the match that your private messages are about",
            errand="records:choose", where=Where.PRIVATE, traits=[Trait.TAKES_ID]),
    Command(f"!practice {_GAME} easy", Who.ANYONE, "Starts a match against the computer",
            errand="practice:begin", where=Where.CHAT, traits=[Trait.NO_MATCH],
            suits=_game_is(HasComputer)),
    Command("!claim CODE", Who.ANYONE, "Brings a match that is moving to this room",
            errand="codes:claim", where=Where.CHAT, traits=[Trait.NO_MATCH, Trait.TAKES_CODE]),
    Command("!hello", Who.ANYONE, "Shows that the referee can reach you",
            errand="starting:hello", where=Where.PRIVATE, traits=[Trait.NO_MATCH]),

    Command("!ready", Who.PLAYER, "From both, ends a break, or a pause that the host did not call",
            steering.ready, "starting:ready", more="With start=ready, it also starts the match."),
    Command("!resign", Who.PLAYER, "Gives the opponent the match",
            steering.resign, traits=[Trait.FINAL]),
    Command("!notes", Who.PLAYER, "Privately lists your notes. Make one by sending A = 82",
            errand="studying:notes", suits=lambda match: match.part(KeepsSecrets).notes,
            traits=[Trait.QUESTION, Trait.TAKES_WORDS, Trait.AFTER_FINISH],
            more="A note is never checked, shown to anyone else or recorded. A = clears one."),
    Command("!now", Who.PLAYER, "Against the computer, skips the wait for whatever comes next",
            steering.hurry, traits=[Trait.PRACTICE], suits=steering.can_hurry),
    Command("!challenge", Who.PLAYER, "Pauses the match and calls the host, twice a match",
            rulings.challenge, traits=[Trait.NO_COMPUTER]),
    Command("!agree", Who.PLAYER, "Allows the ruling that an opponent who also hosts has proposed",
            _agree, "rooms:reopen", traits=[*_REOPENS, Trait.NO_COMPUTER, Trait.INTERVENES]),

    Command("!start", Who.HOST, "Starts a match that is waiting",
            steering.start, "starting:start"),
    Command("!set KEY=VALUE", Who.HOST,
            "Changes the settings, rules or pack before the start",
            steering.change_settings, "opening:change_settings", Where.CHAT,
            more="!settings lists them. At any time, posts=full makes every post a new message, "
                 "and posts=quiet edits what it can. start=ready lets the players start."),
    Command("!rooms", Who.HOST, "Makes a game room, a puzzles channel and two submission channels",
            steering.take_rooms, "channels:make", Where.ROOM, [Trait.NO_COMPUTER],
            more="It is for Slack and Discord, once both seats are taken."),
    Command("!puzzles", Who.HOST, "Sends you a code to post in the channel for the puzzles",
            steering.puzzles, "codes:puzzles", Where.CHAT,
            [Trait.INTERVENES, Trait.TAKES_CODE, Trait.TAKES_WORDS], suits=_hands_out),
    Command("!move", Who.HOST, "Sends the codes that take the match to another room or platform",
            steering.move, "codes:move", Where.CHAT, [Trait.INTERVENES]),
    Command("!pause", Who.HOST, "Stops the clock. Moves are refused meanwhile",
            steering.pause, traits=[Trait.INTERVENES]),
    Command("!resume", Who.HOST, "Starts the clock again",
            steering.resume, "starting:resume", traits=[Trait.INTERVENES]),
    Command("!undo", Who.HOST, "Takes back the last move or ruling. !undo timeout: a timeout",
            undoing.undo, "rooms:reopen", traits=[*_RULING, *_REOPENS], keyword=undoing.TIMEOUT,
            more="It pauses the match, even after the finish. Say it again to go further back, "
                 "and then !resume. !undo timeout takes back only a timeout, and starts that "
                 "wait again."),
    Command("!time +30", Who.HOST, "Lengthens the turn, or a named player's reserve",
            rulings.time, traits=_RULING, suits=lambda match: clock_of(match.state),
            more="As in !time @Ann +60. A minus shortens it."),
    Command("!sub @Bob @Cat", Who.HOST, "Gives a player's seat to someone else",
            rulings.sub, "opening:look_up", traits=[*_RULING, Trait.NO_COMPUTER]),
    Command("!cohost @Cat", Who.HOST, "Adds a host",
            rulings.cohost, "opening:look_up", traits=[*_RULING, Trait.NO_COMPUTER]),
    Command("!winner @Ann", Who.HOST, "Ends the match. With draw for a name, it is a draw",
            rulings.winner, traits=_RULING),
    Command("!abort", Who.HOST, "Calls the match off",
            rulings.abort, traits=[*_RULING, Trait.TAKES_ID, Trait.FINAL]),
    Command("!fix WHAT", Who.HOST, "Corrects a mistake in the content. Send it privately",
            rulings.fix, "fixing:with_picture", confide=rulings.prepare_fix,
            traits=[Trait.INTERVENES, Trait.RECALLS, Trait.CONFIDENTIAL, Trait.VERBATIM],
            more="In a match, !help fix says how.", suits=_game_is(SealsContent)),
    Command("!uphold", Who.HOST, "After a fix, judges again the moves that it changes",
            rulings.uphold, traits=[*_RULING, Trait.RECALLS, Trait.TAKES_ID],
            suits=_game_is(SealsContent)),
    Command("!reveal", Who.HOST, "After the finish, opens the secrets that were used",
            rulings.reveal, traits=[Trait.AGREED, Trait.AFTER_FINISH, Trait.TAKES_ID, Trait.FINAL],
            more="After that, the match cannot be reopened."),

    Command("!submissions", Who.HOST_OR_PLAYER, "Lets a channel stand in for your private chat",
            steering.submissions, "codes:submissions", Where.CHAT,
            [Trait.NO_COMPUTER, Trait.TAKES_CODE, Trait.TAKES_WORDS],
            more="You get a code to post in that channel. !submissions off undoes it."),
    Command("!rematch", Who.HOST_OR_PLAYER, "Sets the same match up again, on bundled content",
            errand="opening:rematch", where=Where.ROOM, traits=[Trait.AFTER_FINISH]),
    Command("!next", Who.HOST_OR_PLAYER, "Sets up the next game of a series",
            errand="playing:next_game", where=Where.ROOM,
            traits=[Trait.AFTER_FINISH, Trait.NO_COMPUTER]),

    Command(f"!new {_GAME} @Ann @Bob", Who.ORGANISER, "Sets up a match, with you as its host",
            errand="opening:new", where=Where.ROOM, traits=[Trait.NO_MATCH],
            more="By itself, it asks you what to set up. Leave out the names, and players !join. "
                 "A rule set and settings may follow, as in "
                 f"{games.EXAMPLE_RULES} {games.EXAMPLE_SETTING} pack=final. "
                 f"!new series 3 {' '.join(games.SERIES)} is a best of three."),
    Command(f"!template {_GAME}", Who.ORGANISER, "Sends a workbook for your own content",
            errand="packs:template", **_ABOUT_PACKS),
    Command("!preview final", Who.ORGANISER, "Shows a pack's answers, sample clues and warnings",
            errand="packs:preview", **_ABOUT_PACKS),
    Command("!try A+B", Who.ORGANISER, "Works out a formula or an expression from a pack",
            errand="packs:trial", **_ABOUT_PACKS),
    Command("!packs", Who.ORGANISER, "Lists your packs",
            errand="packs:listing", **_ABOUT_PACKS),
    Command("!forget final", Who.ORGANISER, "Deletes one of your packs",
            errand="packs:forget", **_ABOUT_PACKS),

    Command(f"!season knockout {_GAME}", Who.ANYONE, "Opens a season in this room, or runs one",
            errand="seasons:season", where=Where.CHAT, traits=[Trait.NO_MATCH, Trait.VERBATIM],
            more="Or round-robin. Players say !enter, !withdraw, !play, !when, !zone, !checkin, "
                 "!bracket, !standings, !rating and !leaderboard. !season help is for the host."),
    Command("!enter", Who.ANYONE, "Enters you in this room's season",
            errand="fixtures:enter", **_OF_SEASON),
    Command("!withdraw", Who.ANYONE, "Takes you out of a season",
            errand="fixtures:withdraw", **_OF_SEASON),
    Command("!play", Who.ANYONE, "Sets up the match of your fixture, which starts on two !ready",
            errand="playing:play", **_OF_SEASON),
    Command("!when Saturday 8pm", Who.ANYONE, "Proposes a time for your fixture",
            errand="fixtures:when", more="The answer is !when yes, or no.", **_OF_SEASON),
    Command("!zone Paris", Who.ANYONE, "Sets your time zone",
            errand="fixtures:zone", **_OF_SEASON),
    Command("!checkin", Who.ANYONE, "Shows that you have turned up for your fixture",
            errand="fixtures:check_in", **_OF_SEASON),
    Command("!bracket", Who.ANYONE, "Shows a season's bracket, or this round's fixtures",
            errand="tables:bracket", more="A large one has pages: !bracket 2.", **_OF_SEASON),
    Command("!standings", Who.ANYONE, "Shows a season's table",
            errand="tables:standings", more="A large one has pages: !standings 2.", **_OF_SEASON),
    Command("!rating", Who.ANYONE, "Shows your ratings. With a name: theirs, and the head-to-head",
            errand="rating:rating", **_OF_SEASON),
    Command("!leaderboard", Who.ANYONE, "Shows this community's best players at a game",
            errand="rating:leaderboard", **_OF_SEASON),
)
# fmt: on
