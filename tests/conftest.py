import os
from fnmatch import fnmatch

import pytest
from hypothesis import settings

from storage import open_store
from tests.browsers import browser  # noqa: F401 (a fixture)
from tests.command import Referee
from tests.forking import popen  # noqa: F401 (a fixture)
from tests.packages import (  # noqa: F401 (fixtures)
    example_game,
    example_package,
    install,
    offer_games,
    released_game,
)
from tests.postgres import cluster, postgres  # noqa: F401 (fixtures)

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


QUICK = ("api", "format", "match", "ports", "runtime", "record/test_audit", "games/*/test_rules")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if any(fnmatch(item.nodeid, f"tests/referee/{place}*") for place in QUICK):
            item.add_marker("quick")
    # The adapters' tests mostly wait and the others compute, so each process gets some of both.
    waiting = [item for item in items if item.nodeid.startswith("tests/adapters")]
    others = [item for item in items if not item.nodeid.startswith("tests/adapters")]
    places = {item: n / len(kind) for kind in (waiting, others) for n, item in enumerate(kind)}
    items.sort(key=lambda item: int(places[item] * 24))


@pytest.fixture(autouse=True, scope="session")
def _no_saved_tokens(tmp_path_factory):
    """For code that runs in this process, or inherits its environment."""
    os.environ["REFEREE_CONFIG"] = str(tmp_path_factory.mktemp("config") / "referee.env")


@pytest.fixture(params=["asyncio", "trio"])
def anyio_backend(request):
    return request.param


@pytest.fixture
def store(tmp_path):
    with open_store(tmp_path / "matches.db") as opened:
        yield opened


@pytest.fixture
def referee(tmp_path, popen):  # noqa: F811
    return Referee(tmp_path / "matches.db", popen=popen)


def pytest_sessionstart():
    """Run at the workers' low priority, or the other tests would starve a test's worker."""
    if hasattr(os, "nice"):
        os.nice(max(0, 10 - os.nice(0)))
