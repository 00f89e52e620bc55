"""Classifies a movement by its national code and then by its text, and says where it is unsure."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Annotated

import msgspec
from django.utils.translation import gettext as _

from cjur.classification.by_text import read_normalized
from cjur.classification.codes import HEADINGS, RESULT_IN_TEXT, CodeTable
from cjur.classification.declaration import REVISION
from cjur.classification.normalize import normalize
from cjur.classification.outcomes import MERITS, Doubt, Origin, Outcome, Reading
from cjur.classification.titles import title_of
from cjur.classification.typing_habits import past_a_stamp

# The rule that answers for a text which says nothing either way.
_SILENT = "sem_dispositivo"


class Phrase(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A docket title that one court words its own way."""

    comeca_com: Annotated[str, msgspec.Meta(max_length=200, pattern=r"^[^\x00-\x1f\ud800-\udfff]*\Z")]
    tipo: Outcome

    def __post_init__(self) -> None:
        if len(_opening(self.comeca_com)) < 4:
            raise ValueError(_("`comeca_com` needs at least four letters."))


class Phrases(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    regras: Annotated[tuple[Phrase, ...], msgspec.Meta(max_length=500)] = ()


@dataclass(frozen=True)
class Classification:
    outcome: Outcome
    origin: Origin
    rule: str
    doubts: tuple[Doubt, ...] = ()
    # The ruling that the text repeats, if it is a gazette line or a notice.
    echo: Outcome | None = None

    @property
    def is_sentence(self) -> bool:
        return self.outcome != Outcome.NAO_SENTENCA


def classify(text: str, code: int | None, *, table: CodeTable, phrases: Phrases) -> Classification:
    """A code that names an outcome decides; otherwise the text does. An unknown code proves nothing."""
    reading = _read(normalize(text), phrases)
    coded = None if code in HEADINGS else table.outcome_of(code)
    if coded is None or (code in RESULT_IN_TEXT and reading.is_sentence and not reading.unstated):
        doubts = (
            [Doubt.UNSTATED] if reading.unstated or (code in HEADINGS and reading.rule == _SILENT) else []
        )
        if reading.is_sentence and code in table.outros_atos:
            doubts.append(Doubt.DISAGREEMENT)
        return Classification(reading.outcome, Origin.TEXT, reading.rule, tuple(doubts), reading.echo)
    if code in RESULT_IN_TEXT or (reading.rule == REVISION and coded == reading.outcome):
        doubts = [Doubt.UNSTATED]
    else:
        doubts = [Doubt.DISAGREEMENT] if _contradicts(reading, coded) else []
    return Classification(coded, Origin.CODE, f"codigo.{code}", tuple(doubts), reading.echo)


def _read(text: str, phrases: Phrases) -> Reading:
    if local := _read_phrase(text, phrases):
        return local
    # What follows a case's number may be only its class, which is no reason to leave the ruling unread.
    local = _read_phrase(past_a_stamp(text), phrases)
    return local if local and local.is_sentence else read_normalized(text)


def _read_phrase(text: str, phrases: Phrases) -> Reading | None:
    title = title_of(text)
    for number, phrase in enumerate(phrases.regras, start=1):
        if title.startswith(_opening(phrase.comeca_com)):
            return Reading(phrase.tipo, f"frase.{number}")
    return None


@lru_cache(maxsize=2048)
def _opening(phrase: str) -> str:
    return title_of(normalize(phrase))


def _contradicts(reading: Reading, coded: Outcome) -> bool:
    if reading.rule == _SILENT or reading.unstated or reading.echo in (coded, Outcome.NAO_SENTENCA):
        return False
    # DataJud names an objection's result "Procedência".
    if Outcome.OUTRA in (coded, reading.outcome) and {coded, reading.outcome} & MERITS:
        return not (reading.is_special or reading.rule == "titulo.merito")
    return reading.outcome != coded
