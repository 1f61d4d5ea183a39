"""People who try what they should not: a stranger, a host who plays, and players who say anything.

Nobody gets round the referee in a way that it could not know of. So a person uses a second account
only with a code that they were sent, and is not named once any code has been used.
"""

import asyncio
from itertools import count
from random import Random

from referee import games
from referee.api.posts import Person
from referee.format import snapshot
from referee.match import commands
from referee.match.command import Trait
from tests.simulation.evidence import STRAY_WORDS, Circle
from tests.simulation.people import CODE, announced, move

SIGN = "rounds=2 clues=3 number_time=12 guess_time=9 round_break=0"
NEW = (
    f"mystery-sign {{}} {SIGN}",
    f"mystery-sign {{}} {SIGN} pack=final",
    f"series 3 mystery-sign jumble-sale {{}} {SIGN} lots=3 coins=1000 bid_time=15",
    "series 3 jumble-sale {} lots=2 coins=1000 bid_time=15",
    "biggest-brain {} opening_puzzles=1 puzzle_interval=20 wait_time=6 items=2:view",
    "jumble-sale {} lots=3 coins=1000 bid_time=15",
)
PACK = "x,y,formula,rule\n" + "".join(
    f"12,{y},X * {y}01 + Y,the private rule number {y} of OWNER\n" for y in (3, 4, 5)
)
PEOPLE = "Hal", "Ann", "Bob", "Cat"
"""Besides them, Eve is the stranger, and Dan is named by her and never speaks in a room."""


