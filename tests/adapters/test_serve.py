"""A real `referee serve` process, against the stand-in platforms, at their real pace.

Y is always 1, which no bundled target has, so the pair is never refused.
"""

import json
import re
import signal
import subprocess
from contextlib import contextmanager

import pytest

from referee.format import snapshot
from referee.games.biggest_brain.solver import Solver
from storage import open_store
from tests.command import PROGRAM, SIGN, Referee
from tests.fakes.discord import FakeDiscord
from tests.fakes.platform import Fault
from tests.fakes.slack import FakeSlack
from tests.fakes.telegram import FakeTelegram


@pytest.fixture
def fakes():
    with FakeSlack() as slack, FakeTelegram() as telegram, FakeDiscord() as discord:
        yield {"slack": slack, "telegram": telegram, "discord": discord}
        assert slack.violations + telegram.violations + discord.violations == []


@pytest.fixture(params=["slack", "telegram", "discord"])
def fake(request, fakes):
    return fakes[request.param]


@contextmanager
def serving(referee, *fakes, program=(PROGRAM,)):
    env = referee.env | {key: value for fake in fakes for key, value in fake.env.items()}
    command = [*program, "serve"]
    with referee.popen(command, env=env, stderr=subprocess.PIPE, text=True) as server:
        try:
            log = []
            while sum("is connected" in line for line in log) < len(fakes):
                log.append(server.stderr.readline())
                assert log[-1], log
            yield server
            if server.poll() is None:
                server.terminate()
                assert server.wait() == 0
        finally:
            server.kill()
        log += server.stderr
    assert all(json.loads(line)["level"] != "error" for line in log), log
    assert not any(env[key] in "".join(log) for key in env if key.endswith("_TOKEN") and env[key])


class Room:
    def __init__(self, fake, names=("Hal", "Ann", "Bob"), address=None):
        self.fake, self.address = fake, address or fake.room()
        self.host, self.ann, self.bob = map(fake.user, names)

    def say(self, account, text, then=None):
        """Speak, and wait for the next post that has `then` in it."""
        times = self.fake.transcript(self.address).count(then or "") + 1
        self.fake.say(account, self.address, text)
        return then and self.fake.wait_for(self.address, then, times)

    def new(self, game, settings):
        players = f"{self.fake.mention(self.ann)} {self.fake.mention(self.bob)}"
        self.say(self.host, f"!new {game} {players} {settings}", "!start")

    def code(self, account):
        self.fake.wait_for(account, "ithin 30 min")
        return re.findall(r"\w{4}-\w{4}-\w{4}", self.fake.transcript(account))[-1]

    def arrive(self, codes):
        self.say(self.host, f"!claim {codes[0]}", "goes on here")
        self.say(self.ann, f"!join {codes[1]}")
        self.say(self.bob, f"!join {codes[2]}", "has seat 2")


def stored(referee):
    with open_store(str(referee.db)) as store:
        record = store.matches.read(store.matches.summaries()[0][0].id)
    assert snapshot.replay(record) == snapshot.check(record)
    return snapshot.load(record), record


def answer(referee):
    match, _ = stored(referee)
    return match.game.round(match.state).answer


def test_mystery_sign_from_new_to_a_rematch(referee, fake):
    room = Room(fake, ("Hal", "Ann", "<!channel>"))
    with serving(referee, fake):
        room.say(room.host, "!new mystery-sign rounds=1 first=1 guard=0 warning=59", "To play")
        room.say(room.ann, "!join", "has seat 1")
        room.say(room.bob, "!join", "has seat 2")
        room.say(room.host, "!start", "give X")
        assert fake.wait_for(room.address, "59 s left for X").notified == (room.ann,)
        fake.faults.extend([Fault.RATE_LIMIT, Fault.DROPPED])
        room.say(room.ann, "5", "give Y")
        room.say(room.bob, "1", "Clue 1")
        first = fake.say(room.bob, room.address, str(answer(referee)))
        fake.say(room.ann, room.address, str(answer(referee)))
        fake.deliver(first)
        fake.wait_for(room.address, "<!channel> wins the match!")
        room.say(room.ann, "!rematch", "Ann against")
        assert referee.run("health").returncode == 0
    assert referee.run("health").returncode == 1
    assert fake.transcript(room.address).count("wins the match") == 1
    assert not any("everyone" in post.notified for post in fake.seen[room.address])


