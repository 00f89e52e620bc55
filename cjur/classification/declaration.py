"""Tells a decision on embargos de declaração, which clarifies a sentence and may change its result."""

import re
from collections.abc import Sequence

from cjur.classification.appeals import AFTER_AN_APPEAL
from cjur.classification.citations import LEAD_LENGTH, is_in_quotes, words_before
from cjur.classification.claims import OBJECT_LENGTH
from cjur.classification.embargos import DEFECT, KIND, OWN_CASE
from cjur.classification.grounds import DECLARATION, words
from cjur.classification.impersonal import read_conclusion
from cjur.classification.outcomes import Outcome, Reading

NAMED = words(rf"(?<!eventuais )(?<!futuros )(?<!eventuais embargos )(?<!futuros embargos ){DECLARATION}")
_DECIDED = words(
    r"(?:conheco|acolho|rejeito|desacolho|provejo|provimento|acolhimento|julgo)\b[^.]{0,70}?"
    rf"\b{DECLARATION}",
    rf"{DECLARATION}\b[^.]{{0,120}}?\b(?:acolho|rejeito|nego|dou)-",
    # Other embargos say what they are against, and these are known by the defect that they claim.
    rf"(?:acolho|conheco|rejeito|julgo)\b[^.]{{0,40}}\bembargos\b(?! {KIND})"
    rf"[^.]{{0,120}}\b{DEFECT}",
    r"(?:acolho|acolhendo|atribuo|confiro)\b[^.]{0,60}\befeitos? (?:infringente|modificativo)",
    rf"{DECLARATION},? e (?:\w+,? ){{0,4}}(?:acolho|rejeito)",
    r"(?:corrijo|retifico|sano)\b[^.]{0,60}\b"
    r"(?:erro material|(?<!por )(?<!esta )(?<!presente )sentenca|dispositivo)",
)
# A sentence may warn against embargos to come, or dispose of those against an earlier order.
_OTHERS = words(
    r"(?:eventuais|futuros) embargos|desde (?:ja|logo),? embargos",
    r"declara\w+ (?:\w+ )?(?:contra|em face d) ?a (?:decisao )?"
    r"(?:liminar|saneadora|de saneamento|interlocutoria)",
    r"declara\w+ (?:\w+ )?(?:contra |em face d)o despacho",
    r"erro material (?:\w+ )?[dn][oa] (?:despacho|valor da causa|registro|assento|autuacao|inicial)",
)
_THESE_EMBARGOS = rf"[^.]{{0,50}}\b(?:embargos(?! {KIND})|{DECLARATION})\b"
_NEW_RESULT = words(
    r"(?:julg(?:o|ar|ando)|homolog(?:o|ar|ando)|extin(?:go|guir|guindo)) "
    rf"(?!{_THESE_EMBARGOS})"
    r"(?:[^.]{0,30}?(?:procedente|extint|acordo|transacao|desistencia)|[oa] (?:processo|feito|execucao))",
    r"(?:anul(?:o|ar|ando)|torn(?:o|ar|ando) sem efeito) a (?:r )?sentenca",
)
_THE_CLAIM = r"\b(?:pedido|pleito|pretens|postulac|requerimento|acao|acoes|demanda|acordo|processo|feito)"
_BY_NAME = re.compile(rf"(?![^.]{{0,50}}{_THE_CLAIM}){_THESE_EMBARGOS}")
_BY_PRONOUN = re.compile(rf"\w+-os\b|\S+ (?:\w+ )?(?:im)?procedentes\b(?![^.]{{0,90}}{_THE_CLAIM})")
_FROM_THE_SENTENCE = re.compile(r"\b[dn]?(?:a (?:r )?sentenca|o (?:julgado|dispositivo))\b[^:]*:")
_UPHELD = words(
    r"(?<!nao )(?<!nao os )(?<!de )acolh|(?:dou|dar)(?:-lhes)? (?:parcial )?provimento|provejo",
    r"julgo(?:-os)? (?:parcialmente )?procedentes|atribuo|confiro|corrijo|retifico|sano\b",
)

REVISION = "dispositivo.sentenca_alterada"


def read_declaration(text: str, rulings: Sequence[int]) -> Reading | None:
    """Return what a decision on embargos comes to. `rulings` are the places where the text's verbs rule.

    A text that also rules on the case is left for a person: the embargos may have been against the sentence
    or against an earlier order.
    """
    start = _where_decided(text, rulings)
    if start is None:
        return None
    upheld = _UPHELD.search(text, start)
    if upheld and _NEW_RESULT.search(text, upheld.end()):
        return Reading(Outcome.NAO_SENTENCA, REVISION, unstated=True)
    other_embargos = bool(OWN_CASE.search(text))
    on_the_case = any(_is_on_the_case(text, at, start, other_embargos=other_embargos) for at in rulings)
    if on_the_case or read_conclusion(text):
        return AFTER_AN_APPEAL
    return Reading(Outcome.NAO_SENTENCA, "dispositivo.embargos_de_declaracao")


def _where_decided(text: str, rulings: Sequence[int]) -> int | None:
    for decided in _DECIDED.finditer(text):
        if "prejudicados" not in decided[0] and not _OTHERS.search(
            text, decided.start(), decided.end() + OBJECT_LENGTH
        ):
            return decided.start()
    # Once named in full, they are just "os embargos", unless the text has others.
    named = NAMED.search(text)
    if not named or OWN_CASE.search(text):
        return None
    return next((at for at in rulings if at > named.start() and _is_on_them(text, at)), None)


def _is_on_the_case(text: str, position: int, decided: int, *, other_embargos: bool) -> bool:
    """A decision on embargos often repeats the sentence's ruling, so a quotation is taken for that.

    Not so where it also holds the ruling on the embargos, which is at `decided`.
    """
    lead = words_before(text, position, LEAD_LENGTH)
    quoted_apart = is_in_quotes(text, position) and text.find('"', *sorted((position, decided))) >= 0
    if quoted_apart or _FROM_THE_SENTENCE.search(lead):
        return False
    if other_embargos and not NAMED.search(lead + text[position : position + LEAD_LENGTH].partition(".")[0]):
        return True
    return not _is_on_them(text, position)


def _is_on_them(text: str, position: int) -> bool:
    """Tell whether a ruling's object is "os embargos", said or understood."""
    just_named = re.search(rf"\b(?:embargos|{DECLARATION})", words_before(text, position, LEAD_LENGTH))
    return bool(_BY_NAME.match(text, position) or (just_named and _BY_PRONOUN.match(text, position)))
