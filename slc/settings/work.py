"""Celery. Its messages only wake workers: what is due lives in the database."""

from slc.settings.core import REDIS_URL, SLC_CONNECTION_TIMEOUT_SECONDS, TIME_ZONE
from slc.settings.environment import env

# Seconds between two ticks of the scheduler.
SLC_TICK_SECONDS = env.seconds("SLC_TICK_SECONDS", default=5.0)
# Seconds without a tick after which the scheduler counts as stalled.
SLC_TICK_STALE_SECONDS = env.seconds("SLC_TICK_STALE_SECONDS", default=120.0)
# Seconds after which a step on the `rail` queue is killed. An HSM or a share may never answer.
SLC_RAIL_STEP_SECONDS = env.seconds("SLC_RAIL_STEP_SECONDS", default=600.0)
# Seconds after which a folder that does not answer, the exchange's or the archive's, counts as down.
SLC_FOLDER_TIMEOUT_SECONDS = env.seconds("SLC_FOLDER_TIMEOUT_SECONDS", default=10.0)

CELERY_BROKER_URL = REDIS_URL
CELERY_BROKER_CONNECTION_RETRY_ON_STARTUP = True
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
# Otherwise a worker exits while Redis refuses writes, as it does during a failover.
CELERY_BROKER_CHANNEL_ERROR_RETRY = True
CELERY_BROKER_TRANSPORT_OPTIONS = {
    "socket_connect_timeout": 2,
    # Without it, a request or a step that wakes a worker waits for ever on a lost connection.
    "socket_timeout": 3,
    # For a wake-up alone, which a tick repeats. Workers and beat go on trying.
    "max_retries": 0,
    # Otherwise each acknowledgement that Redis misses takes one of a worker's places for good, until it has
    # none. The wake-ups that a dead worker held are then lost, and the next tick repeats them.
    "ack_emulation": False,
    # A waiting worker notices a lost connection within two of these.
    "health_check_interval": SLC_CONNECTION_TIMEOUT_SECONDS // 2,
}
CELERY_TIMEZONE = TIME_ZONE
CELERY_TASK_IGNORE_RESULT = True
CELERY_TASK_DEFAULT_QUEUE = "default"
CELERY_TASK_QUEUES = {name: {"exchange": name, "routing_key": name} for name in ("default", "rail", "lots")}
# Otherwise Celery connects to PostgreSQL anew for every step, which costs more than an idle step does.
CELERY_DB_REUSE_MAX = 100_000
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
CELERY_WORKER_PREFETCH_MULTIPLIER = 1
CELERY_BEAT_SCHEDULER = "django_celery_beat.schedulers:DatabaseScheduler"
CELERY_BEAT_SCHEDULE = {
    "tick": {"task": "slc.tick", "schedule": SLC_TICK_SECONDS, "options": {"expire_seconds": 60}}
}