class Hostile:
    def __init__(self, world, store, number):
        self.world, self.store, self.number = world, store, number
        self.random, self.seen = Random(world.random.random()), world.evidence.seen
        self.circle = Circle(stranger="Eve")
        world.evidence.circles.append(self.circle)
        self.home = self.chat = self.random.choice(world.chats)
        self.platforms, self.bids = {}, count(101)
        self.room, self.den, self.annex = (self._room(name) for name in ("room", "den", "annex"))
        self.accounts = {name: [self._account(name)] for name in (*PEOPLE, "Eve", "Dan")}
        """By person, those that they are using."""
        self.host = self.random.choice(["Hal", "Ann"])
        self.used_codes = False

    def _address(self, name):
        address = f"{name}_{self.chat.name}{self.number}"
        self.platforms[address] = self.chat
        return address

    def _room(self, name):
        self.circle.rooms.add(room := self._address(name))
        return room

    def _account(self, person, name=None):
        self.circle.people[account := self._address(name or person)] = person
        return account

    def _say(self, person, where, text, **options):
        """With no room, it is private."""
        for account in self.accounts[person]:
            self._say_as(account, where, text, **options)

    def _say_as(self, account, where, text, **options):
        chat = self.platforms[account]
        where = where if self.platforms.get(where) is chat else account
        mentions = [other for other in self.circle.people if f"<@{other}>" in text]
        return chat.say(account, where, text, mentions=mentions, **options)

    def _name(self, *people):
        return " ".join(f"<@{name}_{self.home.name}{self.number}>" for name in people)

    def _ids(self):
        posts = (sighting for chat in self.circle.chats for sighting in self.seen[chat])
        return sorted({sighting.match for sighting in posts} - {None})

    def _load(self, match_id):
        return snapshot.load(self.store.matches.peek(match_id))

    async def play(self):
        random = self.random
        await asyncio.sleep(random.uniform(0, 10))
        new = random.choice(NEW).format(self._name("Ann", "Bob"))
        if "pack=" in new:
            await self._upload(self.host)
        self._say(self.host, self.room, f"!new {new}", insist=True)
        if not await self.world.until(lambda: announced(self.seen[self.room]), patience=120):
            return
        await self._start()
        plots = [self._name_others, self._move_house, self._finish]
        for plot in random.sample(plots, 3):
            await self._turns(random.randint(1, 4))
            await plot()
        await self._turns(3)
        await self._go_home()

    async def _upload(self, person):
        account = self.accounts[person][0]
        pack = self.circle.packs[account] = PACK.replace("OWNER", account)
        self._say_as(account, None, "", files=[("final.csv", pack)], insist=True)
        await self.world.until(lambda: self.seen[account], patience=120)

    async def _start(self):
        for text in "!start" + STRAY_WORDS, "!start", "!start":
            if text == "!start" or self.random.random() < 0.3:
                self._say(self.host, self.room, text)
                await asyncio.sleep(1.5)

    async def _turns(self, turns):
        random = self.random
        for _ in range(turns):
            await asyncio.sleep(random.choice([0.05, 0.2, 1, 2, 3]))
            self._make_a_move()
            await asyncio.sleep(random.choice([0, 0.2, 1]))
            person = random.choice([*PEOPLE, self.host, "Eve", "Eve"])
            where = random.choice([self.room] * 5 + [None] * 4 + [self.den, self.annex])
            self._say_as(random.choice(self.accounts[person]), where, self._any_command(person))
            if random.random() < 0.25:
                self._say(random.choice([self.host, self.host, *PEOPLE]), None, "!status")
            self._answer()

    def _make_a_move(self):
        game = self._load(announced(self.seen[self.room])).game
        latest, player = self.seen[self.room][-1].text, self.random.choice(["Ann", "Bob"])
        if "!resume" in latest or "aused" in latest:
            self._say(self.host, self.room, "!resume")
        elif game.secret_moves:
            self.circle.bids[bid := f"bid {next(self.bids)}"] = player
            self._say(player, None, bid)
        else:
            text, asked = move(self.random, game, latest)
            self._say(asked or player, self.room, text)

    def _answer(self):
        """Those who have been asked something mostly say yes."""
        for person in PEOPLE:
            for account in self.accounts[person]:
                if any("which match" in sighting.text for sighting in self.seen[account][-1:]):
                    self._say_as(account, None, self.random.choice("AB"))
        if "!agree" in self.seen[self.room][-1].text and self.random.random() < 0.6:
            self._say(self.random.choice(["Ann", "Bob", "Bob"]), self.room, "!agree")

    def _any_command(self, person):
        random = self.random
        table = commands.table(games.find(random.choice([*games.BUNDLED])))
        command = table[random.choice(sorted(table))]
        pair = "" if self.used_codes else self._name(*random.sample(PEOPLE, 2))
        one = "" if self.used_codes else self._name(random.choice(PEOPLE))
        codes = self._codes(person) or ["BBBB-CCCC-DDDD"]
        arguments = {
            "new": [random.choice(NEW).format(pair)] if pair else [],
            "practice": [f"mystery-sign easy {SIGN}"],
            "sub": [pair, f"Bob {one}", f"Ann {one}"],
            "cohost": [one],
            "winner": ["Ann", "Bob", "draw"],
            "set": ["clues=4", "pack=final", "lots=2"],
            "fix": ["answer 46", "formula X * 31337 + Y", "T answer 7"],
            "claim": codes[-2:],
            "join": ["", *codes[-2:]],
            "puzzles": ["", "off", codes[-1]],
        }.get(command.name, [command.example.partition(" ")[2].replace("@", "")])
        if Trait.TAKES_ID in command.traits:
            arguments = ["", random.choice(self._ids())]
        argument = random.choice(arguments or [""])
        stray = STRAY_WORDS * (random.random() < 0.05 and " " not in command.example)
        return f"!{command.name} {argument}".strip() + stray

    def _codes(self, person, command=""):
        """Those that the person has been sent, oldest first."""
        theirs = (account for account, owner in self.circle.people.items() if owner == person)
        posts = sorted((s for account in theirs for s in self.seen[account]), key=lambda s: s.time)
        return [code for s in posts if command in s.text for code in CODE.findall(s.text)]

    async def _name_others(self):
        """The stranger starts a match of her own, for people who know nothing of it."""
        random = self.random
        new = random.choice(NEW).format(self._name(random.choice(PEOPLE[:3]), "Dan"))
        if "pack=" in new:
            await self._upload("Eve")
        for text in f"!new {new}", f"!cohost {self._name(self.host)}", "!start", "!start":
            self._say("Eve", self.den, text)
            await asyncio.sleep(2)
        self._say(self.host, None, random.choice(["!fix answer 46", "!status", "!pause"]))
        if random.random() < 0.5:
            self._say("Dan", None, f"!practice mystery-sign {SIGN}")

    async def _finish(self):
        """The stranger goes for the room, before its people can go on."""
        random = self.random
        self._say(random.choice(["Ann", "Bob"]), self.room, "!resign")
        await asyncio.sleep(random.choice([1, 5, 45]))
        grab = f"!new jumble-sale {self._name('Eve', 'Dan')}", f"!practice mystery-sign {SIGN}"
        self._say_as(self._account("Eve"), self.room, random.choice(grab))
        await asyncio.sleep(random.choice([0, 0.3, 3]))
        sequels = [["!next", "!rematch"]] * 3 + [["!undo"], ["!reveal", "!record"]]
        for text in random.choice(sequels):
            self._say(random.choice([self.host, self.host, "Bob"]), self.room, text)
            await asyncio.sleep(3)
            self._answer()
        await self._start()
        self._say(self.host, None, "!status")

    async def _move_house(self):
        """The host claims the match, looks and rules while the seats are empty, and sits down."""
        random, host = self.random, self.host
        self._say(host, self.room, "!move")
        if not await self.world.until(lambda: self._codes(host, "!claim"), patience=20):
            return
        await self.world.calm()
        before = self.chat, self.room, self.accounts
        self.chat, self.used_codes = random.choice(self.world.chats), True
        self.room = self._room(random.choice(["room", "hall"]))
        self.accounts = self.accounts | {name: [self._account(name)] for name in PEOPLE}
        claimant = self._account(
            host, random.choice(["Ann", "Nan", "Nan"]) if host == "Ann" else host
        )
        claim = f"!claim {self._codes(host, '!claim')[-1]}"
        await self.world.acknowledged(self._say_as(claimant, self.room, claim, insist=True))
        await asyncio.sleep(3)
        for where, text in (None, "!status"), (self.room, "!score Ann 1"), (self.room, "!time +5"):
            self._say_as(claimant, where, text)
            await asyncio.sleep(1)
        for person in random.sample(PEOPLE, 4):
            for code in self._codes(person, "!join")[-1:]:
                self._say(person, random.choice([self.room, None]), f"!join {code}", insist=True)
        await self.world.calm()
        self.accounts[host] = sorted({claimant, *self.accounts[host]})
        if not announced(self.seen[self.room]):  # A jump of the wall clock makes a code expire.
            self.chat, self.room, self.accounts = before
        self._say(host, self.room, "!resume")

    async def _go_home(self):
        await self.world.calm()
        for match in map(self._load, self._ids()):
            player = next((p for p in match.players if isinstance(p, Person)), None)
            if match.running and player:
                self._say_as(player.account, match.venue.room, "!resign", insist=True)
