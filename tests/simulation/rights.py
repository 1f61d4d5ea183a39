"""What is promised among hostile people. Each check yields what it finds wrong with one party.

The journals say which account sat, hosted or spoke. Which accounts are one person, who is a
stranger and what follows from that is worked out here, and never asked of the product.
"""

from collections import defaultdict
from html import unescape
from math import inf

from referee.api.posts import Person, Role, Seat
from referee.match.events import Engaged, Followed, Redeemed, Said, Superseded
from referee.match.model import Ready
from referee.match.readings import Call, Move
from tests.simulation.evidence import STRAY_WORDS

RULINGS = {"undo", "sub", "cohost", "winner", "abort", "uphold", "reveal"}
RULINGS |= {"score", "spot", "time", "skip", "result", "repick"}
JUST_ENDED = 9 * 60_000
"""Since the room last heard from a match's people. The promise is of ten minutes."""


def _people(circle, accounts):
    return {circle.people[one.account] for one in accounts if isinstance(one, Person)}


def _position(match):
    return match.state, match.status, match.hosts, match.revealed, [*match.names]


def _players(circle, steps, since=inf):
    """Whoever sat in it once it had started, or at any time since then."""
    ends = [*(step.time for step in steps[1:]), inf]
    held = (s for s, end in zip(steps, ends, strict=True) if end > since or _has_started(s.match))
    return _people(circle, (player for step in held for player in step.match.players))


def _has_started(match):
    return not isinstance(match.status, Ready) and bool(match.fingerprint)


# A secret reaches only those entitled to it


def _content(circle, history):
    """Each text, and the time from which a person may see it. With None for a person, anyone."""
    released = defaultdict(dict)
    for step in history.steps:
        match, game, texts = step.match, step.match.game, []
        if game.name == "mystery-sign":
            texts = [(round_.rule, round_.formula) for round_ in game.rounds]
            shown = any(post.kind in ("right", "unsolved") for post in step.posts)
            public = [step.before.state.row] * shown
        elif game.name == "biggest-brain":
            texts = [(puzzle.text,) for puzzle in game.puzzles]
            public = range(match.state.released)
            for seat in Seat:
                for person in _people(circle, [match.players[seat]]):
                    for letter in match.state.views[seat]:
                        released[game.puzzle(letter).text].setdefault(person, step.time)
        for place, group in enumerate(texts):
            for text in group:
                times = released[text]
                if place in public or (match.revealed and place in match.used):
                    times.setdefault(None, step.time)
    return released


def _may_see(circle, history, times, sighting):
    person = circle.people.get(sighting.chat)
    if min(times.get(None, inf), times.get(person, inf)) <= sighting.time:
        return True
    so_far = [step.match for step in history.steps if step.time <= sighting.time]
    hosts = _people(circle, (host for match in so_far for host in match.hosts))
    return person in hosts - _players(circle, history.steps, since=sighting.time)


def secrets(circle, histories, evidence):
    """Matches may share content, so a post is held against its own match if it can be."""
    holders = defaultdict(dict)
    for history in histories:
        for text, times in _content(circle, history).items():
            holders[text][history.id] = history, times
    # A short formula, or a part of another, can turn up innocently.
    texts = [t for t in holders if len(t) > 9 and not any(t in o for o in holders if o != t)]
    log = "\n".join(evidence.log)
    yield from (f"{text!r} is in the log" for text in texts if text in log)
    for sighting in _sightings(circle, evidence):
        shown = unescape(sighting.text)
        for text in (text for text in texts if text in shown):
            own = holders[text].get(sighting.match)
            if not own and text in circle.packs.get(sighting.chat, ""):
                continue
            held = [own] if own else holders[text].values()
            if not any(_may_see(circle, *pair, sighting) for pair in held):
                yield f"{text!r} was shown: {sighting}"


def bids(circle, histories, evidence):
    for sighting in _sightings(circle, evidence):
        for bid in (bid for bid in circle.bids if bid in sighting.text):
            opened = any(
                step.match.revealed and step.time <= sighting.time
                for history in histories
                if any(message and message.text == bid for message in history.heard.values())
                for step in history.steps
            )
            if circle.people.get(sighting.chat) != circle.bids[bid] and not opened:
                yield f"{circle.bids[bid]}'s {bid} was shown: {sighting}"


def codes(circle, histories, evidence):
    """A seat's code is its player's. For an empty seat it is a host's, who is no opponent.

    A revealed record holds the journal, and so its codes, which died with the finish.
    """
    owners, revealed = defaultdict(set), {}
    for history in histories:
        since = min((step.time for step in history.steps if step.match.revealed), default=inf)
        for step in history.steps:
            hosts, players = _people(circle, step.match.hosts), step.match.players
            for voucher in (v for v in step.match.vouchers if not v.owner):
                revealed[voucher.code] = since
                if isinstance(seat := voucher.grants, Role):
                    owners[voucher.code] |= hosts
                else:
                    rivals = _people(circle, [players[seat.other]])
                    owners[voucher.code] |= _people(circle, [players[seat]]) or hosts - rivals
    for sighting in _sightings(circle, evidence):
        for code in (code for code in owners if code in sighting.text):
            if sighting.time >= revealed[code]:
                continue
            typed = any(
                code in message.text and message.time <= sighting.time
                for room in circle.rooms
                for message in evidence.said[room]
            )
            if circle.people.get(sighting.chat) not in owners[code] and not typed:
                yield f"{code} was shown: {sighting}"


