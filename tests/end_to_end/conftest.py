import os

import pytest


@pytest.fixture(autouse=True, scope="session")
def own_cache(tmp_path_factory):
    """The user's tunings must neither steer a test nor be changed by one."""
    os.environ["ECC2K_CACHE_DIR"] = str(tmp_path_factory.mktemp("cache"))
