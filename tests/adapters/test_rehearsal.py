"""`referee doctor --rehearse`, against the stand-in platforms and at their real pace."""

import re
import signal
import subprocess
from contextlib import contextmanager

import pytest

from adapters.cli.rehearsal import rooms, voice
from adapters.cli.rehearsal.report import OPTIONAL, Result, Step
from referee.errors import RefereeError
from tests.adapters.test_operating import Server, begin
from tests.adapters.test_serve import Room, fake, fakes, serving, stored  # noqa: F401 (fixtures)
from tests.command import PROGRAM
from tests.fakes.platform import Fault

# ruff: noqa: F811

ABSENT = {"slack": {Step.REDRAW}, "telegram": {Step.FIND, Step.HISTORY}, "discord": set()}
ALL = ("slack", "telegram", "discord")


class Rehearsing(Server):
    def finish(self):
        """The steps that were not simply ok."""
        self.report, rest = self.process.communicate()
        assert "Traceback" not in rest
        rows = dict(re.findall(rf"^(.+?)  +({'|'.join(Result)})$", self.report, re.MULTILINE))
        assert [*rows] == [*Step], self.report + rest
        self.status = self.process.returncode
        return {step: result for step, result in rows.items() if result != Result.OK}


@contextmanager
def rehearsing(referee, fakes, *arguments):
    env = referee.env | {name: value for fake in fakes for name, value in fake.env.items()}
    command, pipe = [PROGRAM, "doctor", "--rehearse", *arguments], subprocess.PIPE
    with referee.popen(command, env=env, stdout=pipe, stderr=pipe, text=True) as process:
        try:
            yield Rehearsing(process)
        finally:
            process.kill()


def answer(room, *, press=True):
    asked = room.fake.wait_for(room.address, "Please say")
    room.say(room.ann, "not that")
    room.say(room.host, f"{word_in(asked.text).capitalize()}.")
    if press:
        room.fake.tap(room.host, room.address, voice.BUTTON)


def word_in(text):
    return next(word for word in voice.WORDS if word in text)


def absent(fake):
    return dict.fromkeys(ABSENT[fake.name], Result.ABSENT)


def left(room):
    posts = [*room.fake.seen[room.address], *room.fake.seen[room.host]]
    return [post.text for post in posts if not post.only] + room.fake.pinned[room.address]


def assert_anonymous(report, room):
    secrets = (value for name, value in room.fake.env.items() if name.endswith("_TOKEN"))
    for private in (*secrets, room.address, room.host, "Hal", *voice.WORDS):
        assert private not in report
    assert not re.search(r"(@|t\.me/)(?!BotFather)\w", report)


def test_all_works_and_nothing_is_left_behind(referee, fake):
    room = Room(fake)
    fake.faults.append(Fault.RATE_LIMIT)
    with rehearsing(referee, [fake], room.address) as run:
        fake.wait_until(lambda: fake.pinned[room.address])
        answer(room)
        shown = [*fake.seen[room.address]]
        fake.wait_for(room.host, voice.PRIVATE)
        assert (run.finish(), run.status) == (absent(fake), 0)
    assert shown[0].text.startswith(voice.EDITED)
    assert (shown[1].image[:4], [*shown[2].files]) == (b"\x89PNG", ["rehearsal.txt"])
    assert fake.wait_for(room.address, voice.WHISPER).only == room.host
    assert left(room) == []
    assert re.match(r"referee \d.*, Python 3", run.report)
    assert_anonymous(run.report, room)


def test_with_no_room_given_a_word_finds_it_on_any_platform(referee, fakes):
    room = Room(telegram := fakes["telegram"])
    with rehearsing(referee, fakes.values()) as run:
        word = word_in(run.until("in the room that you want"))
        telegram.say(room.ann, room.ann, word)
        room.say(room.host, word)
        telegram.tap(room.host, room.address, voice.BUTTON)
        assert (run.finish(), run.status) == (absent(telegram), 0)
    assert ("On Telegram" in run.report, "Slack" in run.report) == (True, False)


def test_a_bot_with_the_old_permissions_lacks_only_what_is_optional(referee, fake):
    fake.install_as_before()
    room = Room(fake)
    with rehearsing(referee, [fake], room.address) as run:
        answer(room, press=fake.name != "slack")
        found = run.finish()
    assert (run.status, found[Step.PIN], left(room)) == (0, Result.MISSING, [])
    assert found.get(Step.PRESS) == (Result.MISSING if fake.name == "slack" else None)
    assert {*found} <= OPTIONAL | ABSENT[fake.name]
    assert "\nPin: " in run.report


def test_a_toast_that_telegram_refuses_is_not_ok(referee, fakes):
    room = Room(telegram := fakes["telegram"])
    with rehearsing(referee, [telegram], room.address) as run:
        telegram.wait_for(room.address, voice.PRESS)
        with telegram.changed:
            answer(room)
            telegram.ahead += 20
        assert run.finish() == absent(telegram) | {Step.WHISPER: Result.MISSING}


def test_nobody_answers(referee, fakes):
    room = Room(fake := fakes["discord"])
    with rehearsing(referee, [fake], room.address, "--wait", "0.01") as run:
        found = run.finish()
    untried = dict.fromkeys((Step.WHISPER, Step.HISTORY, Step.PRIVATE), Result.UNTRIED)
    unheard = {Step.REPLY: Result.FAILED, Step.PRESS: Result.MISSING}
    assert (found, run.status, left(room)) == (untried | unheard | absent(fake), 1, [])


