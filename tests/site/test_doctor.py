"""The doctor's bad news. The demo and production journeys show it finding nothing wrong."""

import io
import re
import time
from types import SimpleNamespace

import pytest
from django.core.management import CommandError, call_command
from django.db import connection

from operations.rail.models import Window
from slc.demo.embedded.processes import free_port
from slc.kernel import db as sql
from slc.site.installation import install_defaults


@pytest.fixture
def nowhere(settings):
    """A loopback address at which nothing listens. Redis is there too, which saves waiting for workers."""
    port = free_port()
    settings.REDIS_URL = f"redis://127.0.0.1:{port}"
    return f"http://127.0.0.1:{port}/secret-path"


def failures():
    report = io.StringIO()
    with pytest.raises(CommandError, match="checks failed"):
        call_command("doctor", stdout=report, no_color=True)
    return "\n".join(line for line in report.getvalue().splitlines() if line.startswith("FAIL"))


def test_each_broken_part_is_named(db, clock, settings, nowhere, tmp_path):
    install_defaults()
    Window.objects.filter(category="DEBIT").delete()
    sql.execute("ALTER TABLE operations_operation DISABLE TRIGGER USER")
    sql.execute("SET LOCAL synchronous_commit = off")
    settings.SLC_EXCHANGE_DIR = str(tmp_path / "not-mounted")
    settings.SLC_NUCLEA_URL = settings.SLC_HUB_URL = settings.EMAIL_URL = nowhere
    settings.SLC_ALERT_CHAT_URLS = [nowhere]
    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", free_port()

    report = failures()

    for cause in (
        "operations.Operation:never_deleted",
        "synchronous_commit",
        "REDIS_URL does not answer",
        "There has been no tick",
        "There is no administrator",
        "record is incomplete",
        "no window for DEBIT.",
        "not-mounted is not a folder",
        "REST API does not answer",
        "mail server",
        "SLC_HUB_URL does not answer",
        "SLC_ALERT_CHAT_URLS does not answer",
        "No certificate is active",
    ):
        assert cause in report
    assert "secret-path" not in report


def test_a_variable_that_was_set_in_vain_is_named(db, nowhere, settings, monkeypatch):
    meant = {
        "SLC_APROVAL_LIMIT": "SLC_APPROVAL_LIMIT",
        "SLC_HUB_ULR": "SLC_HUB_URL",
        "SLC_CJUR_SECRET": "SLC_CJUR_SECRETS",
        "SLC_HUB_CREDENTIAL_FILE": "SLC_HUB_CREDENTIAL",
        "SLC_EMAIL_URL": "EMAIL_URL",
    }
    for name in (*meant, "SLC_CACHE_DIR", "SLC_SIMULATOR_URL", "SLC_SERVICE_HOST", "SLC_PORT"):
        monkeypatch.setenv(name, "hunter2")
    settings.SLC_REFERENCE_KEY = ""
    report = failures()
    assert dict(re.findall(r"(\w+) is not a setting. Did you mean (\w+)", report)) == meant
    assert "SLC_REFERENCE_KEY is empty" in report
    assert "hunter2" not in report


def test_a_migration_that_waits_is_named(db, nowhere):
    sql.execute("DELETE FROM django_migrations WHERE app = 'cjur'")
    assert "Migrations are waiting" in failures()


def test_a_database_that_is_down_is_named(transactional_db, nowhere, monkeypatch):
    connection.close()
    with monkeypatch.context() as patch:
        patch.setitem(connection.settings_dict, "NAME", "no_such_database")
        assert "DATABASE_URL does not answer" in failures()


@pytest.mark.parametrize(("ahead", "fails"), [(0, False), (3600, True), (-3600, True)])
def test_a_clock_that_is_not_the_databases_is_named(db, clock, nowhere, monkeypatch, ahead, fails):
    install_defaults()
    monkeypatch.setattr("slc.site.doctor.time", SimpleNamespace(time=lambda: time.time() + ahead))
    assert ("seconds apart" in failures()) is fails
