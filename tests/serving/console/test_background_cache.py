import threading
from contextlib import closing

import pytest

from deskwise.schemas.errors import UnavailableError
from deskwise.serving.console.background_cache import BackgroundCache
from tests.waiting import wait_for


@pytest.mark.parametrize(("keep_seconds", "meanwhile"), [(3600, "first"), (0, None)])
def test_while_a_look_is_slow_the_one_before_serves_unless_it_is_old(keep_seconds, meanwhile):
    slow, released, started = threading.Event(), threading.Event(), threading.Event()

    def look():
        if not slow.is_set():
            return "first"
        started.set()
        released.wait()
        return "second"

    with closing(BackgroundCache(look, keep_seconds)) as cache:
        assert wait_for(cache.latest) == "first"
        slow.set()
        try:
            wait_for(lambda: (cache.latest(), started.is_set())[1])
            assert cache.latest() == meanwhile
        finally:
            released.set()
        wait_for(lambda: cache.latest() == "second")


def test_a_look_that_fails_says_why():
    def look():
        raise UnavailableError("the broker is away")

    with closing(BackgroundCache(look, 3600)) as cache, pytest.raises(UnavailableError, match="away"):
        wait_for(cache.latest)
