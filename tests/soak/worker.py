"""Provokes and finds, in a demo's real worker, the fault that `slc.site.broker` mends."""

import os
import re
from contextlib import suppress
from pathlib import Path

import redis

from tests.fixtures.demo import eventually


def with_new_pool_processes(demo):
    """Have the worker fork them anew, so that each holds copies of its sockets. Return its main process."""
    main = min(demo.processes("worker"), key=lambda process: (process.create_time(), process.pid))
    first = eventually(lambda: len(pool := main.children()) == 2 and pool)
    for process in first:
        process.kill()
    eventually(lambda: len(set(main.children()) - set(first)) == 2)
    return main


def hang_up_on_the_worker(url):
    """Have Redis close its clients' connections, and return once the worker asks for work on a new one."""
    with redis.Redis.from_url(url) as broker:
        broker.client_kill_filter(_type="normal")
        eventually(lambda: any(client["cmd"] == "brpop" for client in broker.client_list()))


def closed_but_watched(process):
    """Return the entries of a process's epoll that are no longer the file it has under that number."""
    folder = Path(f"/proc/{process.pid}")

    def entries():
        found = set()
        for path in (folder / "fdinfo").iterdir():
            with suppress(FileNotFoundError):
                found.update(re.findall(r"tfd: +(\d+) .* ino:(\w+)", path.read_text()))
        return found

    def is_open(number, inode):
        with suppress(FileNotFoundError):
            return os.stat(folder / "fd" / number).st_ino == int(inode, 16)

    # The second look leaves out what was rightly closed after the first.
    return {entry for entry in eventually(entries) if not is_open(*entry)} & entries()
