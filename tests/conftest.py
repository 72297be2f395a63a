import os

import filelock
import hypothesis
import pytest

import tricksim

hypothesis.settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis.settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def compiled(tmp_path_factory):
    """One test process compiles while the others wait. None touches the user's own state."""
    shared = tmp_path_factory.getbasetemp().parent
    os.environ["XDG_STATE_HOME"] = str(tmp_path_factory.mktemp("state"))
    with filelock.FileLock(shared / "compile.lock"):
        tricksim.run(games=1)


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
