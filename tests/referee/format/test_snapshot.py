import json
from random import Random

import pytest

from referee.api.posts import Need, Post, Role, Seat
from referee.errors import RefereeError
from referee.format import snapshot
from referee.format.codec import as_text, converter, digest, dumps
from referee.format.stored import Outgoing
from tests.bench import Bench, sign


@pytest.fixture(scope="module")
def exported():
    bench = Bench(sign())
    bench.do("ann: 5; bob: 7; 10")
    return snapshot.export(bench.record())


def resealed(exported, edit):
    document = json.loads(exported)
    del document["checksum"]
    edit(document)
    return json.dumps({**document, "checksum": digest(dumps(document))}).encode()


def test_layout_and_encoding_do_not_matter(exported):
    record = snapshot.parse(exported.encode())
    assert snapshot.parse(resealed(exported, lambda document: None)) == record
    assert snapshot.parse(exported.replace("\n", "\r\n").encode("utf-16")) == record


def test_any_cut_or_changed_character_is_caught(exported):
    random = Random(1)
    for _ in range(100):
        at = random.choice([n for n, c in enumerate(exported) if c.isalnum()])
        changed = exported[:at] + ("1" if exported[at] != "1" else "2") + exported[at + 1 :]
        for damaged in (exported[:at], changed):
            with pytest.raises(RefereeError, match=r"damaged|newer"):
                snapshot.parse(damaged.encode())


@pytest.mark.parametrize("data", [b"", b"[]", b"null", b"\xff", b"[" * 100_000], ids=range(5))
def test_what_is_no_snapshot(data):
    with pytest.raises(RefereeError, match="not a referee match"):
        snapshot.parse(data)


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda d: d.update(format=99), "Upgrade"),
        (lambda d: d["match"].update(behaviour=99), "Upgrade"),
        (lambda d: d["journal"][1].update(kept={}), "damaged"),
        (lambda d: d["setups"][0]["frame"].update(pack={"$picture": "0"}), "damaged"),
        (lambda d: d["journal"].pop(1), "damaged"),
        (lambda d: d["journal"][1]["event"].update(text="6"), "damaged"),
        (lambda d: d["setups"][0]["secrets"][0].update(answer=1), "damaged"),
        (lambda d: d["match"]["state"].update(row=99), "damaged"),
        (lambda d: d["match"].update(id="../x"), "cannot be a match id"),
        (lambda d: d.update(clock=10**30), "damaged"),
        (lambda d: d.update(last_seen=10**30), "damaged"),
    ],
)
def test_a_fresh_checksum_does_not_make_nonsense_acceptable(exported, edit, message):
    with pytest.raises(RefereeError, match=message):
        snapshot.parse(resealed(exported, edit))


def test_a_post_comes_back_with_its_enums_and_not_their_values():
    outgoing = Outgoing(1, 0, Post("value", Seat.FIRST, Role.HOST, Need.PROMPT))
    post = converter.loads(as_text(outgoing), Outgoing).post
    assert (type(post.parts[0]), type(post.to), type(post.need)) == (Seat, Role, Need)
