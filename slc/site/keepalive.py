"""Has PostgreSQL end the session of a machine that has vanished, which still holds its locks."""

from typing import Any

from django.conf import settings

_SET = "SELECT set_config(name, value, false) FROM unnest(%s::text[], %s::text[]) given(name, value)"


def ask_server_to_probe(connection: Any, **signal: Any) -> None:
    """A statement and not a start-up option, which a pooler may refuse and `options` in the URL replaces."""
    wanted = {f"tcp_{name.removeprefix('tcp_')}": str(value) for name, value in settings.KEEPALIVE.items()}
    connection.connection.execute(_SET, [list(wanted), list(wanted.values())])
