"""Scripted matches, played against the real command.

A scenario is console input, with what must hold written as comments:

    #$ COMMAND           start a process
    #= {"phase": "y"}    the state has these values
    #refused             the line above was refused, and no other line may be
    #silent              the line above caused no post
    #in CHANNEL TEXT     the line above caused a post in CHANNEL with TEXT in it
    #never CHANNEL TEXT  no post in CHANNEL has had TEXT; `players` is every channel but `host`
"""

import json
import re

import pytest

from tests.command import SCENARIOS


def texts(posts, channel):
    return [
        re.sub(r"(?<=\d),(?=\d{3})", "", post["text"])
        for post in posts
        if post["channel"] == channel or (channel == "players" and post["channel"] != "host")
    ]


def check(comment, posts, state, history):
    word, _, rest = comment.partition(" ")
    channel, _, text = rest.partition(" ")
    match word:
        case "#=":
            assert {key: state[key] for key in json.loads(rest)} == json.loads(rest)
        case "#silent":
            assert posts == []
        case "#in":
            assert text in "\n".join(texts(posts, channel))
        case "#never":
            assert text not in "\n".join(texts(history, channel))
        case _:
            assert word in ("#", "#refused")


@pytest.mark.parametrize("path", sorted(SCENARIOS.glob("*.txt")), ids=lambda path: path.stem)
def test_scenario(path, referee):
    history = []
    for process in re.split(r"^#\$ ", path.read_text(encoding="utf-8"), flags=re.M)[1:]:
        command, *lines = process.splitlines()
        command += " m" if command == "resume" else " --id m"
        with referee.live(f"{command} --clock virtual") as live:
            for step in re.split(r"\n(?=[^#])", "\n".join(["# the start", *lines])):
                line, *comments = step.splitlines()
                live.posts = []
                state = live.state(line)
                history += live.posts
                refused = any(post["kind"] == "refused" for post in live.posts)
                assert refused == ("#refused" in comments), (line, live.posts)
                for comment in comments:
                    check(comment, live.posts, state, history)
    assert [post["seq"] for post in history] == list(range(1, len(history) + 1))
