import pytest
from hypothesis import settings

import kbvec
from tests import toys

settings.register_profile("quick", max_examples=40, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("KBVEC_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session")
def toy():
    """The made-up vectors of `tests.toys` with all three layers, and one unseen keyword."""
    knowledge = toys.knowledge(("novel_term", "synonym", "t0w0"))
    return kbvec.enhance(toys.vectors(), knowledge, threads=1)
