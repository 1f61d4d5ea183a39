"""What every adapter must do. Those for chat run their real SDK against a stand-in server.

The web has no service behind it, and so no tokens, threads, outages or rate limits to be tried.
"""

import json
from contextlib import asynccontextmanager, suppress
from functools import partial
from io import BytesIO
from pathlib import Path
from pkgutil import resolve_name

import anyio
import pytest
from attrs import evolve
from PIL import Image

from adapters.console.platform import Console
from adapters.console.streams import JsonScreen
from referee.api.posts import Block, Bold, Code, Person, Picture, Table
from referee.ports.channels import (
    Attachment,
    Button,
    Letter,
    Never,
    SlashCommand,
    TooLarge,
    Trouble,
    TryLater,
    Unknown,
)
from tests.bench import Bench, sign
from tests.fakes.discord import FakeDiscord
from tests.fakes.discord.guild import GUILD
from tests.fakes.platform import Fault, Seen, until
from tests.fakes.slack import FakeSlack
from tests.fakes.telegram import FakeTelegram
from tests.fakes.web import FakeWeb

pytestmark = pytest.mark.anyio
FAKES = [FakeSlack, FakeTelegram, FakeDiscord]
and_the_web = pytest.mark.parametrize(
    "fake", [*FAKES, FakeWeb], indirect=True, ids=lambda f: f.name
)
HOSTILE = "<!channel> <@U1> <b>x</b> &amp; *A*B* _y_ `z` [a](b) @here 😀"


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture(params=FAKES, ids=lambda fake: fake.name)
def fake(request):
    with request.param() as server:
        yield server
        assert server.violations == []


@asynccontextmanager
async def connected(fake, **env):
    if isinstance(fake, FakeWeb):
        async with fake.connected() as platform:
            yield platform
        return
    platform = resolve_name(f"adapters.{fake.name}:from_env")(fake.env | env)
    try:
        await platform.connect()
        yield platform
    finally:
        await platform.close()


class Ear:
    def __init__(self):
        self.heard, self.is_online, self.stored = [], False, anyio.Event()
        self._changed = anyio.Event()

    async def receive(self, messages):
        self.heard += messages
        self._change(self.is_online)
        await self.stored.wait()

    def _change(self, online):
        self.is_online = online
        self._changed.set()
        self._changed = anyio.Event()

    def online(self):
        self._change(True)

    def offline(self):
        self._change(False)

    async def until(self, condition):
        while not condition():
            await self._changed.wait()

    async def texts(self, count):
        await self.until(lambda: len(self.heard) >= count)
        return [message.text for message in sorted(self.heard, key=lambda m: m.order)]


@asynccontextmanager
async def listening(fake, *, storing=True):
    ear = Ear()
    if storing:
        ear.stored.set()
    async with connected(fake) as platform, anyio.create_task_group() as tasks:
        tasks.start_soon(platform.listen, ear)
        await ear.until(lambda: ear.is_online)
        yield platform, ear
        tasks.cancel_scope.cancel()


def letter(*parts, key="k", image=b""):
    return Letter(key, 1, 0, "test", parts, image)


@pytest.fixture(params=["console", *FAKES, FakeWeb], ids=lambda fake: getattr(fake, "name", fake))
async def stage(request, capsys, tmp_path, monkeypatch):
    """A platform, a room and an account on it, and a way to see what each has been sent."""
    if request.param != "console":
        with request.param() as server:
            async with connected(server) as platform:
                yield platform, server.room(), server.user("ann"), lambda: server.seen
            assert server.violations == []
        return

    def seen():
        posts = {"public": [], "ann": []}
        for post in map(json.loads, capsys.readouterr().out.splitlines()):
            image = Path(post["image"]).read_bytes() if "image" in post else b""
            posts[post["channel"].lstrip("@")].append(Seen(post["text"], ("ann",), image))
        return posts

    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    yield Console(JsonScreen(), Bench(sign()).match), "public", "ann", seen


async def test_every_kind_of_part_arrives_as_text_and_only_a_mention_notifies(stage):
    platform, room, ann, seen = stage
    table = Table(("a", "b"), (("1", "<&>"),))
    parts = Person(ann, "ann"), " ", HOSTILE, Bold(HOSTILE), Code(HOSTILE), "\n", table
    await platform.public(room).send([letter(*parts, "\n", Block(HOSTILE))])
    (post,) = seen()[room]
    assert post.text.startswith("ann ")
    assert (post.text.count(HOSTILE), post.notified) == (4, (ann,))
    assert table.text in post.text


async def test_a_private_post_reaches_its_account_and_no_room(stage):
    platform, room, ann, seen = stage
    await platform.private(ann).send([letter("psst")])
    posts = seen()
    assert ([post.text for post in posts[ann]], posts[room]) == (["psst"], [])


