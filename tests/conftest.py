from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

from xlnb.cli import main

settings.register_profile(
    "seeded",
    derandomize=True,
    max_examples=60,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.register_profile(
    "long", settings.get_profile("seeded"), derandomize=False, max_examples=3000
)
settings.load_profile("seeded")


class Run(NamedTuple):
    code: int
    out: str
    err: str


@pytest.fixture(autouse=True, scope="session")
def own_cache(tmp_path_factory):
    """Keeps the record of written files out of the user's own cache."""
    with pytest.MonkeyPatch.context() as patch:
        folder = tmp_path_factory.mktemp("cache")
        patch.setattr("platformdirs.user_cache_path", lambda name: folder)
        yield


@pytest.fixture
def xlnb_command(capfd, tmp_path, monkeypatch):
    """Runs the command line in a fresh folder, and checks that it succeeds or fails as expected."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, fails=False):
        capfd.readouterr()
        code = main([str(argument) for argument in arguments])
        result = Run(code, *capfd.readouterr())
        assert bool(code) == fails, result
        return result

    return run
