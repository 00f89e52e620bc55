from datetime import datetime, timedelta

from operations.rail import arrivals, dispatch, forwarding, inbound, polling, results, transmission, watching
from operations.rail.archive.guard import pausing
from slc.kernel import db, ticks

_FOLD = """
    WITH gone AS (
        DELETE FROM rail_tally
        WHERE (category, settlement_date, state) IN
              (SELECT category, settlement_date, state FROM rail_tally WHERE NOT folded)
        RETURNING *
    )
    INSERT INTO rail_tally (category, settlement_date, state, count, amount, folded)
    SELECT category, settlement_date, state, sum(count), sum(amount), true FROM gone
    GROUP BY 1, 2, 3 HAVING sum(count) <> 0
"""


@ticks.step("rail.collect", queue="rail")
@pausing
def collect(now: datetime) -> int:
    return arrivals.collect(now=now)


@ticks.step("rail.inbound", queue="rail")
@pausing
def process_inbound(now: datetime) -> int:
    return inbound.process_due(now=now)


@ticks.step("rail.dispatch", queue="rail")
@pausing
def seal_files(now: datetime) -> int:
    return dispatch.dispatch(now=now)


@ticks.step("rail.transmit", queue="rail")
@pausing
def transmit(now: datetime) -> int:
    return transmission.transmit_due(now=now)


@ticks.step("rail.poll", queue="rail")
@pausing
def poll(now: datetime) -> int:
    return polling.poll_due(now=now)


@ticks.step("rail.forward", queue="rail")
@pausing
def forward(now: datetime) -> int:
    return forwarding.forward_due(now=now)


@ticks.step("rail.watch")
def watch(now: datetime) -> int:
    return watching.watch_cutoffs(now=now) + watching.watch_files(now=now) + results.report_orphans(now=now)


@ticks.step("rail.notices", every=timedelta(minutes=1))
def watch_notices(now: datetime) -> int:
    return watching.watch_notices(now=now)


@ticks.step("rail.tally")
def fold_tally(now: datetime) -> int:
    db.execute(_FOLD)
    return 0
