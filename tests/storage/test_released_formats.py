"""What a release has stored must open, whole, in every later one. Never remake these files."""

import shutil
from pathlib import Path

import pytest
from attrs import evolve

from referee.format import snapshot
from referee.ports.store import Account
from storage import open_store
from tests.pages import visiting

FIRST = Path(__file__).parents[1] / "data/format-1"
SECOND = FIRST.with_name("format-2")
SERIES, PRACTICE, UNSENT = "4mjbn6wj", "h4jq9bsb", "r763hqph"
MATCHES = (SERIES, PRACTICE, UNSENT, "brain", "finished")


@pytest.fixture(params=["database", "snapshots"])
def store(request, referee):
    if request.param == "database":
        shutil.copy(FIRST / "matches.db", referee.db)
    with open_store(str(referee.db)) as store:
        for match_id in MATCHES if request.param == "snapshots" else ():
            store.matches.restore(snapshot.parse((FIRST / f"{match_id}.json").read_bytes()))
        yield store


def test_every_match_is_whole(store):
    matches = {match_id: snapshot.check(store.matches.read(match_id)) for match_id in MATCHES}
    for key, match in matches.items():  # Today's code may make more posts on the way.
        assert evolve(snapshot.replay(store.matches.read(key)), posted=match.posted) == match

    series = matches[SERIES]
    assert (series.series.best_of, series.cohosts[0].name, len(series.vouchers)) == (3, "cat", 3)
    assert (series.game.rounds[0].rule, len(series.state.clues)) == ("Mended", 1)
    assert (matches[PRACTICE].computer.strength, matches[PRACTICE].venue.private) == (
        "medium",
        True,
    )
    assert "puzzle" in [o.post.kind for o in snapshot.outbox(store.matches.read(UNSENT))]
    assert (matches["finished"].revealed, matches["finished"].winner) == (True, 0)


def test_play_goes_on_with_the_time_that_was_left(store, referee):
    store.close()
    assert referee.state("resume brain", "/wait 39")["waiting"] == ["bob"]
    state = referee.state("resume brain", "/wait 1")
    assert (state["claimed"], state["board"][6]) == ({"5": "ann", "6": "bob"}, "492")


def test_a_hosts_pack_is_kept(referee):
    shutil.copy(FIRST / "matches.db", referee.db)
    with open_store(str(referee.db)) as store:
        assert b"X+Y" in store.packs.load(Account("slack", "host"), "final").data


@pytest.mark.parametrize("game", ["mystery-sign", "black-and-white"])
def test_a_snapshot_of_format_2_replays(game):
    stored = snapshot.parse((SECOND / f"{game}.json").read_bytes())
    match = snapshot.check(stored)
    assert evolve(snapshot.replay(stored), posted=match.posted) == match
    assert (match.names, match.finished) == (("Ann", "Bob"), game == "black-and-white")


def test_a_record_of_format_2_verifies(referee):
    match = snapshot.load(snapshot.parse((SECOND / "black-and-white.json").read_bytes()))
    result = referee.run(f"verify {SECOND / 'record.json'} {match.fingerprint} {match.status.head}")
    assert (result.returncode, result.stderr) == (0, "")


def test_the_links_of_format_2_lead_to_their_pages(tmp_path):
    with open_store(shutil.copy(SECOND / "matches.db", tmp_path)) as store, visiting(store) as site:
        season, sign, tiles = map(site.open, (SECOND / "keys.txt").read_text().split())
        season.until(lambda: "Ann" in season["position"])
        assert "Ann 5" in sign.sees("Clue 1: 5 $ 1 = 6").log
        assert "Ann, in private 2" in tiles.reaches("finished").log
