"""The configuration families: what each holds, who owns it at first, and its first version."""

import json
from dataclasses import dataclass
from functools import partial
from typing import Annotated, Any, Generic, Literal, TypeVar, get_args

import msgspec
from django.db.models import TextChoices
from django.utils.translation import gettext_lazy as _

from cjur import faults, process_numbers
from cjur.classification.classifier import Phrases
from cjur.classification.codes import NATIONAL_TABLE, CodeTable
from cjur.classification.outcomes import Outcome
from slc.kernel.errors import Invalid
from slc.kernel.json_names import once_each

# Teams, queues and channels go to the Hub, so they are codes and never a person's name or address.
SLUG_PATTERN = r"^[a-z][a-z0-9_-]{0,59}\Z"
Slug = Annotated[str, msgspec.Meta(pattern=SLUG_PATTERN)]
Priority = Literal["normal", "alta"]


class Family(TextChoices):
    CODES = "codigos", _("National codes")
    PHRASES = "frases", _("Local phrases")
    ASSIGNMENT = "atribuicao", _("Assignment")
    DISTRIBUTION = "distribuicao", _("Distribution")
    NOTICE = "aviso", _("Notice")
    RETENTION = "retencao", _("Retention")


class Rule(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, omit_defaults=True):
    """Applies to the sentences of one branch or court, of some outcomes, or with neither to all."""

    tribunal: Annotated[str, msgspec.Meta(pattern=process_numbers.COURT_PATTERN)] | None = None
    tipos: tuple[Outcome, ...] = ()


class Assignment(Rule, frozen=True):
    responsavel: Slug


class Distribution(Rule, frozen=True):
    fila: Slug
    dias: Annotated[int, msgspec.Meta(ge=1, le=365)]
    dias_corridos: bool = False


class Notice(Rule, frozen=True):
    canal: Slug
    prioridade: Priority


AnyRule = TypeVar("AnyRule", bound=Rule)


class Rules(msgspec.Struct, Generic[AnyRule], frozen=True, forbid_unknown_fields=True):
    """The first rule that applies wins."""

    regras: Annotated[tuple[AnyRule, ...], msgspec.Meta(min_length=1, max_length=500)]

    def __post_init__(self) -> None:
        if self.regras[-1].tribunal or self.regras[-1].tipos:
            raise ValueError(
                _("The last rule must have no `tribunal` and no `tipos`, so that one always applies.")
            )

    def first_for(self, number: str, outcome: str) -> AnyRule:
        return next(
            rule
            for rule in self.regras
            if process_numbers.is_of(number, rule.tribunal or "") and outcome in (rule.tipos or [outcome])
        )


class Retention(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    dias: Annotated[int, msgspec.Meta(ge=1, le=3650)]


@dataclass(frozen=True)
class Definition:
    shape: Any
    owner: str
    default: msgspec.Struct


DEFINITIONS: dict[str, Definition] = {
    Family.CODES: Definition(CodeTable, "controladoria", NATIONAL_TABLE),
    Family.PHRASES: Definition(Phrases, "controladoria", Phrases()),
    Family.ASSIGNMENT: Definition(
        Rules[Assignment],
        "coordenacao-juridica",
        Rules((Assignment("trabalhista", tribunal="5"), Assignment("contencioso"))),
    ),
    Family.DISTRIBUTION: Definition(
        Rules[Distribution],
        "coordenacao-juridica",
        Rules(
            (
                # Código Eleitoral, art. 258.
                Distribution("recursos", 3, dias_corridos=True, tribunal="6"),
                # CLT, art. 895.
                Distribution("recursos", 8, tribunal="5"),
                # It may be criminal: CPP, art. 593.
                Distribution("triagem", 5, dias_corridos=True, tipos=(Outcome.OUTRA,)),
                Distribution("acordos", 10, tipos=(Outcome.ACORDO,)),
                # The number does not tell a small-claims court (10 days) from an ordinary one (15).
                Distribution("recursos", 10),
            )
        ),
    ),
    Family.NOTICE: Definition(
        Rules[Notice],
        "coordenacao-juridica",
        Rules((Notice("juridico", "normal", tipos=(Outcome.ACORDO,)), Notice("juridico", "alta"))),
    ),
    Family.RETENTION: Definition(Retention, "privacidade", Retention(90)),
}


def read(family: str, content: Any) -> Any:
    """Return a family's content as its own type, or raise Invalid with the place of the fault."""
    try:
        return msgspec.convert(content, DEFINITIONS[family].shape)
    except (msgspec.ValidationError, UnicodeError, OverflowError) as error:
        raise Invalid("conteudo", faults.explain(error, {"prioridade": get_args(Priority)})) from None


def write(content: msgspec.Struct) -> Any:
    """Return the content as plain JSON values."""
    return msgspec.json.decode(msgspec.json.encode(content, order="deterministic"))


def parse(text: str) -> Any:
    """Return the JSON values that a person typed, or raise Invalid with the line of the fault."""
    try:
        return json.loads(text, object_pairs_hook=partial(once_each, field="conteudo"))
    except (ValueError, RecursionError) as error:
        raise Invalid("conteudo", _("This is not valid JSON: %(cause)s") % {"cause": error}) from None
