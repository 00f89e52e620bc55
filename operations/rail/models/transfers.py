"""An operation's journey on the rail: the second state machine. `operations.rail.moves` moves it."""

import pgtrigger
from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy as _
from django_fsm import FSMField, transition

from operations.choices import Category
from slc.kernel import db, machines

# `YYYYMMDD`, 0 and the last 11 digits of a sequence, which never gives a number twice, even after a rollback.
NEW_CONTROL_NUMBER = models.Func(
    template="(to_char(now(), 'YYYYMMDD0') || right('0000000000' || nextval('rail_control_number'), 11))",
    output_field=models.CharField(),
)
DOMICILE = Q(category=Category.DOMICILE)


class RailState(models.TextChoices):
    QUEUED = "QUEUED", _("Queued")
    SENDING = "SENDING", _("Sending")
    SENT = "SENT", _("Sent")
    ACCEPTED = "ACCEPTED", _("Accepted")
    SETTLED = "SETTLED", _("Paid")
    REFUSED = "REFUSED", _("Refused")
    RETURNED = "RETURNED", _("Returned")
    PARKED = "PARKED", _("Parked")
    WITHDRAWN = "WITHDRAWN", _("Withdrawn")


IN_FLIGHT = [RailState.SENDING, RailState.SENT]


class Transfer(models.Model):
    class ParkReason(models.TextChoices):
        BUDGET = "BUDGET", _("Refusals used up the transmission budget")
        FINAL_ANSWER = "FINAL_ANSWER", _("The domicile bank gave a final answer")

    # Operations and files are never deleted, so a foreign-key check on each of a million rows buys nothing.
    operation = models.OneToOneField(
        "operations.Operation",
        models.PROTECT,
        primary_key=True,
        db_constraint=False,
        verbose_name=_("operation"),
    )
    category = models.CharField(_("product"), choices=Category.choices)
    amount = models.BigIntegerField(_("amount"))
    scheme = models.CharField(_("scheme"))
    ispb = models.CharField(_("bank (ISPB)"))
    payment_date = models.DateField(_("payment date"))
    settlement_date = models.DateField(_("settlement date"))
    control_number = models.CharField(_("control number"), db_default=NEW_CONTROL_NUMBER, db_collation="C")

    state = FSMField(_("rail state"), choices=RailState.choices, default=RailState.QUEUED)
    file = models.ForeignKey(
        "File",
        models.PROTECT,
        null=True,
        blank=True,
        related_name="transfers",
        db_constraint=False,
        db_index=False,
        verbose_name=_("file"),
    )
    # Not before this instant is it sent, or sent again.
    due_at = models.DateTimeField(_("next attempt"))
    attempts = models.PositiveIntegerField(_("consecutive refusals"), db_default=0)
    park_reason = models.CharField(
        _("why it is parked"), choices=ParkReason.choices, blank=True, db_default=""
    )
    # Núclea's latest error codes, separated by spaces.
    codes = models.CharField(_("error codes"), blank=True, db_default="")
    error = models.CharField(_("last error"), blank=True, db_default="")
    nuliquid = models.CharField(_("NUliquid"), blank=True, db_default="", db_collation="C")
    occurrence = models.CharField(_("occurrence"), blank=True, db_default="")
    later_occurrence = models.CharField(_("contradicting occurrence"), blank=True, db_default="")
    # Núclea has said two things of it. It is not sent while this stands.
    contradicted = models.BooleanField(_("contradictory results"), db_default=False)
    accepted_at = models.DateTimeField(_("accepted at"), null=True, blank=True)
    # When it was paid, or returned.
    settled_at = models.DateTimeField(_("result at"), null=True, blank=True)

    class Meta:
        verbose_name = _("transfer")
        verbose_name_plural = _("transfers")
        indexes = [
            models.Index(
                fields=["category", "payment_date", "operation"],
                condition=Q(state="QUEUED"),
                name="transfer_queue",
            ),
            models.Index(fields=["state", "category", "settlement_date"], name="transfer_by_state"),
            models.Index(fields=["file"], condition=Q(file__isnull=False), name="transfer_by_file"),
            models.Index(fields=["state"], condition=Q(contradicted=True), name="transfer_contradicted"),
        ]
        constraints = [
            models.UniqueConstraint(fields=["control_number"], name="one_transfer_per_control_number"),
            # An institution that runs both legs meets a NUliquid once on each.
            models.UniqueConstraint(
                models.F("nuliquid"),
                models.ExpressionWrapper(DOMICILE, models.BooleanField()),
                condition=Q(nuliquid__gt=""),
                name="one_transfer_per_nuliquid",
            ),
        ]

    def __str__(self) -> str:
        return str(self.operation)

    @transition(state, RailState.QUEUED, RailState.SENDING)
    def seal(self) -> None:
        """It is in a stored, signed file; or, for a notice, on its way to the bank."""

    @transition(state, RailState.SENDING, RailState.SENT)
    def acknowledge(self) -> None:
        """Núclea has its file."""

    @transition(state, [*IN_FLIGHT, RailState.QUEUED], RailState.ACCEPTED)
    def accept(self) -> None:
        """Núclea gave it a NUliquid. From the queue, that is a late return which stops a second send."""

    @transition(state, IN_FLIGHT, RailState.REFUSED)
    def refuse(self) -> None:
        """Núclea refused the record."""

    @transition(state, IN_FLIGHT, RailState.QUEUED)
    def requeue(self) -> None:
        """Núclea definitely does not have it."""

    @transition(state, RailState.SENDING, RailState.PARKED)
    def park(self) -> None:
        """Trying again will not help."""

    @transition(state, RailState.PARKED, RailState.QUEUED)
    def unpark(self) -> None:
        """A person puts it back. Its count is kept."""

    @transition(state, RailState.ACCEPTED, RailState.SETTLED)
    def pay(self) -> None:
        """Occurrence 00."""

    @transition(state, RailState.SENDING, RailState.SETTLED)
    def credit(self) -> None:
        """The domicile bank credited a notice."""

    @transition(state, RailState.ACCEPTED, RailState.RETURNED)
    def bounce(self) -> None:
        """The bank could not pay it."""

    @transition(state, RailState.QUEUED, RailState.WITHDRAWN)
    def withdraw(self) -> None:
        """A correction takes it out."""


