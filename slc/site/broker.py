"""Keeps a worker consuming after it drops a connection to Redis.

kombu closes a socket and then takes it out of epoll, which no longer works by then. That is harmless unless
a pool process was forked meanwhile, as after a kill: its copy keeps the entry alive, and always ready. The
next socket to get that number is then read with nothing to read, and the worker waits on it for ever.
"""

import os
from collections.abc import Callable
from functools import wraps
from typing import Any


def unwatching_first(disconnect: Callable[..., None], worker: Any) -> Callable[..., None]:
    """Wrap redis-py's `disconnect`, in a worker's main process."""
    main_process = os.getpid()

    @wraps(disconnect)
    def wrapped(connection: Any, *args: Any, **kwargs: Any) -> None:
        # Not kombu's `get_event_loop`, which forgets a loop that has been reset.
        loop = getattr(worker, "hub", None)
        # A pool process shares the epoll of the main one, and must leave it alone.
        if loop and connection._sock and os.getpid() == main_process:
            loop.remove(connection._sock)
        disconnect(connection, *args, **kwargs)

    return wrapped
