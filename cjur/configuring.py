"""Drafts, publishes and rolls back versions of a configuration family."""

import re
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.apps.registry import Apps
from django.db import transaction
from django.db.models import Max
from django.utils import timezone
from django.utils.translation import gettext as _

from cjur import families
from cjur.classification import table_file
from cjur.families import Family
from cjur.models import Configuration
from slc.kernel import db
from slc.kernel.access.actors import SYSTEM, Actor
from slc.kernel.audit import trail
from slc.kernel.errors import Conflict, Invalid


@dataclass(frozen=True)
class Loaded:
    """What came of a national table's file."""

    # None if the file changes nothing.
    draft: Configuration | None
    # New codes that have no outcome, and no parent that gives them a meaning.
    left_out: list[int]


def install_defaults(*, apps: Apps | None = None, using: str, **signal: Any) -> None:
    """After migrating, give each family that has no version its first one."""
    if apps is not None and "configuration" not in apps.all_models["cjur"]:
        return
    now = timezone.now()
    for family, definition in families.DEFINITIONS.items():
        values = {
            "owner": definition.owner,
            "content": families.write(definition.default),
            "author": SYSTEM.name,
        }
        Configuration.objects.using(using).get_or_create(
            family=family,
            version=1,
            defaults={**values, "created_at": now, "published_at": now, "in_force": True},
        )


def in_force(family: str) -> Configuration:
    return Configuration.objects.get(family=family, in_force=True)


@transaction.atomic
def draft(family: str, content: Any, *, owner: str = "", actor: Actor, now: datetime) -> Configuration:
    """Store a new version, which changes nothing until it is published. The owner stays unless named."""
    checked = families.write(families.read(family, content))
    if owner and not re.match(families.SLUG_PATTERN, owner):
        raise Invalid("proprietario", _("Write a team's code: lower-case letters, digits and hyphens."))
    _lock(family)
    last = Configuration.objects.filter(family=family).aggregate(last=Max("version"))["last"]
    created = Configuration.objects.create(
        family=family,
        version=last + 1,
        owner=owner or in_force(family).owner,
        content=checked,
        author=actor.name,
        created_at=now,
    )
    trail.record("configuration.drafted", created, actor=actor, now=now)
    return created


def load_national_table(content: bytes, *, actor: Actor, now: datetime) -> Loaded:
    """Draft the codes in force merged with a newer table's file."""
    entries = table_file.read_entries(content)
    table = families.read(Family.CODES, in_force(Family.CODES).content)
    merged = table_file.merge(table, entries)
    created = None if merged == table else draft(Family.CODES, families.write(merged), actor=actor, now=now)
    return Loaded(created, table_file.left_out(merged, entries))


def draft_national_table(content: bytes, *, actor: Actor, now: datetime) -> Configuration | None:
    """Do as `load_national_table`, and return only the draft."""
    return load_national_table(content, actor=actor, now=now).draft


def changed_meanwhile(version: int) -> str:
    message = _("Version %(version)s came into force while this page was open. Check before you confirm.")
    return message % {"version": version}


@transaction.atomic
def publish(configuration: Configuration, *, actor: Actor, now: datetime, seen: str = "") -> None:
    """Put a draft in force, for the events classified from now on.

    Pass the number of the version that the person had `seen` in force, and no other is replaced.
    """
    _lock(configuration.family)
    configuration.refresh_from_db()
    if configuration.published_at is not None:
        raise Conflict(_("Only a draft can be published."))
    current = in_force(configuration.family)
    if seen not in ("", str(current.version)):
        message = _("Version %(version)s is in force now. Compare with it before you publish.")
        raise Conflict(message % {"version": current.version})
    configuration.replaced, configuration.published_at = current, now
    _switch(current, configuration)
    trail.record("configuration.published", configuration, actor=actor, now=now)


@transaction.atomic
def roll_back(configuration: Configuration, *, actor: Actor, now: datetime) -> Configuration:
    """Withdraw the version in force, and return the one it had replaced, now in force again."""
    _lock(configuration.family)
    configuration.refresh_from_db()
    restored = configuration.replaced
    if not configuration.in_force or restored is None:
        raise Conflict(_("Only a version in force that replaced another can be rolled back."))
    _switch(configuration, restored)
    trail.record("configuration.rolled_back", configuration, actor=actor, now=now, restored=restored.version)
    return restored


def _lock(family: str) -> None:
    db.lock(f"cjur configuration {family}")


def _switch(leaving: Configuration, entering: Configuration) -> None:
    leaving.in_force, entering.in_force = False, True
    leaving.save()
    entering.save()
