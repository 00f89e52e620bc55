"""Logs go to standard error, one JSON object a line."""

import logging
from typing import Any

from slc.settings.environment import env

# The least level that is logged: DEBUG, INFO, WARNING or ERROR.
SLC_LOG_LEVEL = env.choice("SLC_LOG_LEVEL", logging.getLevelNamesMapping(), default="INFO")

# Below WARNING these write a line at every tick, or the addresses, payloads and queries that they handle.
_TALKATIVE = ("celery", "kombu", "django", "httpx", "httpcore", "urllib3", "botocore", "psycopg")

LOGGING: dict[str, Any] = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"json": {"()": "slc.site.logs.JsonFormatter"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "json"}},
    "root": {"handlers": ["stderr"], "level": SLC_LOG_LEVEL},
    "loggers": {name: {"level": "WARNING", "handlers": [], "propagate": True} for name in _TALKATIVE},
}
