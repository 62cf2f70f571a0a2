import pytest
from starlette.testclient import TestClient

from arena_tournament.web.app import make_site
from support.web_leagues import make_awkward_league
from support.websites import chromium


@pytest.fixture(scope="module", autouse=True)
def own_cache(tmp_path_factory):
    """Keeps the analyses that pages ask for out of the user's cache, and that out of the pages."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture(scope="session")
def league(tmp_path_factory):
    return make_awkward_league(tmp_path_factory.mktemp("league"))


@pytest.fixture
def client_for():
    def make(folder, logs=True, human_matches=None, hosts=()):
        app = make_site(folder, logs=logs, human_matches=human_matches, hosts=hosts)
        return TestClient(app, base_url="http://localhost")

    return make


@pytest.fixture
def client(league, client_for):
    return client_for(league)
