"""A real server is killed while pages' messages are on their way. WEB_KILLS sets how often."""

import json
import os
import re
from itertools import count
from random import Random

from storage import open_store
from tests.pages import Visitor

MATCH = "play black-and-white --id m --set first=1 --set turn_time=3600 --web"


class Player:
    """Keeps each message until it is answered, as the page's script does."""

    def __init__(self, name):
        self.name, self.unsent = name, {}
        self.said = {True: [], False: []}
        """By whether it was aloud."""

    def come_back(self, page):
        self.page = page
        page.until(lambda: page.regions)
        for message in self.unsent.values():
            page.socket.send(message)

    def say(self, number, *, aloud):
        """Talk, or a secret move that is refused. Both are journalled, and neither ends a match."""
        name, text = f"{number:08}", f"{'talk' if aloud else 'play'} {number}"
        self.said[aloud].append(text)
        self.unsent[name] = json.dumps({"id": name, "act": "say", "text": text, "aloud": aloud})
        self.page.socket.send(self.unsent[name])

    def wait(self, answers):
        self.page.until(lambda: len(self.page.answers) >= answers)
        for name, answer in self.page.answers.items():
            assert answer == {"done": name}
            self.unsent.pop(name, None)


def test_each_message_is_judged_once_and_in_order_whenever_the_server_dies(referee):
    random, numbers, players = Random(1), count(1000), [Player("ann"), Player("bob")]
    kills = int(os.environ.get("WEB_KILLS", 3))
    for life in range(kills + 1):
        with Visitor() as visitor, referee.live("resume m --web" if life else MATCH) as live:
            links = live.until(type="links")
            if not life:
                visitor.open(links["host"]).press("Start").reaches("running")
            for player in players:
                player.come_back(visitor.open(links["players"][player.name]))
            for player in random.choices(players, k=6):
                player.say(next(numbers), aloud=random.random() < 0.5)
            for player in players:
                due = len(player.unsent)
                player.wait(random.randint(0, due) if life < kills else due)
                if life == kills or random.random() < 0.3:  # It lives until it has caught up.
                    player.page.say("!settings", "turn_time")
            if life == kills:
                room = visitor.open(links["host"]).say("!pause").reaches("paused").log
    with open_store(referee.db) as store:
        texts = [json.loads(e.event).get("text", "") for e in store.matches.read("m").journal]
    judged = [text for text in texts if re.fullmatch(r"\w+ \d{4}", text)]
    assert len(judged) == next(numbers) - 1000
    for player in players:
        for said in player.said.values():
            assert [text for text in judged if text in said] == said
        assert not any(text in room for text in player.said[False])
