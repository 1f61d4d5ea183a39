"""The web's links, lines and files, in every store."""

from attrs import evolve

from referee.ports.channels import Attachment
from storage import open_store, web
from storage.web import Kind, Link
from tests.storage.test_store import BEAT, change

ANN = Link("key", "web", "room", Kind.FIRST, "room-ann", "Ann'; --", 1000)
NOW = 1_800_000_000_000_000


def test_a_link_takes_the_place_of_its_accounts_last(connect):
    store, watch = connect().web, evolve(ANN, key="w", kind=Kind.WATCH, account="")
    store.keep([watch, ANN])
    store.keep([new := evolve(ANN, key="new")])
    assert store.links("web", "room") == [new, watch]
    assert [store.link("web", "key"), store.link("web:m", "new")] == [None, None]


def test_a_line_is_kept_once_and_in_order_though_the_clock_goes_back(connect):
    store = connect().web
    assert store.add("room", NOW, {"a": "1", "b": "2"}, {}) == [(NOW, "1"), (NOW + 1, "2")]
    assert store.add("room", 5, {"a": "changed"}, {}) == [(NOW, "1")]
    store.add("room", 5, {"c": "3"}, {})
    assert store.lines("room", 2) == [(NOW + 1, "b", "2"), (NOW + 2, "c", "3")]


def test_a_chat_keeps_only_its_latest_lines_and_files(connect, monkeypatch):
    monkeypatch.setattr(web, "MOST_LINES", 2)
    monkeypatch.setattr(web, "MOST_BYTES", 20)
    store, file = connect().web, Attachment("a.png", bytes(10))
    for n, name in enumerate("abc"):
        store.add("room", NOW + n, {name: ""}, {name: file})
    assert [name for _, name, _ in store.lines("room", 9)] == ["b", "c"]
    assert [*map(store.file, "abc")] == [None, file, file]


def test_pruning_leaves_the_rooms_that_have_a_match_and_a_backup_has_those(connect, tmp_path):
    store, file = connect(), Attachment("a.png", b"x")
    store.matches.commit(BEAT, [change()])
    fresh = evolve(ANN, key="fresh", room="new", made=3000)
    store.web.keep([ANN, fresh, evolve(ANN, key="old", room="empty", account="")])
    store.web.keep([evolve(fresh, key="watch", room="pruned", kind=Kind.MATCH, account="")])
    for chat in "room", "room-ann", "empty":
        store.web.add(chat, NOW, {"a": "1"}, {chat: file})
    store.web.prune(2000)
    with open_store(tmp_path / "copy.db") as copy:
        store.copy_to(copy)
        assert copy.web.links("web") == [ANN, fresh]
        assert [len(copy.web.lines(chat, 9)) for chat in ("room", "room-ann", "empty")] == [1, 1, 0]
        assert [*map(copy.web.file, ("room-ann", "empty"))] == [file, None]