async def test_a_picture_can_be_seen_when_send_returns(stage):
    platform, room, _, seen = stage
    Image.new("RGB", (30, 20)).save(png := BytesIO(), "PNG")
    await platform.public(room).send([letter(Picture("", "a board"), image=png.getvalue())])
    assert [post.image for post in seen()[room]] == [png.getvalue()]


async def test_letters_share_a_message_up_to_the_stated_limit(fake):
    async with connected(fake) as platform:
        channel = platform.public(room := fake.room())
        rest = "<" * (channel.limits.longest - 4)
        await channel.send([letter("one", key="a"), letter(rest, key="b")])
    assert [post.text for post in fake.seen[room]] == [f"one\n{rest}"]


@pytest.mark.parametrize(
    ("fault", "troubles", "posted"),
    [
        (Fault.RATE_LIMIT, TryLater, 0),
        (Fault.SERVER_ERROR, (TryLater, Unknown), 0),
        (Fault.DROPPED, Unknown, 0),
        (Fault.REPLY_LOST, Unknown, 1),
    ],
)
async def test_failures_are_sorted_and_nothing_is_resent(fake, fault, troubles, posted):
    async with connected(fake) as platform:
        channel = platform.public(room := fake.room())
        fake.faults.append(fault)
        with pytest.raises(troubles) as trouble:
            await channel.send([letter("a secret")])
        keys = await channel.posted()
    assert len(fake.seen[room]) == posted
    assert keys is None or ("k" in keys) == bool(posted)
    assert fault is not Fault.RATE_LIMIT or trouble.value.after == 1000
    assert not any(secret in str(trouble.value) for secret in ("a secret", *fake.env.values()))


async def test_a_channel_that_is_shut_says_so_when_checked_and_when_used(fake):
    room, ann = fake.room(), fake.user("ann")
    async with connected(fake) as platform:
        await platform.public(room).check_hearing()
        for channel in (platform.public(room), platform.private(ann)):
            await channel.check()
            fake.block(channel.address)
            for call in (channel.check, partial(channel.send, [letter("hi")])):
                with pytest.raises(Never):
                    await call()
    assert not any(fake.seen.values())


async def test_a_wrong_token_is_named_and_not_repeated(fake):
    name, token = next((k, v) for k, v in fake.env.items() if k.endswith("BOT_TOKEN"))
    with pytest.raises(Never, match=name) as error:
        async with connected(fake, **{name: token + "x"}):
            pass
    assert token not in str(error.value)


@and_the_web
async def test_messages_arrive_as_typed_and_in_order(fake):
    typed = ["12 A*B*C", "999999999999", "1 < 2 & 3 > 2", "!status", "１２ 😀"]
    room, ann, bob = fake.room(), fake.user("Ann Lee"), fake.user("bob")
    async with listening(fake) as (_, ear):
        fake.say(ann, room, typed[0])
        fake.bot_says(room, "beep")
        for text in [*typed[1:], f"hi {fake.mention(bob)}"]:
            fake.say(ann, room, text)
        assert await ear.texts(6) == [*typed, f"hi <@{bob}>"]
    last = max(ear.heard, key=lambda message: message.order)
    assert (last.chat, last.sender.account, last.sender.name) == (room, ann, "Ann Lee")
    assert [(person.account, person.name) for person in last.mentions] == [(bob, "bob")]


@and_the_web
async def test_a_private_message_has_its_account_for_an_address(fake):
    async with listening(fake) as (_, ear):
        fake.say(ann := fake.user("ann"), ann, "!hello")
        await ear.texts(1)
    assert [(message.chat, message.private) for message in ear.heard] == [(ann, True)]


@and_the_web
async def test_a_repeat_can_be_recognised_and_posts_share_the_order(fake):
    async with listening(fake) as (platform, ear):
        message = fake.say(fake.user("ann"), room := fake.room(), "5")
        await ear.texts(1)
        fake.deliver(message)
        await ear.texts(2)
        assert len({(m.chat, m.sent, m.order) for m in ear.heard}) == 1
        assert await platform.public(room).send([letter("later")]) > ear.heard[0].order


@pytest.mark.parametrize(
    "fake", [FakeSlack, FakeTelegram, FakeWeb], indirect=True, ids=lambda f: f.name
)
async def test_nothing_is_acknowledged_before_it_is_stored(fake):
    """Discord has no acknowledgements. Its history is what a crash falls back on."""
    async with listening(fake, storing=False) as (_, ear):
        fake.say(fake.user("ann"), fake.room(), "5")
        await ear.texts(1)
        assert fake.unacknowledged == 1
        ear.stored.set()
        await anyio.to_thread.run_sync(fake.wait_until, lambda: fake.unacknowledged == 0)


