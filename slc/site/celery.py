"""The Celery app: `celery -A slc.site.celery worker`, and `beat`."""

import gc
import os
from typing import Any

from celery import Celery
from celery.signals import task_prerun, worker_init, worker_process_init
from django.db import close_old_connections
from redis.connection import AbstractConnection

from slc.site.broker import unwatching_first

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "slc.settings")

app = Celery("slc", include=["slc.kernel.ticks"])
app.config_from_object("django.conf:settings", namespace="CELERY")
app.set_default()


@worker_init.connect
def mend_redis_disconnect(sender: Any, **signal: Any) -> None:
    mended = unwatching_first(AbstractConnection.disconnect, sender)
    AbstractConnection.disconnect = mended  # type: ignore[method-assign]


@worker_process_init.connect
def collect_garbage_seldom(**signal: Any) -> None:
    """A step holds a whole file's rows, which by default Python would search for cycles over and over."""
    gc.freeze()
    gc.set_threshold(50_000)


@task_prerun.connect
def replace_lost_connection(**signal: Any) -> None:
    """Do for a step what Django does for a request, so that workers outlive a restart of PostgreSQL."""
    close_old_connections()
