"""Makes a transcript by judging a journal again."""

from collections import defaultdict
from collections.abc import Iterable

from referee.api.posts import Role, Shown, Text, flatten, joined
from referee.format import snapshot
from referee.format.journal import Entry
from referee.format.stored import StoredMatch
from referee.match import commands
from referee.match.calls import Call, Who
from referee.match.events import Event, Redeemed, Rehoused, Said
from referee.match.model import Finished, Match, Outcome
from referee.match.naming import shown, written
from referee.record.transcript import Notice, Scene, Speech, Transcript


def transcript(record: StoredMatch) -> Transcript:
    match = snapshot.check(record)
    return tell(snapshot.stored_steps(record), revealed=match.revealed)[0]


def tell(
    steps: Iterable[tuple[Entry, Event, Outcome]], *, revealed: bool
) -> tuple[Transcript, Match]:
    scenes = []
    versions: dict[int, dict[str, Text]] = defaultdict(dict)
    for entry, event, outcome in steps:
        match = outcome.match
        for place in match.used if revealed else ():
            if (seal := match.setup.seals[place]) not in versions[place]:
                versions[place][seal] = match.game.disclose(place)
        scene = _scene(entry, event, outcome)
        if scene.said or scene.notices:
            scenes.append(scene)
    histories = (
        joined("\nThe host corrected that to:\n", versions[n].values()) for n in match.used
    )
    secrets = tuple(_shown(match, history) for history in histories) if revealed else ()
    return Transcript(
        id=match.id,
        title=match.game.title,
        rule_set=match.setup.rule_set,
        players=match.names,
        host=match.host.name,
        result=_result(match),
        scenes=tuple(scenes),
        fingerprint=match.fingerprint,
        head=match.status.head if isinstance(match.status, Finished) else "",
        secrets=secrets,
        draw=lambda picture: match.game.draw(picture.source, match.names),
    ), match


def _scene(entry: Entry, event: Event, outcome: Outcome) -> Scene:
    match = outcome.match
    public = [post for post in outcome.posts if post.to in (Role.PUBLIC, Role.PUZZLES)]
    aloud = isinstance(event, Said) and not event.private
    return Scene(
        entry=entry.number,
        at=entry.at,
        wall=entry.wall,
        said=Speech(event.sender.name, event.text) if isinstance(event, Said) and aloud else None,
        notices=tuple(Notice(str(p.to), p.kind, _shown(match, p.parts)) for p in public),
        intervention=_is_intervention(event, outcome),
        headline=written(match, match.game.headline(match.state)),
        view=match.view(entry.at),
    )


def _is_intervention(event: Event, outcome: Outcome) -> bool:
    match, kinds = outcome.match, {post.kind for post in outcome.posts}
    if isinstance(event, Redeemed | Rehoused):
        return bool(match.fingerprint and kinds & {"welcome", "seated"})
    call = Call.read(event.text) if isinstance(event, Said) else None
    command = call and commands.known(match).get(call.name)
    if not (call and command and match.fingerprint) or kinds & {"refused", "proposal"}:
        return False
    return call.name == "agree" or (
        command.who is Who.HOST and call.name not in ("start", "reveal")
    )


def _shown(match: Match, text: Text) -> tuple[Shown, ...]:
    return tuple(shown(match, part) for part in flatten(text))


def _result(match: Match) -> str:
    if match.winner is not None:
        return f"{match.names[match.winner]} won"
    return "No winner" if match.finished else "Not finished"