async def test_a_gap_is_reported_and_what_was_said_in_it_can_be_had(fake):
    room, ann = fake.room(), fake.user("ann")
    async with listening(fake) as (platform, ear):
        fake.cut()
        await ear.until(lambda: not ear.is_online)
        fake.say(ann, room, "missed")
        fake.restore()
        await ear.until(lambda: ear.is_online)
        assert "missed" in [m.text for m in (*ear.heard, *await platform.public(room).history(0))]


async def test_an_opened_thread_is_a_room_of_its_own(fake):
    lobby, ann = fake.lobby(), fake.user("ann")
    async with listening(fake) as (platform, ear):
        address = await platform.open_thread(lobby, "Ann v Bob")
        assert fake.threads(lobby) == {address: "Ann v Bob"}
        thread = platform.public(address)
        await thread.check()
        await thread.check_hearing()
        await thread.edit(await thread.send([letter("one")]), [letter("two")])
        fake.say(ann, lobby, "outside")
        fake.say(ann, address, "46")
        await ear.texts(2)
        history = [(m.chat, m.text) for m in await thread.history(0)]
    assert {(m.chat, m.text) for m in ear.heard} == {(lobby, "outside"), (address, "46")}
    assert history == ([] if fake.name == "telegram" else [(address, "46")])
    assert fake.transcript(address) == "two"


async def test_a_thread_opened_beside_a_thread_is_its_sibling(fake):
    async with connected(fake) as platform:
        first = await platform.open_thread(lobby := fake.lobby(), "one")
        second = await platform.open_thread(first, "two")
    assert fake.threads(lobby) == {first: "one", second: "two"}


async def test_a_title_stays_text_notifies_nobody_and_is_cut_to_fit(fake):
    longest = {"slack": 150, "telegram": 128, "discord": 100}[fake.name]
    lobby, title = fake.lobby(), f"<@{fake.user('ann')}> {HOSTILE} {'😀' * 5000}"
    async with connected(fake) as platform:
        for each in title, " \n":
            await platform.open_thread(lobby, each)
    assert [*fake.threads(lobby).values()] == [title[:longest], "Match"]
    assert not any(post.notified for post in fake.seen[lobby])


async def test_no_thread_is_opened_where_the_bot_is_shut_out(fake):
    fake.block(lobby := fake.lobby())
    async with connected(fake) as platform:
        assert await platform.open_thread(lobby, "Ann v Bob") is None
    assert fake.threads(lobby) == {}


async def test_an_old_install_opens_a_thread_only_if_that_needs_no_new_right(fake):
    fake.install_as_before()
    async with connected(fake) as platform:
        address = await platform.open_thread(lobby := fake.lobby(), "Ann v Bob")
        await platform.public(lobby).check()
    assert (address is not None) == bool(fake.threads(lobby)) == (fake.name == "slack")


@pytest.mark.parametrize("fault", Fault)
async def test_a_passing_failure_to_open_a_thread_is_raised_and_not_retried(fake, fault):
    fake.faults.append(fault)
    async with connected(fake) as platform:
        with pytest.raises(TryLater if fault is Fault.RATE_LIMIT else Unknown):
            await platform.open_thread(lobby := fake.lobby(), "Ann v Bob")
    assert len(fake.threads(lobby)) == (fault is Fault.REPLY_LOST)


async def test_a_pause_that_one_opening_is_asked_for_holds_for_the_next(fake):
    """The stand-in counts it as a violation if not."""
    lobby = fake.lobby()
    fake.faults.append(Fault.RATE_LIMIT)
    async with connected(fake) as platform:
        with pytest.raises(TryLater):
            await platform.open_thread(lobby, "one")
        with suppress(TryLater):
            await platform.open_thread(lobby, "two")


async def test_threads_opened_at_once_and_a_post_among_them_keep_to_the_rate_limits(fake):
    fake.window = 0.5
    lobby, titles = fake.lobby(), list("abc" if fake.name == "slack" else "abcdefgh")
    async with connected(fake) as platform, anyio.create_task_group() as tasks:
        for title in titles:
            tasks.start_soon(platform.open_thread, lobby, title)
        await until(fake, lambda: fake.threads(lobby))
        await platform.public(lobby).send([letter("Round 1")])
    assert [*fake.threads(lobby).values()] == titles


