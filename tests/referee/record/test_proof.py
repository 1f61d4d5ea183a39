import json
import re
from copy import deepcopy
from functools import reduce
from itertools import product
from operator import getitem
from random import Random

import pytest

from referee.errors import RefereeError
from referee.format import snapshot
from referee.match.events import Expired
from referee.match.sealing import seal_of
from referee.record import formats, proof, replay
from tests.bench import Bench, brain, opened, sign

SIGN = """ann: 5; bob: 7; ann: 408; host> !fix answer 408; host> !fix round 3 rule UNPLAYED;
    host: !undo; host: !resume; ann: 408; 61; bob: 1; ann: 2; cat: !status; ann: 78"""
BRAIN = "bob: view Q; host: !start; ann: 1 F%B; 130; host: !spot 9 bob; bob: !resign"


def finish(first_event, script):
    bench = Bench(first_event)
    bench.do(script)
    return bench


def revealed(bench):
    """The record, and the two values as the room got them."""
    room = "\n".join(bench.text(outgoing.post) for outgoing in bench.draft.posts)
    fingerprint, *_, head = re.findall(r"[0-9a-f]{64}", room)
    bench.do("host: !reveal")
    return proof.document(bench.record()), fingerprint, head


def verify(document, *values):
    return proof.verify(json.dumps(document).encode(), *values)[0]


def test_before_the_reveal_a_record_holds_only_what_the_room_saw():
    for bench, secrets in [
        (finish(sign(), "ann: 5; bob: 7; host> !status; ann> !status"), ("X+Y", "add the", "= 46")),
        (
            finish(brain(rules="final"), f"{BRAIN}; bob> !recap"),
            ("quebec", "equals 1", "6101", "golf"),
        ),
    ]:
        document = proof.document(bench.record())
        text = json.dumps(document) + formats.as_text(replay.transcript(bench.record()))
        assert "Fingerprint" in text
        assert [secret for secret in secrets if secret in text] == []
        with pytest.raises(RefereeError, match="before the reveal"):
            verify(document, "", "")


def test_the_reveal_leaves_what_was_not_played_secret():
    document, *values = revealed(finish(sign(), SIGN))
    transcript = verify(document, *values)
    assert transcript.result == "ann won"
    assert [scene.entry for scene in transcript.scenes if scene.intervention] == [5, 6, 7, 8]
    text = json.dumps(document)
    assert "X*(X+Y)" in text
    assert re.search(
        r"(?s)= 46 by X.*corrected that to.*= 408, set by the host", document["secrets"][0]
    )
    assert not any(secret in text for secret in ("X % Y", "UNPLAYED", "X^3", '"key"'))

    document, *values = revealed(finish(brain(rules="final"), BRAIN))
    verify(document, *values)
    assert [secret[0] for secret in document["secrets"]] == list("ABCDEFQ")
    assert "golf" not in json.dumps(document)


def paths(value):
    """To every entry of a JSON document."""
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield (key,)
            yield from ((key, *rest) for rest in paths(value[key]))


def forgeries(document, random, count):
    """Copies in which one entry is changed or removed, each with the path to it."""
    for path, remove in product(random.sample([*paths(document)], count), (False, True)):
        forged = deepcopy(document)
        container, key = reduce(getitem, path[:-1], forged), path[-1]
        old = container[key]
        if remove:
            del container[key]
        else:
            container[key] = old + type(old)(1) if type(old) in (int, float, str) else "other"
        yield path, forged


def random_match(seed):
    random = Random(seed)
    bench = Bench(opened(rules=["lockout", "three-point", "garnet"][seed], rounds=1, seed=seed))
    for _ in range(8):
        who = random.choice(bench.view["asked"] or ["ann"])
        bench.do(random.choice([f"{who}: {random.randint(1, 9)}"] * 3 + ["61", "host: !time +5"]))
    bench.do("host: !winner bob")
    return bench


@pytest.mark.parametrize("seed", range(4))
def test_changing_or_removing_any_one_entry_makes_verify_fail(seed):
    bench = random_match(seed) if seed < 3 else finish(brain(), "ann: 5 A+B; 60; bob: !resign")
    document, *values = revealed(bench)
    verify(document, *values)
    for _, forged in forgeries(document, Random(seed), 150):
        with pytest.raises(RefereeError):
            verify(forged, *values)


def test_verify_names_the_first_difference():
    document, fingerprint, head = revealed(finish(sign(), SIGN))
    with pytest.raises(RefereeError, match="not those of that fingerprint"):
        verify(document, head, head)
    with pytest.raises(RefereeError, match="not the one with that head"):
        verify(document, fingerprint, fingerprint)
    document["steps"][2]["posts"][0]["text"] = "Clue 1: 5 $ 7 = 13"
    with pytest.raises(RefereeError, match=r"At entry 3, .* = 13.* the proof gives .* = 12"):
        verify(document, fingerprint, head)
    document["proof"]["journal"][1]["event"]["text"] = "6"
    with pytest.raises(RefereeError, match="Entry 2 of the journal has been changed"):
        verify(document, fingerprint, head)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"channel": "host"}, 'has "host" where the proof gives "public"'),
        ({"note": 1}, 'has {"note":1} where the proof gives {}'),
    ],
)
def test_a_difference_that_is_not_in_a_posts_words_is_shown(change, message):
    document, *values = revealed(finish(sign(), SIGN))
    document["steps"][2]["posts"][0] |= change
    with pytest.raises(RefereeError, match=message):
        verify(document, *values)


def test_a_record_whose_whole_numbers_lost_their_point_is_confirmed():
    document, *values = revealed(finish(sign(), SIGN))
    as_jq_saves_it, changes = re.subn(r"(?<=\d)\.0(?=[,}])", "", json.dumps(document))
    assert changes
    assert proof.verify(as_jq_saves_it.encode(), *values)[0].result == "ann won"
    document["steps"][0]["intervention"] = 0
    with pytest.raises(RefereeError, match="has 0 where the proof gives false"):
        verify(document, *values)


def test_a_snapshot_and_a_record_are_told_apart():
    document, *values = revealed(bench := finish(sign(), SIGN))
    with pytest.raises(RefereeError, match="a snapshot, not a record"):
        proof.verify(snapshot.export(bench.record()).encode(), *values)
    with pytest.raises(RefereeError, match="a record, not a snapshot"):
        snapshot.parse(json.dumps(document).encode())


def test_a_secret_cannot_be_held_back_from_one_setup_and_nothing_can_be_added():
    document, *values = revealed(
        finish(brain(), "ann: 5 A+B; 61; host> !fix T answer 9; bob: !resign")
    )
    padded = deepcopy(document)
    padded["proof"]["setups"][0]["secrets"][-1]["answer"] = 4
    secrets = document["proof"]["setups"][0]["secrets"]
    secrets[0] = {"seal": seal_of(secrets[0])}
    for forged in (document, padded):
        with pytest.raises(RefereeError, match="added to the proof, or held back"):
            verify(forged, *values)


def test_a_whole_journal_from_a_crooked_clock_is_not_confirmed():
    bench = finish(sign(), "ann: 5; bob: 7; 10")
    bench.tell(Expired("window"))
    bench.do("bob: !resign")
    with pytest.raises(RefereeError, match="At entry 4, the timers"):
        revealed(bench)


def test_nobody_can_type_a_line_of_the_text_record():
    bench = Bench(sign())
    bench.do("ann: hi\n  0:00 » bob resigns.")
    assert "\n  0:00 » bob" not in formats.as_text(replay.transcript(bench.record()))
