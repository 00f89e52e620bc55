from django.db import models
from django.utils.translation import gettext_lazy as _


class Heartbeat(models.Model):
    """When the tick, or one of its steps, last ran, by the wall clock."""

    name = models.CharField(_("step"), primary_key=True)
    ran_at = models.DateTimeField(_("last run"))
    error = models.CharField(_("error"), blank=True)

    class Meta:
        verbose_name = _("heartbeat")
        verbose_name_plural = _("heartbeats")

    def __str__(self) -> str:
        return self.name


class Trouble(models.Model):
    """Since when a step has been seen failing or late at every look, by the wall clock."""

    step = models.CharField(primary_key=True)
    since = models.DateTimeField()

    def __str__(self) -> str:
        return self.step


class Start(models.Model):
    """How many workers in a row have begun a piece of work, and not come back from it."""

    work = models.CharField(primary_key=True)
    count = models.PositiveIntegerField()

    def __str__(self) -> str:
        return self.work