async def test_all_that_is_sent_in_a_room_or_thread_names_its_community_and_nothing_private(fake):
    lobby, ann = fake.lobby(), fake.user("ann")
    community = {"slack": "workspace", "telegram": lobby, "discord": GUILD}[fake.name]
    async with listening(fake) as (platform, ear):
        await platform.offer([SlashCommand("status", "Shows it", "", True, True, False, list)])
        thread, count = await platform.open_thread(lobby, "Ann v Bob"), 0
        channels = platform.public(lobby), platform.public(thread), platform.private(ann)
        fake.paced = False
        for channel in channels:
            await channel.send([evolve(letter("Ready?"), buttons=(Button("Yes", "yes"),))])
            fake.edit(fake.say(ann, channel.address, "45"), "46")
            fake.tap(ann, channel.address, "Yes")
            if takes_slashes := (fake.name, channel.address) != ("slack", thread):
                fake.slash(ann, channel.address, "status")
            await ear.texts(count := count + 3 + takes_slashes)
        history = [message for channel in channels for message in await channel.history(0)]
    expected = {(lobby, community), (thread, community), (ann, "")}
    assert {(m.chat, m.community) for m in ear.heard} == expected
    assert {(m.chat, m.community) for m in history} == (
        set() if fake.name == "telegram" else expected
    )


@and_the_web
async def test_a_document_arrives_whole_under_its_own_name(fake):
    document = Attachment("the final é.xlsx", bytes(range(256)))
    async with connected(fake) as platform:
        await platform.private(ann := fake.user("ann")).send(
            [evolve(letter(), attachment=document)]
        )
    assert fake.seen[ann] == [Seen("", files={document.name: document.data})]


@pytest.mark.parametrize(("photo", "caption"), [(False, ""), (True, "B")])
@and_the_web
async def test_a_private_file_is_passed_on_and_can_be_fetched(fake, photo, caption):
    data = bytes(range(256)) * 1000
    async with listening(fake) as (platform, ear):
        fake.upload(fake.user("ann"), "photo.jpg", data, caption, photo)
        assert await ear.texts(1) == [caption]
        (file,) = ear.heard[0].files
        assert (file.name, file.size) == ("photo.jpg", len(data))
        assert await platform.download(file, len(data)) == data
    assert not any(secret in repr(file) for secret in fake.env.values())


async def test_a_file_in_a_room_is_not_passed_on(fake):
    async with listening(fake) as (_, ear):
        fake.upload(fake.user("ann"), "pack.csv", b"x,y", "look", chat=fake.room())
        assert await ear.texts(1) == ["look"]
    assert ear.heard[0].files == ()


async def test_a_download_is_bounded_by_the_stated_size_and_by_the_real_one(fake):
    async with listening(fake) as (platform, ear):
        fake.upload(fake.user("ann"), "pack.csv", bytes(100))
        await ear.texts(1)
        (file,) = ear.heard[0].files
        with pytest.raises(TooLarge):
            await platform.download(file, 99)
        assert fake.downloads == []
        fake.endless = True
        with pytest.raises(TooLarge):
            await platform.download(file, 2**20)


async def test_a_failed_download_is_sorted_and_names_no_token(fake):
    async with listening(fake) as (platform, ear):
        fake.upload(fake.user("ann"), "pack.csv", b"x,y")
        await ear.texts(1)
        (file,) = ear.heard[0].files
        with pytest.raises(Never, match="read that file"):
            await platform.download(evolve(file, reference="gone"), 100)
        fake.cut()
        with pytest.raises(Trouble) as trouble:
            await platform.download(file, 100)
    assert not any(secret in str(trouble.value) for secret in fake.env.values())


@pytest.mark.parametrize("fake", [FakeSlack], indirect=True)
@pytest.mark.parametrize("how", ["url", "moved_to"])
async def test_slacks_token_goes_to_no_other_server(fake, how):
    with FakeSlack() as other:
        (foreign,) = other.upload(other.user("eve"), "pack.csv", b"x,y").body["files"]
        async with listening(fake) as (platform, ear):
            fake.upload(fake.user("ann"), "pack.csv", b"x,y")
            await ear.texts(1)
            (file,) = ear.heard[0].files
            fake.files[file.reference][how] = foreign["url_private_download"]
            with pytest.raises(Never, match="outside Slack" if how == "url" else "read that file"):
                await platform.download(file, 100)
        assert other.downloads == []


@pytest.mark.parametrize("fake", [FakeTelegram], indirect=True)
async def test_a_file_can_be_forwarded_on_telegram(fake):
    origin = {"type": "hidden_user", "date": 1, "sender_user_name": "Ann"}
    async with listening(fake) as (_, ear):
        fake.upload(ann := fake.user("ann"), "pack.csv", b"x,y", forward_origin=origin)
        fake.say(ann, ann, "done")
        assert await ear.texts(1) != ["done"]
    assert [file.name for file in ear.heard[0].files] == ["pack.csv"]
