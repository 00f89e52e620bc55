import re
import runpy
from decimal import Decimal
from operator import attrgetter
from pathlib import Path
from types import SimpleNamespace

import pytest
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured

ROOT = Path(__file__).parents[1]
READ = re.compile(r"""\benv(?:\.\w+)?\(\s*["']([A-Z][A-Z0-9_]+)["']""")


def documented():
    page = (ROOT / "docs/settings.md").read_text()
    first_cells = " ".join(re.findall(r"^\|([^|]+)\|", page, re.MULTILINE))
    return set(re.findall(r"`([A-Z][A-Z0-9_]+)`", first_cells))


def test_every_variable_that_the_settings_read_is_documented():
    read = {name for module in ROOT.glob("slc/settings/*.py") for name in READ.findall(module.read_text())}
    assert {"SECRET_KEY", "DATABASE_URL"} <= read
    assert read - documented() == set()


def test_every_documented_variable_is_read():
    code = " ".join(module.read_text() for module in ROOT.glob("slc/**/*.py"))
    assert {name for name in documented() if name.startswith("SLC_") and f'"{name}"' not in code} == set()


@pytest.fixture
def read_with(monkeypatch):
    """Read the module that names a variable again, with that variable set."""

    def read(name, text):
        monkeypatch.setenv(name, text)
        [module] = (one for one in ROOT.glob("slc/settings/*.py") if name in READ.findall(one.read_text()))
        return SimpleNamespace(**runpy.run_path(str(module)))

    return read


ELSEWHERE = {
    "SLC_SAAS": "CUSTODY.saas",
    "SLC_PKCS11_PIN": "CUSTODY.pkcs11_pin.value",
    "SLC_LANGUAGE": "LANGUAGE_CODE",
}


@pytest.mark.parametrize(
    ("name", "text", "meant"),
    [
        *(("SLC_HTTPS", yes, True) for yes in ("true", "1", "ON", "Yes\r", '"true"', "sim", "enabled", "t")),
        *(("SLC_HTTPS", no, False) for no in ("false", "0", "Off", "'false'", "não", "disabled", "")),
        ("SLC_HTTPS", "true # behind the proxy", True),
        *(("SLC_HTTPS", no, False) for no in ("false # a trial", "0 # a trial", '"0"')),
        ("SLC_HTTPS", '"1"', True),
        ("SLC_SAAS", '"true"', True),
        ("SLC_TRANSPORT", "REST", "rest"),
        ("SLC_LANGUAGE", "pt_BR", "pt-br"),
        ("SLC_LOG_LEVEL", "warn", "WARN"),
        ("SLC_ALERT_CHAT_SEVERITY", "Error", "error"),
        ("SLC_ENVELOPE_VERSION", "3", 3),
        ("SLC_RECORDS_PER_FILE", "", 50_000),
        ("SLC_RECORDS_PER_FILE", "10_000", 10_000),
        ("SLC_TRANSMISSION_BUDGET", "0", 0),
        *(("SLC_TICK_SECONDS", text, 2.5) for text in ("2.5", "2,5", "2.5s", '"2.5 seconds"')),
        *(("SLC_APPROVAL_LIMIT", text, Decimal(50_000)) for text in ("50000", "50000.00", "50000.000")),
        ("ALLOWED_HOSTS", "a.example, b.example,", ["a.example", "b.example"]),
        ("SLC_ALERT_EMAILS", "a@x.example; b@x.example", ["a@x.example", "b@x.example"]),
        (
            "SLC_ALERT_CHAT_URLS",
            "https://a.example/;x, https://b.example",
            ["https://a.example/;x", "https://b.example"],
        ),
        ("SLC_DOMICILE_CREDENTIAL", "abc\r", "abc"),
        ("SLC_CJUR_SECRETS", "$2a$new, old", ["$2a$new", "old"]),
        ("SLC_PKCS11_PIN", "$enha123", "$enha123"),
        ("SECRET_KEY", "$k3y(", "$k3y("),
    ],
)
def test_a_value_as_people_type_it_is_read_as_it_was_meant(read_with, name, text, meant):
    assert attrgetter(ELSEWHERE.get(name, name))(read_with(name, text)) == meant


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("SLC_HTTPS", "ture"),
        *(("SLC_RECORDS_PER_FILE", text) for text in ("0", "-1", "50.000")),
        ("SLC_CJUR_MAX_ATTEMPTS", "0"),
        ("SLC_SESSION_HOURS", "0"),
        *(("SLC_TICK_SECONDS", text) for text in ("500ms", "1m", "0")),
        *(("SLC_APPROVAL_LIMIT", text) for text in ("50.000", "1.000.000,00", "R$ 500", "Infinity")),
        ("SLC_CONFIRMATION_DEADLINE", "20h"),
        ("SLC_ENVELOPE_VERSION", "1"),
        ("SLC_TRANSPORT", "folder"),
        ("SLC_LOG_LEVEL", "verbose"),
        ("SLC_ARCHIVE_OPTIONS", "{key: hunter2}"),
        ("SLC_DOMICILE_CREDENTIAL", "hunter2\nhunter2"),
        ("SLC_HUB_CREDENTIAL", "“hunter2”"),
        ("EMAIL_URL", "smtp+tls://slc:hunter2#1@mail.example:587"),
        ("REDIS_URL", "redis://:hunter2/1@cache.example/0"),
    ],
)
def test_a_value_that_cannot_be_meant_is_named_and_not_shown(read_with, name, text):
    with pytest.raises(ImproperlyConfigured, match=f"^{name} must be") as refusal:
        read_with(name, text)
    assert "hunter2" not in str(refusal.value)
    assert refusal.value.__suppress_context__


def test_a_variable_may_name_another(read_with, monkeypatch):
    monkeypatch.setenv("hub_token", "abc")
    assert read_with("SLC_HUB_CREDENTIAL", "$hub_token").SLC_HUB_CREDENTIAL == "abc"


@pytest.mark.parametrize("text", ["$CJUR_WEBHOOK_SECRET", "${cjur_secret}", "$(cat /run/secrets/cjur)"])
def test_what_no_shell_expanded_does_not_become_a_secret(read_with, text):
    assert read_with("SLC_CJUR_SECRETS", text).SLC_CJUR_SECRETS == []


@pytest.mark.parametrize(("text", "key"), [("k3y", "k3y"), ("", ""), ("$k3y(", settings.SECRET_KEY)])
def test_the_key_of_the_published_references_never_changes(read_with, text, key):
    assert key == read_with("SLC_REFERENCE_KEY", text).SLC_REFERENCE_KEY