def test_nobody_says_where(referee, fakes):
    with rehearsing(referee, [fakes["telegram"]], "--wait", "0.01") as run:
        assert (run.finish()[Step.REPLY], run.status) == (Result.FAILED, 1)


def test_a_room_that_refuses_the_bot(referee, fake):
    fake.block((room := Room(fake)).address)
    with rehearsing(referee, [fake], room.address) as run:
        assert (run.finish()[Step.POST], run.status) == (Result.FAILED, 1)
    assert_anonymous(run.report, room)


def test_it_carries_on_past_a_failure(referee, fake):
    room = Room(fake)
    fake.block(room.host)
    with rehearsing(referee, [fake], room.address) as run:
        fake.wait_for(room.address, voice.OPENING)
        fake.faults.append(Fault.REPLY_LOST)
        answer(room)
        found = run.finish()
    assert (found[Step.PRIVATE], Step.REPLY in found, run.status) == (Result.FAILED, False, 1)
    # Telegram cannot find a post whose reply was lost, and must then say that one is left.
    assert bool(left(room)) == (Step.TIDY in found) == (fake.name == "telegram")
    assert_anonymous(run.report, room)


def test_ctrl_c_tidies_up(referee, fakes):
    room = Room(fake := fakes["slack"])
    with rehearsing(referee, [fake], room.address) as run:
        fake.wait_for(room.address, voice.PICTURE)
        run.process.send_signal(signal.SIGINT)
        assert (run.finish()[Step.REPLY], run.status) == (Result.UNTRIED, 130)
    assert left(room) == []


def test_a_wrong_token(referee, fakes):
    telegram = fakes["telegram"]
    referee.env |= telegram.env | {"TELEGRAM_BOT_TOKEN": "1:wrong"}
    with rehearsing(referee, [], telegram.room()) as run:
        assert (run.finish()[Step.CONNECT], run.status) == (Result.FAILED, 1)
    assert "@BotFather" in run.report


def test_it_is_refused_while_a_server_runs(referee, fakes):
    room = Room(fake := fakes["telegram"])
    with serving(referee, fake):
        referee.env |= fake.env
        assert "Stop it first" in referee.refuses(f"doctor --rehearse={room.address}")
    assert left(room) == []


def test_what_a_stopped_server_needs_is_kept_for_it_and_talk_is_not(referee, fake):
    match, room, fresh = Room(fake), Room(fake, "XYZ"), Room(fake, "UVW")
    with serving(referee, fake):
        begin(match)
    match.say(match.bob, "1")
    with rehearsing(referee, [fake], room.address) as run:
        fake.wait_for(room.address, voice.OPENING)
        fresh.say(fresh.host, "!new mystery-sign")
        answer(room)
        assert (run.finish(), run.status) == (absent(fake), 0)
    assert b"not that" not in referee.db.read_bytes()
    with serving(referee, fake):
        fake.wait_for(match.address, "Clue 1")
        fake.wait_for(fresh.address, "Mystery Sign")
    assert fake.transcript(match.address).count("Clue 1:") == 1


def test_news_that_a_matchs_group_has_moved_is_left_for_the_server(referee, fakes):
    telegram = fakes["telegram"]
    match = Room(telegram)
    match.address = telegram.room("group")
    with serving(referee, telegram):
        begin(match)
    match.address = telegram.migrate(match.address)
    match.say(match.bob, "1")
    with rehearsing(referee, [telegram]) as run:
        assert (run.finish()[Step.LISTEN], run.status) == (Result.FAILED, 1)
    with serving(referee, telegram):
        telegram.wait_for(match.address, "Clue 1")


@pytest.mark.parametrize(
    ("given", "platform", "address"),
    [
        (" 'C012AB3CD' ", "slack", "C012AB3CD"),
        ("<#C012AB3CD|finals>", "slack", "C012AB3CD"),
        ("https://club.slack.com/archives/C012AB3CD/p1700000000000100", "slack", "C012AB3CD"),
        ("https://app.slack.com/client/T0123ABCD/G012AB3CD", "slack", "G012AB3CD"),
        ("<#123456789012345678>", "discord", "123456789012345678"),
        ("https://ptb.discord.com/channels/11/22/33", "discord", "22"),
        ("-1001234567890:7", "telegram", "-1001234567890:7"),
        ("https://t.me/c/1234567890/55", "telegram", "-1001234567890"),
        ("t.me/c/1234567890/7/55?single", "telegram", "-1001234567890:7"),
        ("https://t.me/c/1234567890/1/55", "telegram", "-1001234567890"),
        ("https://web.telegram.org/a/#-1001234567890", "telegram", "-1001234567890"),
    ],
)
def test_a_room_as_people_copy_it(given, platform, address):
    assert rooms.read(given, ALL) == (platform, address)
    with pytest.raises(RefereeError, match="no token is set"):
        rooms.read(given, [other for other in ALL if other != platform])


@pytest.mark.parametrize(
    "given", ["#general", "https://t.me/+AbCd", "https://t.me/club/5", "https://discord.gg/abc"]
)
def test_what_names_no_room(given):
    with pytest.raises(RefereeError, match="Leave it out"):
        rooms.read(given, ALL)
