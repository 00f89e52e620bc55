"""Reads stored movements again under the rules in force, to find the sentences that older rules missed.

What it finds goes on the review list. No classification changes, and the Hub is told nothing, until a
person overrules.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from django.db import transaction
from django.db.models import Count, QuerySet, Sum
from django.db.models.functions import Length
from django.utils.translation import gettext as _

from cjur import captures, repeats, review_list
from cjur.classification.classifier import Classification
from cjur.classification.outcomes import Doubt, Origin, Outcome
from cjur.models import Processing, Review
from cjur.policy import Policy
from cjur.processing import lock_with_its_process
from slc.kernel.access.actors import Actor
from slc.kernel.audit import trail
from slc.kernel.errors import TooLarge

# What one request reads while a person waits.
MAX_EVENTS = 2000
MAX_BYTES = 4 * 2**20

_DECISIONS = ("processing.confirmed", "processing.overruled")


@dataclass(frozen=True)
class Miss:
    processing: Processing
    found: Classification
    doubts: tuple[Doubt, ...]


class Rereading:
    """The movements among `processings` that alerted nobody under rules which are no longer in force."""

    def __init__(self, processings: QuerySet[Processing]) -> None:
        self.policy = Policy.in_force()
        silent = (
            Processing.objects.filter(pk__in=processings.values("pk"), review=None)
            .filter(result__tipo=Outcome.NAO_SENTENCA)
            .exclude(result__origem=Origin.REVIEW)
            .exclude(result__versao_regra=self.policy.rule_version)
        )
        self.kept, self.erased = silent.filter(body__isnull=False), silent.filter(body__isnull=True)

    def refuse_if_long(self) -> None:
        size = self.kept.aggregate(events=Count("pk"), bytes=Sum(Length("body"), default=0))
        if size["events"] > MAX_EVENTS or size["bytes"] > MAX_BYTES:
            raise TooLarge(
                _("One go reads up to 2,000 movements and 4 MB. Select fewer, or run “slc cjur_reread”.")
            )

    def misses(self) -> Iterator[Miss]:
        """Yield those that would alert today, oldest first, and change nothing."""
        for pk in list(self.kept.order_by("movement_at", "pk").values_list("pk", flat=True)):
            # Retention may have erased it since the list was made.
            if processing := Processing.objects.filter(pk=pk, body__isnull=False).first():
                found = self.policy.classify(processing)
                if doubts := _doubts(processing, found):
                    yield Miss(processing, found, doubts)

    def send_to_review(self, *, actor: Actor, now: datetime) -> Iterator[Miss]:
        """List each miss, in a transaction of its own, and yield it."""
        return (miss for miss in self.misses() if self._list(miss, actor=actor, now=now))

    @transaction.atomic
    def _list(self, miss: Miss, *, actor: Actor, now: datetime) -> bool:
        processing, found = lock_with_its_process(miss.processing.pk), miss.found
        # Staff, a new event or another rereading may have got there first.
        if not (_doubts(processing, found) and review_list.add(processing, miss.doubts, found.echo, now=now)):
            return False
        read = {"tipo": found.outcome, "regra": found.rule, "versao_regra": self.policy.rule_version}
        trail.record("processing.sent_to_review", processing, actor=actor, now=now, **read)
        repeats.close_echoes(processing, now=now)
        return True


def _doubts(processing: Processing, found: Classification) -> tuple[Doubt, ...]:
    """Return why a person should see it, or nothing if the legal team already knows what it tells."""
    if found.is_sentence or found.doubts:
        doubts = () if repeats.twin_of(processing, found) else (Doubt.MISSED, *found.doubts)
    else:
        # With this doubt alone, the item closes by itself when its sentence turns up.
        doubts = (Doubt.ORPHAN_ECHO,) if repeats.is_orphan(processing, found) else ()
    return () if not doubts or _was_put_to_staff(processing) else doubts


def _was_put_to_staff(processing: Processing) -> bool:
    same = captures.captures_of(processing)
    return Review.objects.filter(processing__in=same).exists() or any(
        trail.history(capture).filter(action__in=_DECISIONS).exists() for capture in same
    )
