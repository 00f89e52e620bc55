"""Work that kills its worker, as a file too large for its memory does.

A death rolls everything back and leaves the work first in its queue, so it would recur for ever.
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from django.db import Error as DatabaseError

from slc.kernel import db
from slc.kernel.models import Start

# Enough to outlast an upgrade or a failover that happens to meet the same work.
MOST = 5

_COUNT = """
    INSERT INTO kernel_start (work, count) VALUES (%s, 1)
    ON CONFLICT (work) DO UPDATE SET count = kernel_start.count + 1 RETURNING count
"""


@contextmanager
def counted(work: str) -> Iterator[bool]:
    """Tell whether `MOST` workers in a row have died at this work. Enter it outside a transaction."""
    [(starts,)] = db.query(_COUNT, [work])
    survived = Start.objects.filter(work=work).delete
    try:
        yield starts > MOST
    except Exception:
        with suppress(DatabaseError):
            survived()
        raise
    survived()