class Tally(models.Model):
    """Changes to how many transfers, and how much, are in each state. Summed, they give today's totals.

    Triggers append them, so writers never wait for one another; a step folds them into a row per key.
    """

    category = models.CharField()
    settlement_date = models.DateField()
    state = models.CharField()
    count = models.BigIntegerField()
    amount = models.DecimalField(max_digits=30, decimal_places=0)
    folded = models.BooleanField(db_default=False)

    def __str__(self) -> str:
        return f"{self.category} {self.settlement_date} {self.state}"


class EarlyResult(models.Model):
    """A result that came before the RET which says whose NUliquid it is."""

    nuliquid = models.CharField(db_index=True, db_collation="C")
    occurrences = ArrayField(models.CharField())
    file = models.ForeignKey("File", models.PROTECT, related_name="early_results")

    def __str__(self) -> str:
        return self.nuliquid


def _tally(name: str, operation: pgtrigger.Operation, **tables: str) -> pgtrigger.Trigger:
    signs = {"old": "-", "new": ""}
    changes = " UNION ALL ".join(
        f"SELECT category, settlement_date, state, {signs[side]}1 AS count, "
        f"{signs[side]}amount AS amount FROM {table}"
        for side, table in tables.items()
    )
    return pgtrigger.Trigger(
        name=name,
        level=pgtrigger.Statement,
        when=pgtrigger.After,
        operation=operation,
        referencing=pgtrigger.Referencing(**tables),
        func=(
            "INSERT INTO rail_tally (category, settlement_date, state, count, amount) "
            f"SELECT category, settlement_date, state, sum(count), sum(amount) FROM ({changes}) changes "
            "GROUP BY 1, 2, 3 HAVING sum(count) <> 0 OR sum(amount) <> 0; RETURN NULL;"
        ),
    )


pgtrigger.register(
    machines.edge_trigger(Transfer),
    db.never_deleted(),
    db.frozen("operation", "category", "amount", "control_number"),
    db.refuse(
        "born_queued", pgtrigger.Insert, "a transfer starts in the queue", when="NEW.state <> 'QUEUED'"
    ),
    _tally("tally_inserts", pgtrigger.Insert, new="new_rows"),
    _tally("tally_updates", pgtrigger.Update, old="old_rows", new="new_rows"),
)(Transfer)
