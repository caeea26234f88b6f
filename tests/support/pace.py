"""A pytest plugin that shortens a run, and changes nothing that a test checks."""

import gc
from functools import cache, partial

import pytest
from sqlalchemy import create_engine
from sqlalchemy.util import LRUCache

from tensortutor.app.core import database
from tensortutor.app.problems import builtins
from tensortutor.grader.protocol.package import BUILT_IN_ROOT, read_all

# Files go to the workers in order. A long one that starts last leaves the other workers idle.
LONGEST_FIRST = (
    "tests/problems/test_built_in.py",
    "tests/app/api_reference/",
    "tests/deployment/",
    "tests/test_packaging.py",
    "tests/browser/",
    "tests/grader/",
)


def pytest_collection_modifyitems(items):
    def rank(item):
        return [not item.nodeid.startswith(path) for path in LONGEST_FIRST]

    items.sort(key=rank)


@pytest.fixture(scope="session", autouse=True)
def rare_collections():
    """Each full collection would walk all that torch and the application have imported."""
    gc.freeze()
    gc.set_threshold(20_000)


@pytest.fixture(scope="session", autouse=True)
def built_ins_read_once():
    """Hundreds of apps start, and each would read every problem from disk."""
    shipped = cache(read_all)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(
            builtins,
            "read_all",
            lambda root: (shipped if root == BUILT_IN_ROOT else read_all)(root),
        )
        yield


class SharedStatements(LRUCache):
    """SQLAlchemy's keys start with the engine's own dialect object. Here its kind is enough."""

    def get(self, key, default=None):
        return super().get((type(key[0]), *key[1:]), default)

    def __setitem__(self, key, value):
        super().__setitem__((type(key[0]), *key[1:]), value)


@pytest.fixture(scope="session", autouse=True)
def statements_compiled_once():
    """Each test has an engine of its own, which would compile every statement again."""
    sharing = partial(create_engine, execution_options={"compiled_cache": SharedStatements(5000)})
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(database, "create_engine", sharing)
        yield
