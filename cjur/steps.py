from datetime import datetime, timedelta

from cjur import processing, retention, silence
from slc.kernel import ticks


@ticks.step(processing.STEP)
def process(now: datetime) -> int:
    return processing.run_due(now=now)


@ticks.step("cjur.retention", every=timedelta(hours=1))
def erase_bodies(now: datetime) -> int:
    return retention.erase_bodies(now=now)


@ticks.step("cjur.silence", every=timedelta(minutes=1))
def watch_silence(now: datetime) -> int:
    return silence.watch(now=now)
