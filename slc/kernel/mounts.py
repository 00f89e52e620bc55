"""A call to a network share whose server is gone may never return, and nothing can put a time-out on it.

So a spare thread asks first. Only a call that was under way when the server went is left hanging.
"""

import os
import threading
import time
from contextlib import suppress

from django.conf import settings

PROBE = "folder probe"

# For each folder: the thread that last asked, and when its time is up.
_probes: dict[str, tuple[threading.Thread, float]] = {}
_starting = threading.Lock()


def require_answer(folder: os.PathLike[str] | str) -> None:
    """Raise TimeoutError if the folder's server is silent: at once, if it is already known to be."""
    name, seconds = os.fspath(folder), settings.SLC_FOLDER_TIMEOUT_SECONDS
    with _starting:
        if name not in _probes or not _probes[name][0].is_alive():
            # Not an executor's thread, for which the process would wait on exit.
            probe = threading.Thread(target=_ask, args=[name], name=PROBE, daemon=True)
            probe.start()
            _probes[name] = probe, time.monotonic() + seconds
        probe, deadline = _probes[name]
    probe.join(deadline - time.monotonic())
    if probe.is_alive():
        raise TimeoutError(f"{name} has not answered for {seconds:g} seconds.")


def _ask(folder: str) -> None:
    # An error is an answer too. `stat` would not do: a cache may answer it.
    with suppress(OSError):
        os.statvfs(folder)
