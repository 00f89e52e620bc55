"""Tries each configured part as a worker would use it. It sends no payment, message or alert."""

import os
import smtplib
import time
from collections.abc import Callable, Iterator
from datetime import datetime
from difflib import get_close_matches
from pathlib import Path

import httpx
import pgtrigger
from celery import current_app
from django.conf import settings
from django.contrib.auth.models import User
from django.core import checks, mail
from django.db import DatabaseError, connection
from django.db.migrations.executor import MigrationExecutor

from custody.diagnosis import Finding, diagnose
from operations.rail.archive import checks as archive
from operations.rail.models import Institution, Leg, TransportName
from operations.rail.schedule import Schedule
from operations.rail.transports.base import TransportError
from operations.rail.transports.rest import Rest
from slc.kernel import db, mounts, ticks
from slc.settings.environment import env
from slc.site import health

Findings = Iterator[Finding]
TIMEOUT_SECONDS = 5
CLOCK_TOLERANCE_SECONDS = 10


def examine(*, now: datetime) -> Iterator[tuple[str, Finding]]:
    """Yield each part's name with what was found. Parts kept in the database wait until it is usable."""
    parts: dict[str, Callable[[], Findings]] = {
        "settings": _settings,
        "variables": _variables,
        "redis": _redis,
        "e-mail": _email,
        "services": _services,
    }
    usable = _database()
    yield "database", usable
    if usable.ok:
        parts = {
            "database": _safeguards,
            "clock": _clock,
            **parts,
            "scheduler": _scheduler,
            "access": _access,
            "rail": lambda: _rail(now),
            "archive": lambda: iter([Finding(*archive.diagnose())]),
            "custody": lambda: diagnose(now=now),
        }
    for name, part in parts.items():
        for finding in part():
            yield name, finding


def _verdict(ok: object, good: str, bad: str) -> Finding:
    return Finding(bool(ok), good if ok else bad)


def _database() -> Finding:
    try:
        executor = MigrationExecutor(connection)
    except DatabaseError as error:
        return Finding(False, f"DATABASE_URL does not answer: {str(error).splitlines()[0]}")
    return _verdict(
        not executor.migration_plan(executor.loader.graph.leaf_nodes()),
        "PostgreSQL answers, and its tables are up to date.",
        "Migrations are waiting. Run `slc setup`.",
    )


def _safeguards() -> Findings:
    faulty = [
        trigger.get_uri(model)
        for model, trigger in pgtrigger.registered()
        if trigger.get_installation_status(model) != ("INSTALLED", True)
    ]
    yield _verdict(
        not faulty,
        "Every trigger that guards the records is in place.",
        f"Missing, changed or disabled: {', '.join(faulty)}. Run `slc pgtrigger install` and `enable`.",
    )
    off = db.query(
        "SELECT name FROM pg_settings WHERE name IN ('fsync', 'synchronous_commit') AND setting = 'off'"
    )
    yield _verdict(
        not off,
        "Commits are durable.",
        f"Turn on {' and '.join(name for (name,) in off)}, or a crash can forget a sent file.",
    )


def _clock() -> Findings:
    """Each process judges cutoffs, leases and signatures' freshness by its own machine's clock."""
    [(theirs,)] = db.query("SELECT extract(epoch FROM clock_timestamp())::float")
    gap = abs(time.time() - theirs)
    yield _verdict(
        gap <= CLOCK_TOLERANCE_SECONDS,
        "This machine's clock agrees with PostgreSQL's.",
        f"This machine's clock and PostgreSQL's are {gap:.0f} seconds apart. Keep both on NTP.",
    )


def _settings() -> Findings:
    # The demo and a trial on loopback serve plain HTTP on purpose.
    problems = [
        problem
        for problem in checks.run_checks(include_deployment_checks=settings.SECURE_SSL_REDIRECT)
        if problem.level >= checks.WARNING and not problem.is_silenced()
    ]
    for problem in problems:
        yield Finding(False, f"{problem.msg} {problem.hint or ''}".strip())
    if not settings.ALLOWED_HOSTS:
        yield Finding(False, "ALLOWED_HOSTS is empty, so every request is refused.")
    elif not problems:
        https = (
            "HTTPS is required."
            if settings.SECURE_SSL_REDIRECT
            else "HTTPS is OFF, which suits a trial only."
        )
        yield Finding(True, f"Django's checks pass. {https}")


def _variables() -> Findings:
    """Find what was set in vain. A misspelt name leaves its default in force, and says nothing."""
    unset = {name.removeprefix("SLC_"): name for name in env.asked if name not in os.environ}
    for name in sorted(name for name in os.environ if name.startswith("SLC_") and name not in env.asked):
        if near := get_close_matches(name.removeprefix("SLC_"), unset, n=1, cutoff=0.82):
            yield Finding(False, f"{name} is not a setting. Did you mean {unset[near[0]]}?")
    if not settings.SLC_REFERENCE_KEY:
        yield Finding(False, "SLC_REFERENCE_KEY is empty, so an event's reference can be traced to its CPF.")