def test_the_biggest_brain_with_items_and_a_puzzles_channel(referee, fake):
    room, channel = Room(fake), fake.notice_board()
    with serving(referee, fake):
        room.new("biggest-brain", "wait_time=0 items=2:view")
        room.say(room.host, "!puzzles")
        fake.say(room.host, channel, f"!puzzles {room.code(room.host)}")
        fake.wait_for(room.address, "puzzles channel is set")
        room.say(room.bob, "view Q", "uses View")
        fake.block(room.ann)
        room.say(room.host, "!start", "I cannot reach Ann privately")
        fake.block(room.ann, False)
        assert room.say(room.host, "!start", "go!").image.startswith(b"\x89PNG")
        game = stored(referee)[0].game
        for number, found in Solver(game.answers).earliest(game.numbers[:5]).items():
            room.say(room.ann, f"{number} = {found.expression.replace('×', '*')}", "matches!")
        fake.wait_for(room.address, "Ann wins the match!")
        fake.wait_for(room.bob, "That equals", times=5)
        fake.wait_for(room.bob, "Puzzle Q")
        fake.wait_for(channel, "Puzzle D")
    public = fake.transcript(room.address) + fake.transcript(channel) + fake.transcript(room.ann)
    assert "That equals" not in public
    assert game.puzzle("Q").text not in public
    assert game.puzzle("A").text not in fake.transcript(room.address)


def test_killed_on_slack_then_moved_to_telegram_in_mid_round(referee, fakes):
    slack, telegram, _ = fakes.values()
    old, new = Room(slack), Room(telegram, ("Hal T", "Ann T", "Bob T"))
    with serving(referee, slack, telegram) as server:
        old.new("mystery-sign", "rounds=1 first=1 guard=0")
        old.say(old.host, "!start", "give X")
        old.say(old.ann, "5", "give Y")
        message = slack.say(old.bob, old.address, "1")
        server.kill()
        server.wait()
    with serving(referee, slack, telegram):
        slack.wait_for(old.address, "The referee is back")
        slack.deliver(message)
        old.say(old.ann, "999999999", "sits out")
        old.say(old.bob, "3", "give Y for 3")
        old.say(old.host, "!move", "is moving")
        codes = [old.code(account) for account in (old.host, old.ann, old.bob)]
        new.arrive(codes)
        new.say(new.host, "!resume", "running again")
        new.say(new.bob, "1", "Clue 2")
        new.say(new.bob, str(answer(referee)), "Bob T wins the match!")
        slack.wait_for(old.address, "has moved")

    match, record = stored(referee)
    assert [(clue.x, clue.y) for clue in match.state.clues] == [(5, 1), (3, 1)]
    assert sum('"text":"1"' in entry.event for entry in record.journal) == 2
    assert slack.transcript(old.address).count("Clue 1:") == 1
    for code, owner in zip(codes, (old.host, old.ann, old.bob), strict=True):
        told = [c for fake in fakes.values() for c in [*fake.seen] if code in fake.transcript(c)]
        assert told == [owner]


@pytest.mark.parametrize("other", ["slack", "telegram"])
def test_from_discord_to_another_platform_and_back_in_mid_round(referee, fakes, other):
    def move(old, new):
        old.say(old.host, "!move", "is moving")
        new.arrive([old.code(account) for account in (old.host, old.ann, old.bob)])
        new.say(new.host, "!resume", "running again")
        old.fake.wait_for(old.address, "has moved")

    discord = fakes["discord"]
    first, away, last = Room(discord), Room(fakes[other]), Room(discord, ("H", "A", "B*b_"))
    with serving(referee, discord, away.fake):
        first.new("mystery-sign", "rounds=1 first=1 guard=0")
        first.say(first.host, "!start", "give X")
        first.say(first.ann, "5", "give Y")
        move(first, away)
        away.say(away.bob, "1", "Clue 1")
        move(away, last)
        last.say(last.bob, str(answer(referee)), "B*b_ wins the match!")
    assert [(clue.x, clue.y) for clue in stored(referee)[0].state.clues] == [(5, 1)]


def test_killed_on_discord_it_repeats_no_post_and_catches_up_in_public_and_private(referee, fakes):
    discord = fakes["discord"]
    room = Room(discord)
    with serving(referee, discord) as server:
        room.new("mystery-sign", "rounds=1 first=1 guard=0")
        room.say(room.host, "!start", "give X")
        discord.answers_posts = False
        room.say(room.ann, "5", "give Y")
        server.kill()
        server.wait()
    discord.answers_posts = True
    discord.nonces.clear()  # as after a few minutes
    room.say(room.bob, "1")
    discord.say(room.host, room.host, "!rules")
    with serving(referee, discord):
        discord.wait_for(room.address, "Clue 1")
        discord.wait_for(room.host, "Mystery Sign")
    match, record = stored(referee)
    assert [(clue.x, clue.y) for clue in match.state.clues] == [(5, 1)]
    assert sum('"text":"5"' in entry.event for entry in record.journal) == 1
    assert discord.transcript(room.address).count("give Y for 5") == 1


