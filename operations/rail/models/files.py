from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from operations.choices import Category
from operations.rail.models.institution import TransportName
from slc.kernel import db

HEAVY_FIELDS = ("content", "members")


class FileManager(models.Manager["File"]):
    def get_queryset(self) -> models.QuerySet["File"]:
        return super().get_queryset().defer(*HEAVY_FIELDS)


class File(models.Model):
    """Bytes that left or arrived: an ASLC file, an RSFN message, or a REST request or answer."""

    class Direction(models.TextChoices):
        OUTBOUND = "outbound", _("Outbound")
        INBOUND = "inbound", _("Inbound")

    class State(models.TextChoices):
        # No offer of it can have reached Núclea.
        SEALED = "sealed", _("Signed")
        # One may have.
        SENDING = "sending", _("Outcome unknown")
        SENT = "sent", _("Received by Núclea")
        ANSWERED = "answered", _("Answered")
        REFUSED = "refused", _("Refused")
        # Núclea never had it, and never will.
        VOID = "void", _("Void")
        RECEIVED = "received", _("Stored")
        PROCESSED = "processed", pgettext_lazy("file", "Processed")
        DEAD = "dead", _("Dead letter")

    direction = models.CharField(_("direction"), choices=Direction.choices)
    name = models.CharField(_("name"), db_collation="C")
    # Núclea's code for it: `ASLC027`, `ASLC027RET`, `SLC0001`, `SLC0914`. Empty until it has been read.
    kind = models.CharField(_("type"), blank=True)
    # The product whose window governs it. A message has none.
    category = models.CharField(_("product"), choices=Category.choices, blank=True)
    transport = models.CharField(_("transport"), choices=TransportName.choices)
    state = models.CharField(_("state"), choices=State.choices)
    created_at = models.DateTimeField(_("created at"))
    content = models.BinaryField()
    sha256 = models.CharField(_("SHA-256"))
    # The detached JWS of a REST body.
    signature = models.TextField(blank=True)
    records = models.PositiveIntegerField(_("records"), default=0)
    total = models.BigIntegerField(_("total"), default=0)
    # When a worker next offers it, or next reads it.
    due_at = models.DateTimeField(null=True, blank=True)
    error = models.CharField(_("last error"), blank=True)

    # Outbound only. `members` are the operations that it carried, whatever became of them.
    members = ArrayField(models.UUIDField(), default=list, blank=True)
    certificate = models.ForeignKey(
        "custody.Certificate",
        models.PROTECT,
        null=True,
        blank=True,
        related_name="+",
        verbose_name=_("signed with"),
    )
    control_number = models.CharField(_("control number"), blank=True)
    settlement_date = models.DateField(_("settlement date"), null=True, blank=True)
    # REST's `numCtrlCip`: the only key to the request's verdicts.
    receipt = models.CharField(_("Núclea's control number"), blank=True)
    retransmit = models.BooleanField(default=False)
    expected_at = models.DateTimeField(_("answer expected by"), null=True, blank=True)
    poll_at = models.DateTimeField(null=True, blank=True)

    # Inbound only.
    answers = models.ForeignKey(
        "self", models.PROTECT, null=True, blank=True, related_name="returns", verbose_name=_("answers")
    )
    # Which offer of that file it answers. Only REST can tell.
    offer_number = models.PositiveIntegerField(null=True, blank=True)

    objects = FileManager()

    class Meta:
        verbose_name = _("file")
        verbose_name_plural = _("files")
        base_manager_name = "objects"
        indexes = [
            models.Index(fields=["name"], name="file_by_name"),
            models.Index(fields=["settlement_date", "category"], name="file_by_date"),
            *(
                models.Index(fields=[field], condition=Q(**{f"{field}__isnull": False}), name=f"file_{field}")
                for field in ("due_at", "expected_at", "poll_at")
            ),
        ]
        constraints = [
            models.UniqueConstraint(
                fields=["name"], condition=Q(direction="outbound"), name="one_file_per_name"
            ),
            models.UniqueConstraint(
                fields=["sha256", "name"], condition=Q(direction="inbound"), name="one_copy_of_an_arrival"
            ),
        ]
        triggers = [
            db.never_deleted(),
            db.frozen("direction", "name", "content", "sha256", "signature", "certificate"),
        ]

    def __str__(self) -> str:
        return self.name

    def update(self, **changes: object) -> None:
        """Change these fields, and write them alone."""
        for name, value in changes.items():
            setattr(self, name, value)
        self.save(update_fields=list(changes))