def _redis() -> Findings:
    answers = health.redis_answers()
    yield _verdict(answers, "Redis answers.", "REDIS_URL does not answer, so no worker is woken.")
    if answers:
        workers = current_app.control.inspect(timeout=2).active_queues() or {}
        served = {queue["name"] for queues in workers.values() for queue in queues}
        unserved = sorted(set(settings.CELERY_TASK_QUEUES) - served)
        yield _verdict(not unserved, "Every queue has a worker.", f"No worker serves {', '.join(unserved)}.")


def _scheduler() -> Findings:
    age = ticks.last_tick_age()
    last = "There has been no tick." if age is None else f"The last tick was {age.total_seconds():.0f} s ago."
    yield _verdict(health.tick_is_recent(), last, f"{last} Start beat and a worker.")
    if troubled := ticks.troubled_steps():
        yield Finding(False, f"These steps fail or are late: {', '.join(troubled)}. See the workers' logs.")


def _access() -> Findings:
    exists = User.objects.filter(is_superuser=True, is_active=True).exists()
    yield _verdict(exists, "There is an administrator.", "There is no administrator. Run `slc setup`.")


def _rail(now: datetime) -> Findings:
    institution, schedule = Institution.current(), Schedule(now=now)
    yield _verdict(
        institution.is_complete,
        "The institution's record is complete.",
        "The institution's record is incomplete, so nothing is sent. Fill it in, in the admin.",
    )
    without = [category for category in schedule.categories if schedule.upcoming(category) is None]
    yield _verdict(not without, "Each product has a window.", f"There is no window for {', '.join(without)}.")

    if institution.transport not in TransportName.values:
        yield Finding(False, f"SLC_TRANSPORT must be one of: {', '.join(TransportName.values)}.")
    if institution.transport == TransportName.DIRECTORY or settings.SLC_EXCHANGE_DIR:
        yield _folder("SLC_EXCHANGE_DIR", os.R_OK | os.W_OK, "outbound", "inbound")
    if institution.orders_by_rest or settings.SLC_NUCLEA_URL:
        yield _nuclea()
    if settings.SLC_XSD_DIR:
        yield _folder("SLC_XSD_DIR", os.R_OK)
    if Leg.DOMICILE in institution.legs:
        yield _host("SLC_DOMICILE_URL", settings.SLC_DOMICILE_URL)


def _folder(setting: str, access: int, *inner: str) -> Finding:
    if not (name := getattr(settings, setting)):
        return Finding(False, f"{setting} is not set.")
    parts = [Path(name, part) for part in inner]
    try:
        for folder in (Path(name), *parts):
            mounts.require_answer(folder)
    except TimeoutError as error:
        return Finding(False, f"{setting}: {error}")
    for folder in (Path(name), *filter(os.path.exists, parts)):
        if not (os.path.isdir(folder) and os.access(folder, access | os.X_OK)):
            return Finding(False, f"{setting}: {folder} is not a folder that this user can use.")
    return Finding(True, f"{setting} can be used.")


def _nuclea() -> Finding:
    try:
        Rest().call("GET", "/", b"", "")
    except TransportError as error:
        return Finding(False, f"Núclea's REST API does not answer: {error}")
    return Finding(True, "Núclea's REST API answers.")


def _email() -> Findings:
    if not settings.EMAIL_URL:
        yield Finding(True, "EMAIL_URL is not set, so no alert is mailed.")
        return
    try:
        with mail.get_connection():
            pass
    except (OSError, smtplib.SMTPException) as error:
        yield Finding(False, f"The mail server of EMAIL_URL cannot be used: {error}")
    else:
        yield Finding(True, "The mail server answers.")


def _services() -> Findings:
    for setting in ("SLC_HUB_URL", "SLC_OIDC_ISSUER", "SLC_HEARTBEAT_URL"):
        if address := getattr(settings, setting):
            yield _host(setting, address)
    for address in settings.SLC_ALERT_CHAT_URLS:
        yield _host("SLC_ALERT_CHAT_URLS", address)


def _host(setting: str, address: str) -> Finding:
    """Ask for the host's root, since calling the address itself would be taken for the real thing."""
    if not address:
        return Finding(False, f"{setting} is not set.")
    try:
        httpx.get(httpx.URL(address).join("/"), timeout=TIMEOUT_SECONDS)
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        return Finding(False, f"The host of {setting} does not answer: {type(error).__name__}.")
    return Finding(True, f"The host of {setting} answers.")