def test_a_cut_connection_loses_nothing(referee, fake):
    room = Room(fake)
    with serving(referee, fake):
        room.new("mystery-sign", "first=1")
        room.say(room.host, "!start", "give X")
        fake.cut()
        room.say(room.ann, "5")
        fake.restore()
        fake.wait_for(room.address, "give Y for 5")


def test_from_the_console_to_chat_to_another_server_and_back(referee, fakes, tmp_path):
    def codes(done):
        return re.findall(r"\w{4}-\w{4}-\w{4}$", done.stdout, re.M)

    slack, telegram, _ = fakes.values()
    before = referee.state(SIGN, "ann: 1\nbob: 2\n/wait 15")
    first, second = Room(telegram), Room(slack)
    with serving(referee, telegram):
        first.arrive(codes(referee.run("move m")))
        assert "Another referee is running" in referee.refuses("export m --handover")
    exported = referee.run("export m --handover").stdout
    assert "handed over" in referee.refuses("resume m")

    other = Referee(tmp_path / "other.db", popen=referee.popen)
    with serving(other, slack):
        second.arrive(codes(other.run("import -", exported)))
        assert stored(other)[0].game.settings.guard == 3000
    referee.run("import -", other.run("export m").stdout)
    after = referee.state("resume m", "host: !resume")
    assert after == {**before, "asked": ["Ann", "Bob"], "scores": {"Ann": 0, "Bob": 0}}
    assert referee.state("resume m", "/wait 45")["phase"] == "x"


def test_a_second_server_is_turned_away(referee, fake):
    with serving(referee, fake) as server:
        referee.env |= fake.env
        assert "Another referee is serving" in referee.refuses("serve")
        server.send_signal(signal.SIGINT)
        assert server.wait() == 0


@pytest.mark.parametrize("command", ["serve", "doctor"])
def test_a_missing_or_wrong_token(referee, fake, command):
    done = referee.run(command)
    assert (done.returncode, "No token is set" in done.stderr) == (1, True)
    name = next(key for key in fake.env if key.endswith("BOT_TOKEN"))
    referee.env |= {**fake.env, name: fake.env[name] + "x"}
    done = referee.run(command)
    assert (done.returncode, name in done.stdout + done.stderr) == (1, True)
    assert fake.env[name] not in done.stdout + done.stderr


def test_doctor_finds_all_well(referee, fakes):
    referee.env |= fakes["slack"].env | fakes["telegram"].env | fakes["discord"].env
    done = referee.run("doctor")
    assert (done.returncode, len(re.findall("^ok ", done.stdout, re.M))) == (0, 4)


def test_a_hosts_whole_job_from_a_phone(referee, fake, tmp_path):
    room = Room(fake)
    pack = "x;y;formula;rule\n12;34;X+Y;multiply them\n6;7;X-Y+99;for another day\n"
    with serving(referee, fake):
        fake.upload(room.host, "Final.csv", pack.encode("utf-16"))
        fake.wait_for(room.host, "pack=final")
        room.new("mystery-sign", "pack=final rounds=1 first=1 guard=0")
        room.say(room.host, "!start", "give X")
        room.say(room.ann, "5", "give Y")
        room.say(room.bob, "1", "Clue 1")
        room.say(room.ann, "408", "wrong")
        room.say(room.ann, "!challenge", "Paused")
        fake.say(room.host, room.host, "!fix formula X*Y")
        fake.wait_for(room.host, "It affects 2 rulings")
        room.say(room.host, "!undo", "takes back")
        room.say(room.host, "!resume", "running again")
        room.say(room.ann, "408", "Head of the journal")
        assert "X*Y" not in fake.transcript(room.address)
        room.say(room.host, "!reveal", "X*Y")
        room.say(room.bob, "!record")

        def sent():
            files = {n: data for post in fake.seen[room.address] for n, data in post.files.items()}
            return len(files) == 2 and {name.rpartition(".")[2]: files[name] for name in files}

        files = fake.wait_until(sent)
    assert b"multiply them" in files["html"]
    assert not any(b"another day" in data for data in files.values())
    (tmp_path / "match.json").write_bytes(files["json"])
    fingerprint, head = re.findall(r"[0-9a-f]{64}", fake.transcript(room.address))
    done = referee.run(f"verify {tmp_path / 'match.json'} {fingerprint} {head}")
    assert done.returncode == 0
    for fact in ("Ann won", "3 interventions", "corrected round 1", "takes back", "Confirmed"):
        assert fact in done.stdout
    assert "NOT CONFIRMED" in referee.refuses(f"verify {tmp_path / 'match.json'} {head} {head}")