class Offer(models.Model):
    """One try at giving Núclea a file. It is committed before anything is sent."""

    class Outcome(models.TextChoices):
        UNKNOWN = "unknown", _("Unknown")
        UNSENT = "unsent", _("Never left")
        DELIVERED = "delivered", _("Handed to the transport")
        REFUSED = "refused", _("Refused")

    file = models.ForeignKey(File, models.PROTECT, related_name="offers")
    number = models.PositiveIntegerField()
    transport = models.CharField(choices=TransportName.choices)
    offered_at = models.DateTimeField()
    outcome = models.CharField(choices=Outcome.choices, default=Outcome.UNKNOWN)
    codes = ArrayField(models.CharField(), default=list, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["file", "number"], name="one_offer_per_number")]
        triggers = [db.never_deleted()]

    def __str__(self) -> str:
        return f"{self.file} #{self.number}"


class Attestation(models.Model):
    """What Núclea told a person about a file that it never answered. It counts once a second one agrees."""

    class Outcome(models.TextChoices):
        RECEIVED = "received", _("Núclea has the file")
        NOT_RECEIVED = "not_received", _("Núclea did not take it, and will not pay its unanswered records")

    class State(models.TextChoices):
        PROPOSED = "proposed", _("Waiting for a second person")
        APPROVED = "approved", _("Approved")
        DECLINED = "declined", _("Declined")

    file = models.ForeignKey(File, models.PROTECT, related_name="attestations", verbose_name=_("file"))
    outcome = models.CharField(_("outcome"), choices=Outcome.choices)
    receipt = models.CharField(_("Núclea's control number"), blank=True)
    nuliquids = models.JSONField(_("NUliquids by control number"), default=dict, blank=True)
    evidence = models.TextField(_("evidence"))
    # How many offers the file had when Núclea was asked. A later one makes that answer stale.
    offers = models.PositiveIntegerField()
    # What else was known of the file then. Any change makes that answer stale too.
    known = models.JSONField(default=dict, db_default={}, blank=True)
    state = models.CharField(_("state"), choices=State.choices, default=State.PROPOSED)
    author = models.CharField()
    proposed_by = models.CharField(_("proposed by"))
    proposed_at = models.DateTimeField(_("proposed at"))
    decided_by = models.CharField(_("decided by"), blank=True)

    class Meta:
        verbose_name = _("recorded outcome")
        verbose_name_plural = _("recorded outcomes")
        triggers = [
            db.never_deleted(),
            db.frozen("file", "outcome", "receipt", "nuliquids", "evidence", "author"),
        ]

    def __str__(self) -> str:
        return str(self.file)


class DeadLetter(models.Model):
    """An inbound message, or some records of it, that could not be processed."""

    class State(models.TextChoices):
        OPEN = "open", _("Open")
        REPLAYING = "replaying", _("Being replayed")
        REPLAYED = "replayed", _("Replayed")
        RESOLVED = "resolved", _("Resolved")

    file = models.OneToOneField(File, models.PROTECT, related_name="dead_letter", verbose_name=_("file"))
    cause = models.CharField(_("cause"))
    detail = models.TextField(_("detail"))
    # When the rest of the file was processed: `{key, cause}` for each record that was not.
    records = models.JSONField(_("records"), default=list, blank=True)
    state = models.CharField(_("state"), choices=State.choices, default=State.OPEN, db_index=True)
    created_at = models.DateTimeField(_("created at"))
    resolution = models.CharField(_("resolution"), blank=True)

    class Meta:
        verbose_name = _("dead letter")
        verbose_name_plural = _("dead letters")
        triggers = [db.never_deleted(), db.frozen("file")]

    def __str__(self) -> str:
        return str(self.file)
