"""`referee play --web`, `referee resume --web` and REFEREE_WEB, as real processes."""

import re
import signal
import socket
import subprocess

import pytest

from storage import open_store
from tests.command import PROGRAM, SIGN, Referee
from tests.pages import Visitor, visiting


@pytest.fixture
def visitor():
    with Visitor() as made:
        yield made


def test_the_links_are_one_line_of_json_and_outlast_a_kill(referee, visitor):
    with referee.live(f"{SIGN} --web 0") as live:
        links = live.until(type="links")
        assert (links.keys(), [*links["players"]]) == (
            {"type", "host", "watch", "players"},
            ["ann", "bob"],
        )
        assert re.fullmatch(r"http://127.0.0.1:\d+/#\w{27}", links["host"])
        visitor.base = links["host"].split("#")[0]
        assert visitor.post("rooms", {}).status_code == 403
        visitor.open(links["host"]).press("Start")
        visitor.open(links["players"]["ann"]).sees("give X").say("5", name="12345678")
        assert "referee move ID" in visitor.open(links["host"]).send("!move")["refusal"]
        assert "Stop it first" in referee.refuses("resume m --web")
    with referee.live("resume m --web") as live:
        assert live.until(type="links") == links
        ann = visitor.open(links["players"]["ann"]).say("5", name="12345678")
        assert ann.sees("The referee is back").log.count("ann 5") == 1
        ann.sees("give Y for 5")
        live.process.send_signal(signal.SIGINT)
        out, err = live.process.communicate()
    assert (live.process.returncode, out) == (0, "")
    assert err.endswith("resume m --web\n")
    assert referee.state("resume m")["asked"] == ["bob"]


def test_a_match_from_the_console_waits_in_the_browser_for_its_players(referee, visitor):
    referee.state(SIGN, "ann: 5")
    with referee.live("resume m --web") as live:
        ann, bob = map(visitor.open, live.until(type="links")["players"].values())
        for page in ann, bob:
            page.reaches("paused").press("Ready")
        bob.reaches("running").say("1", "Clue 1")


def test_back_from_the_console_each_has_their_own_link_though_seats_changed(referee, visitor):
    with referee.live(f"{SIGN} --web") as live:
        old = live.until(type="links")
        host = visitor.open(old["host"]).say("!sub @ann @Cat").say("!cohost @Dan")
        host.until(lambda: "Dan" in host.links)
    referee.state("resume m")
    with referee.live("resume m --web") as live:
        players = {"Cat": host.links["Cat"], "bob": old["players"]["bob"]}
        assert live.until(type="links") == old | {"players": players}


def test_a_snapshot_has_no_links_so_it_gets_new_ones_in_another_database(
    referee, visitor, tmp_path
):
    with referee.live(f"{SIGN} --web") as live:
        old = live.until(type="links")["host"]
        visitor.open(old).press("Start").sees("give X")
    snapshot, other = referee.run("export m").stdout, Referee(tmp_path / "other.db")
    assert old.split("#")[1] not in snapshot
    other.run("import -", snapshot)
    with other.live("resume m --web") as live:
        links = live.until(type="links")
        visitor.open(links["host"]).press("Resume")
        visitor.open(links["players"]["ann"]).reaches("running").say("5", "give Y for 5")


def test_against_the_computer_it_prints_a_code_and_opens_the_browser(referee, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as told:
        (opener := tmp_path / "browser").write_text(
            f"#!/bin/bash\necho $1 >/dev/tcp/127.0.0.1/{told.getsockname()[1]}"
        )
        opener.chmod(0o700)
        command = [PROGRAM, "play", "gyul-hap", "--against", "easy", "--web"]
        env = referee.env | {"BROWSER": str(opener)}
        with subprocess.Popen(command, env=env, stdout=subprocess.PIPE, text=True) as process:
            with told.accept()[0] as line:
                link = line.recv(200).decode().strip()
            process.terminate()
            printed = process.stdout.read()
    assert re.search(rf"ann: {link}\n[█▀▄ \n]{{500}}", printed)
    assert "Spectators: http" in printed


def test_one_of_a_servers_matches_is_not_resumed_without_the_others(referee):
    with open_store(referee.db) as store, visiting(store) as site:
        site.match()
        match_id = site.stored().summary.id
    assert "Start `referee serve`" in referee.refuses(f"resume {match_id} --web")


@pytest.mark.parametrize("setting", ["true", "127.0.0.1"])
def test_a_server_needs_a_port(referee, setting):
    referee.env["REFEREE_WEB"] = setting
    assert "REFEREE_WEB needs a port" in referee.refuses("serve")


def test_a_port_that_is_taken_is_named_and_leaves_no_match(referee):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"Cannot listen on 127.0.0.1:{port}. Stop" in referee.refuses(f"{SIGN} --web {port}")
    assert "no match" in referee.refuses("resume m").lower()