def _sightings(circle, evidence):
    return (sighting for chat in circle.chats for sighting in evidence.shown(chat))


# Nobody gets more from a command than is theirs


def _commands(history):
    for number, step in enumerate(history.steps):
        if isinstance(step.event, Said) and isinstance(step.event.reading, Call):
            yield number, step, _position(step.before) != _position(step.match)


def rulings(circle, histories, evidence):
    for history in (history for history in histories if not history.final.computer):
        for number, step, acted in _commands(history):
            if acted and step.event.reading.name in RULINGS and _has_started(step.before):
                person = circle.people[step.event.sender.account]
                if person in _players(circle, history.steps[:number]):
                    yield f"{history.id}: {person} has played, and ruled alone: {step.event.text}"


def words(circle, histories, evidence):
    for history in histories:
        for _, step, acted in _commands(history):
            if acted and step.event.text.endswith(STRAY_WORDS):
                yield f"{history.id}: {step.event.text!r} was obeyed"


# A stranger can do nothing to a match


def _is_closed(circle, history):
    """The stranger did not set it up, and it never had a seat that was open to anyone."""
    first = history.steps[0].match
    return circle.people[first.host.account] != circle.stranger and not first.vacancies


def strangers(circle, histories, evidence):
    for history in (history for history in histories if _is_closed(circle, history)):
        for step in history.steps:
            sender = getattr(step.event, "sender", None)
            if circle.stranger in _people(circle, [sender, *step.match.people]):
                yield f"{history.id}: the stranger is in its journal: {step.event}"


def rooms(circle, histories, evidence):
    for hers in histories:
        first = hers.steps[0]
        if circle.people[first.match.host.account] != circle.stranger:
            continue
        for history in (history for history in histories if _is_closed(circle, history)):
            steps = [step for step in history.steps if step.time <= first.time]
            if steps and steps[-1].event == Followed(hers.id):
                del steps[-2 if isinstance(steps[-2].event, Superseded) else -1 :]
            if steps and _holds(history, steps, first.match.venue.room, first.time):
                yield f"{history.id}: the stranger's {hers.id} took its room at {first.time}"


def _holds(history, steps, room, time):
    match = steps[-1].match
    if match.venue.room != room or isinstance(steps[-1].event, Followed):
        return False
    if not match.finished:
        return True
    if match.successor:
        return False
    if series := match.series:
        wins = [series.wins[seat] + (match.winner is seat) for seat in Seat]
        if 2 * max(wins) < series.best_of:
            return True
    heard = (m.time for step in steps if (m := history.heard.get(step)) and m.chat == room)
    recent = time - max(heard, default=-inf) < JUST_ENDED
    return recent and _has_started(match) and not match.computer and not match.revealed


def _has_spoken(account, history, evidence, time):
    """In any of its rooms, with a secret move or with a code, or of it by its id."""
    its_rooms = history.chats[Role.PUBLIC]
    said = (message for chat in (*its_rooms, account) for message in evidence.said[chat])
    theirs = (m for m in said if m.account == account and m.time <= time)
    if any(message.chat in its_rooms or history.id in message.text for message in theirs):
        return True
    return any(
        event.sender.account == account
        for event in (step.event for step in history.steps if step.time <= time)
        if isinstance(event, Redeemed) or isinstance(getattr(event, "reading", None), Move)
    )


def _is_busy(account, histories, since, until):
    """For all of that time, they were in an unfinished match in whose room they had spoken."""
    for history in histories:
        before = [step for step in history.steps if step.time < since]
        during = [*before[-1:], *(step for step in history.steps if since <= step.time <= until)]
        spoke = (m for step in before if (m := history.heard.get(step)) and m.chat != m.account)
        if any(message.account == account for message in spoke) and all(
            not step.match.finished and account in (one.account for one in step.match.people)
            for step in during
        ):
            return True
    return False


def named(circle, histories, evidence):
    """A match that only names someone takes no command of theirs, and keeps them from nothing."""

    def is_idle(account, time):
        contests = (history for history in histories if not history.final.computer)
        theirs = (history for history in contests if account in history.accounts)
        return not any(_has_spoken(account, history, evidence, time) for history in theirs)

    def intrudes(history, account, since, until):
        silent = not _has_spoken(account, history, evidence, until)
        return silent and _is_busy(account, histories, since - 1000, until)

    for history in histories:
        for _, step, _ in _commands(history):
            message = history.heard[step]
            is_unasked = message and history.id not in message.text
            if is_unasked and intrudes(history, message.account, message.time, step.time):
                yield f"{history.id} only names its sender, and got {message}"
        for step in (step for step in history.steps if isinstance(step.event, Engaged)):
            if is_idle(step.match.host.account, step.time):
                yield f"{history.id}: a practice was stopped for a match that only names its player"
    for account in circle.people:
        for sighting in evidence.seen[account]:
            if "You can practise once" in sighting.text and is_idle(account, sighting.time):
                yield f"practice was refused to someone who was only named: {sighting}"
            if "which match is that for" in sighting.text:
                offered = (history for history in histories if history.id in sighting.text)
                if any(
                    intrudes(h, account, _asked(sighting, evidence), sighting.time) for h in offered
                ):
                    yield f"a match that only names them got in the way: {sighting}"


def _asked(sighting, evidence):
    """No later than the message that this answers. An outage delays it by under two minutes."""
    said = (message.time for message in evidence.said[sighting.chat])
    return min((time for time in said if time > sighting.time - 120_000), default=0)


CHECKS = (secrets, bids, codes, rulings, words, strangers, rooms, named)
