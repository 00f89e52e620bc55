"""A process that dies just before, or just after, a commit, a send or an acknowledgement.

The boundaries are found in Django, httpx and the file system, so a new one in the product needs no new code.
"""

import sys
from collections import Counter
from contextlib import ExitStack, contextmanager
from pathlib import Path
from unittest.mock import patch

import httpx
from django.core.files.storage import FileSystemStorage
from django.db import connections

BOUNDARIES = ("commit", "send", "acknowledgement", "archiving")
KINDS = [f"crash {side} {boundary}" for boundary in BOUNDARIES for side in ("before", "after")]

_PRODUCT = ("operations.", "reconciliation.", "custody.")
_WRITES = ("INSERT", "UPDATE", "DELETE", "WITH")
# What PostgreSQL does by itself for a client that has died.
_CLEANING_UP = ("ROLLBACK", "RELEASE", "SELECT pg_advisory_unlock")


class Crash(BaseException):
    """No `except Exception` sees it, as none sees a SIGKILL."""


class Crashes:
    def __init__(self, random, *, rate):
        self.random, self.rate = random, rate
        # Both count (kind, the product's function).
        self.passed, self.struck = Counter(), Counter()
        self._armed = self._dead = self.committed = False

    @contextmanager
    def installed(self):
        database = connections["default"]
        with ExitStack() as stack:
            stack.enter_context(database.execute_wrapper(self._execute))
            for owner, name, boundary in (
                (database, "_commit", "commit"),
                (httpx.HTTPTransport, "handle_request", "send"),
                (Path, "rename", "send"),
                (Path, "unlink", "acknowledgement"),
                (FileSystemStorage, "save", "archiving"),
            ):
                stack.enter_context(patch.object(owner, name, self._guarded(getattr(owner, name), boundary)))
            yield self

    @contextmanager
    def process(self):
        """Run the product's code as a process that may raise `Crash`. `committed` tells whether it wrote."""
        self._armed, self.committed = True, False
        try:
            yield
        finally:
            self._armed = self._dead = False

    @contextmanager
    def spared(self):
        with patch.object(self, "rate", 0):
            yield

    def _execute(self, execute, sql, params, many, context):
        if self._dead and not sql.startswith(_CLEANING_UP):
            raise Crash
        if context["connection"].in_atomic_block or not sql.lstrip().startswith(_WRITES):
            return execute(sql, params, many, context)
        return self._guarded(execute, "commit")(sql, params, many, context)

    def _guarded(self, function, boundary):
        def cross(*arguments, **options):
            if not (self._armed and self.rate):
                return function(*arguments, **options)
            site = _site()
            self._maybe_die(f"crash before {boundary}", site)
            result = function(*arguments, **options)
            self.committed |= boundary == "commit"
            self._maybe_die(f"crash after {boundary}", site)
            return result

        return cross

    def _maybe_die(self, kind, site):
        self.passed[kind, site] += 1
        # The chance falls with each pass, so that busy places leave some crashes for rare ones.
        chance = self.rate / self.passed[kind, site] * (1 if kind.endswith("commit") else 2)
        if self._dead or self.random.random() < chance:
            self.struck[kind, site] += not self._dead
            self._dead = True
            database = connections["default"]
            database.connection.rollback()
            database.run_on_commit = []
            raise Crash(f"{kind} in {site}")


def _site():
    """Name the product's function that is crossing a boundary."""
    frame = sys._getframe(2)
    while frame:
        module, name = frame.f_globals["__name__"], frame.f_code.co_name
        if (module, name) == ("contextlib", "inner"):
            # `@transaction.atomic` commits once its function has returned.
            module, name = frame.f_locals["func"].__module__, frame.f_locals["func"].__name__
        if module.startswith(_PRODUCT):
            return f"{module}.{name}"
        frame = frame.f_back
    return "kernel"
