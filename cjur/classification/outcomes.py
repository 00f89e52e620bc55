"""The values that the classifier answers with."""

from dataclasses import dataclass

from django.db.models import TextChoices
from django.utils.translation import gettext_lazy as _


class Outcome(TextChoices):
    """How a case ended for the claimant, whichever side the client is on."""

    PROCEDENTE = "PROCEDENTE", _("Claim granted")
    PARCIALMENTE_PROCEDENTE = "PARCIALMENTE_PROCEDENTE", _("Claim granted in part")
    IMPROCEDENTE = "IMPROCEDENTE", _("Claim denied")
    ACORDO = "ACORDO", _("Settlement approved")
    EXTINCAO_SEM_MERITO = "EXTINCAO_SEM_MERITO", _("Ended without the merits")
    EXTINCAO_COM_MERITO = "EXTINCAO_COM_MERITO", _("Ended on the merits")
    OUTRA = "OUTRA", _("Other sentence")
    NAO_SENTENCA = "NAO_SENTENCA", _("Not a sentence")


class Origin(TextChoices):
    CODE = "codigo_nacional", _("National code")
    TEXT = "texto", _("Text")
    REVIEW = "revisao", _("Staff review")


class Doubt(TextChoices):
    """Why a person should look at a movement."""

    UNSTATED = "resultado_nao_informado", _("A judgment is announced, but not its outcome")
    DISAGREEMENT = "codigo_e_texto_divergem", _("The code and the text disagree")
    ORPHAN_ECHO = "publicacao_sem_sentenca", _("It repeats a sentence that never arrived or was overruled")
    INVALID_NUMBER = "cnj_invalido", _("The process number is not valid")
    MISSED = "releitura", _("Older rules passed over it, and today's do not")


@dataclass(frozen=True)
class Reading:
    """What a text says, and the name of the rule that read it."""

    outcome: Outcome
    rule: str
    # The text announces a judgment and leaves out how it went.
    unstated: bool = False
    # The ruling that a gazette line or a notice repeats. NAO_SENTENCA is one that only may be a sentence.
    echo: Outcome | None = None

    @property
    def is_sentence(self) -> bool:
        return self.outcome != Outcome.NAO_SENTENCA

    @property
    def goes_to_review(self) -> bool:
        """Tell whether it reaches the review list, were it the only movement of its case."""
        return self.unstated or self.echo is not None

    @property
    def alerts(self) -> bool:
        return self.is_sentence or self.goes_to_review

    @property
    def is_special(self) -> bool:
        """Criminal and electoral cases borrow the titles and the codes of the merits."""
        return self.rule.endswith(("penal", "eleitoral"))


MERITS = frozenset({Outcome.PROCEDENTE, Outcome.PARCIALMENTE_PROCEDENTE, Outcome.IMPROCEDENTE})
