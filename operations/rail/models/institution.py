from django.conf import settings
from django.contrib.postgres.fields import ArrayField
from django.core.exceptions import ValidationError
from django.core.validators import RegexValidator
from django.db import models
from django.utils.translation import gettext_lazy as _
from stdnum.br import cnpj

from slc.kernel import db
from slc.nuclea import codes, values


class Leg(models.TextChoices):
    ACQUIRER = "acquirer", _("Acquirer")
    DOMICILE = "domicile", _("Domicile bank")


class TransportName(models.TextChoices):
    DIRECTORY = "directory", _("Directory")
    REST = "rest", _("REST API")
    MANUAL = "manual", _("Manual")


def known_schemes() -> list[str]:
    return sorted(codes.SCHEMES)


def acquirer_leg() -> list[str]:
    return [Leg.ACQUIRER.value]


def valid_cnpj(number: str) -> None:
    # Núclea knows a participant by its CNPJ base, which must be digits.
    if not (number.isascii() and number.isdigit() and cnpj.is_valid(number)):
        raise ValidationError(_("Write the 14 digits of a valid CNPJ."))


def digits(fewest: int, most: int) -> RegexValidator:
    return RegexValidator(rf"\A[0-9]{{{fewest},{most}}}\Z", _("Write digits only, and check how many."))


class Institution(models.Model):
    """The one participant that this installation serves."""

    class Environment(models.TextChoices):
        HOMOLOGATION = "homologation", _("Homologation")
        PRODUCTION = "production", _("Production")

    id = models.SmallIntegerField(primary_key=True, default=1, editable=False)
    cnpj = models.CharField(_("CNPJ"), blank=True, validators=[valid_cnpj])
    name = models.CharField(_("name"), max_length=80, blank=True)
    environment = models.CharField(
        _("environment"), choices=Environment.choices, default=Environment.HOMOLOGATION
    )
    settling_ispb = models.CharField(_("settling bank (ISPB)"), blank=True, validators=[digits(8, 8)])
    settling_branch = models.CharField(_("settling branch"), blank=True, validators=[digits(1, 4)])
    settling_account = models.CharField(_("settling account"), blank=True, validators=[digits(1, 13)])
    schemes = ArrayField(
        models.CharField(validators=[digits(3, 3)]),
        default=known_schemes,
        blank=True,
        verbose_name=_("enabled schemes"),
        help_text=_("Three-digit codes, separated by commas."),
    )
    legs = ArrayField(
        models.CharField(choices=Leg.choices), default=acquirer_leg, verbose_name=_("enabled legs")
    )
    next_file_number = models.PositiveIntegerField(_("next file number"), default=1)
    # These two change by commands that take a reason.
    paused = ArrayField(models.CharField(), default=list, blank=True, verbose_name=_("paused products"))
    switched_transport = models.CharField(choices=TransportName.choices, blank=True)

    class Meta:
        verbose_name = _("institution")
        verbose_name_plural = _("institution")
        constraints = [models.CheckConstraint(condition=models.Q(id=1), name="one_institution")]
        triggers = [db.never_deleted()]

    def __str__(self) -> str:
        return self.name or str(self._meta.verbose_name)

    @classmethod
    def current(cls) -> "Institution":
        """Return the record, or an empty one before set-up."""
        return cls.objects.first() or cls()

    @property
    def ispb(self) -> str:
        return self.cnpj[:8]

    @property
    def transport(self) -> str:
        return self.switched_transport or settings.SLC_TRANSPORT

    @property
    def orders_by_rest(self) -> bool:
        return self.transport == TransportName.REST

    @property
    def is_complete(self) -> bool:
        return all((self.cnpj, self.name, self.settling_ispb, self.settling_branch, self.settling_account))

    def on_the_wire(self) -> values.Institution:
        return values.Institution(
            self.cnpj, self.name, self.settling_ispb, self.settling_branch, self.settling_account
        )
