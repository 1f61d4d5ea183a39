"""Real processes, really killed."""

import signal
from pathlib import Path

import pytest
from PIL import Image

from tests.command import SCENARIOS, SIGN, Referee


@pytest.fixture
def referee(tmp_path):
    """No forks: these processes share nothing, not even the order of a set."""
    return Referee(tmp_path / "matches.db")


def test_sigkill_loses_no_answered_move_and_no_time(referee):
    with referee.live(f"{SIGN} --clock virtual") as live:
        before = live.state("ann: 1\nbob: 2\nann: 46\nbob: 3\nann: 4\n/wait 42.5")
        assert "Another referee is running" in referee.refuses("resume m")
    assert live.process.returncode == -signal.SIGKILL
    with referee.live("resume m --clock virtual") as resumed:
        assert resumed.state() == before
        assert resumed.posts[0]["seq"] == live.posts[-1]["seq"] + 1
        assert "(18 s)" in resumed.posts[0]["text"]
        assert resumed.state("/wait 17.499")["phase"] == "buzz"
        assert resumed.state("/wait 0.001")["phase"] == "x"


def test_sigkill_on_the_real_clock_in_a_stream_of_moves(referee):
    with referee.live(f"{SIGN} --set clues=50") as live:
        for n in range(100, 140):
            x, y = ("ann", "bob") if n % 2 == 0 else ("bob", "ann")
            live.send(f"{x}: {n}\n{y}: 1\nann: pass\nbob: pass")
        answered = [live.until(kind="clue") for _ in range(10)]
    state = referee.state("resume m")
    assert len(state["clues"]) >= len(answered)
    assert state["clues"] == [[n, 1, n + 1] for n in range(100, 100 + len(state["clues"]))]
    assert state["clock"] >= answered[-1]["at"]


def test_an_interrupt_saves_and_says_how_to_resume(referee):
    with referee.live(SIGN) as live:
        live.state("ann: 1")
        live.process.send_signal(signal.SIGINT)
        assert live.process.wait() == 0
        assert "resume m" in live.process.stderr.read()
    assert referee.state("resume m")["phase"] == "y"


def test_export_and_import_give_the_same_match(referee, tmp_path):
    before = referee.state(SIGN, "ann: 1\nbob: 2\nann: 9\nbob: 3\n/wait 7")
    exported = referee.run("export m").stdout
    other = Referee(tmp_path / "other.db")
    assert other.run("import -", exported).returncode == 0
    assert other.run("export m").stdout == exported
    assert other.state("resume m") == referee.state("resume m") == before
    script = "/wait 53\nann: 4\nbob: 46"
    assert other.records("resume m", script) == referee.records("resume m", script)


def test_looking_at_a_finished_match_changes_nothing(referee):
    referee.state(SIGN, "ann: !resign")
    exported = referee.run("export m").stdout
    assert "bob won" in referee.run("resume m").stderr
    assert referee.run("export m").stdout == exported


def test_a_damaged_snapshot_creates_nothing(referee, tmp_path):
    referee.state(SIGN)
    (tmp_path / "cut.json").write_text(referee.run("export m").stdout[:-40])
    other = Referee(tmp_path / "other.db")
    assert "damaged" in other.refuses(f"import {tmp_path / 'cut.json'}")
    assert not other.db.exists()


def test_the_biggest_brain_resumes_with_every_timer_and_its_pictures(referee, tmp_path):
    Image.new("RGB", (40, 30), "green").save(tmp_path / "e.png")
    picture = (tmp_path / "e.png").read_bytes()
    rows = (SCENARIOS / "puzzles.csv").read_text().replace("answer", "answer,image")
    (tmp_path / "p.csv").write_text(rows.replace("echo,0", "echo,0,e.png"))
    play = f"play biggest-brain --id m --pack {tmp_path / 'p.csv'} --board board.csv"
    with referee.live(f"{play} --set items=bob:veto --clock virtual") as live:
        before = live.state("/wait 70\nann: 5 A+B\n/wait 9\nbob: 9 AxB\nbob: veto\n/wait 40.5")
    (tmp_path / "e.png").unlink()
    other = Referee(tmp_path / "other.db")
    other.run("import -", referee.run("export m").stdout)

    for heir in (referee, other):
        with heir.live("resume m --clock virtual") as resumed:
            assert resumed.state() == before
            resumed.state("/wait 20\nann: 6 AxB")
        assert resumed.posts[0]["seq"] == live.posts[-1]["seq"] + 1
        assert [(post["at"], post["channel"], post["kind"]) for post in resumed.posts[1:]] == [
            (120, "puzzles", "puzzle"),
            (130, "public", "right"),
            (130, "@bob", "value"),
            (139, "public", "wrong"),
            (139, "@ann", "value"),
            (139.5, "public", "refused"),
        ]
        assert Path(resumed.posts[1]["image"]).read_bytes() == picture
        assert Path(resumed.posts[2]["image"]).read_bytes().startswith(b"\x89PNG")
