import pytest

from symbolic import Claim


@pytest.fixture(scope="session")
def state():
    """Builds a statement from its goal, its givens and its declarations."""

    def build(show, given="", let="", **where):
        return Claim("test", let=let, given=given or (), show=show, where=where).statement

    return build
