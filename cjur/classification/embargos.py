"""Embargos that are a case of their own, and so end in a sentence: à execução, de terceiro, monitórios."""

import re

from cjur.classification.grounds import APPEAL, DECLARATION, IN_PART, words
from cjur.classification.outcomes import Outcome

_MONITORY = r"monitorios|a (?:acao )?monitoria|ao mandado monitorio"
_AGAINST_ENFORCEMENT = (
    r"a (?:execucao|penhora|arrematacao|adjudicacao)|d[oa] (?:devedora?|executad[oa])|de terceiros?"
)
_FILED = r"(?:opostos (?:(?!declara|decisao|sentenca|despacho)[^.]){0,80}?\b)?"
KIND = rf"{_FILED}(?:{_MONITORY}|{_AGAINST_ENFORCEMENT})\b"
OWN_CASE = words(rf"embargos {KIND}")
# What embargos de declaração complain of.
DEFECT = r"(?:omiss(?:ao|oes)|contradic(?:ao|oes)|obscuridades?|erro material)"

_ON_A_PAYMENT_ORDER = words(rf"embargos {_FILED}(?:{_MONITORY})")
_A_PAYMENT_ORDER = words(r"(?:acao|pedido|mandado) monitori[oa]", _ON_A_PAYMENT_ORDER.pattern)
_ON_ENFORCEMENT = words(rf"embargos {_FILED}(?:{_AGAINST_ENFORCEMENT})")
_MAY_BE_AN_APPEAL = words(DECLARATION, DEFECT, r"1022\b|infringente|(?:sentenca|decisao) embargada")
_UNNAMED = words(rf"embargos\b(?! {KIND}| de )")
_THESE_UNNAMED = words(rf"(?:d?os|estes) (?:presentes )?{_UNNAMED.pattern}")
# The only decision that embargos à execução are against is a labour court's "sentença de liquidação".
_AGAINST_A_DECISION = words(
    r"(?:embargos (?:opostos )?(?:contra|em face d)?|mante(?:nho|ndo)|mantid[oa]) ?[oa] (?:r )?"
    r"(?:decisao|sentenca(?! de liquidacao)|despacho|acordao|julgado)",
    r"rediscu",
)
THEM = rf"os (?:presentes )?embargos {KIND}"
_PROVISION = r"(?=(?: parcial| integral| total)? provimento)"
_EXTENT = rf"\b(?P<part>(?: provimento)? {IN_PART})?(?: integral| total)?(?: provimento)?"
# Nothing else that the pronoun could stand for may come between.
_BY_PRONOUN = words(
    rf"(?<!nao )conhec(?:o|er) d(?P<them>{THEM})(?:(?!{APPEAL}|calculos|pedidos)[^.;]){{0,200}}? "
    r"(?P<verb>(?:acolho|rejeito)-os|os (?:acolho|rejeito)|(?:acolhe|rejeita)-los"
    rf"|(?:dou|dar|nego|negar)-lhes{_PROVISION}){_EXTENT}"
)
_BY_PROVISION = words(rf"(?P<verb>dou|dar|nego|negar){_PROVISION}{_EXTENT} a(?P<them>{THEM})")
_REVERSED = {Outcome.PROCEDENTE: Outcome.IMPROCEDENTE, Outcome.IMPROCEDENTE: Outcome.PROCEDENTE}


def for_the_claimant(outcome: Outcome, subject: str) -> Outcome:
    """Embargos monitórios are the defence in the claimant's own case, so their result is the opposite."""
    return _REVERSED.get(outcome, outcome) if _ON_A_PAYMENT_ORDER.search(subject) else outcome


def name_their_kind(text: str) -> str:
    """Spell out "os embargos", up to the first sentence in which they may be embargos de declaração."""
    if "embargos" not in text:
        return text
    doubt = _MAY_BE_AN_APPEAL.search(text)
    end = text.rfind(".", 0, doubt.start()) + 1 if doubt else len(text)
    for kind, sign in [("a execucao", _ON_ENFORCEMENT), ("monitorios", _A_PAYMENT_ORDER)]:
        if sign.search(text, 0, end):
            return _THESE_UNNAMED.sub(rf"\g<0> {kind}", text[:end]) + text[end:]
    return text


def restate_as_a_case(text: str) -> str:
    """Labour courts rule as on an appeal: "conheço dos embargos à execução e nego-lhes provimento"."""
    if "embargos" not in text:
        return text
    return _BY_PROVISION.sub(_in_the_usual_words, _BY_PRONOUN.sub(_in_the_usual_words, text))


def _in_the_usual_words(ruling: re.Match[str]) -> str:
    said = ruling["verb"]
    present, infinitive = ("rejeito", "rejeitar") if re.search("rejeit|neg", said) else ("acolho", "acolher")
    verb = infinitive if re.search(r"ar\b|-los", said) else present
    before = ruling.string[ruling.start() : ruling.start("verb")]
    return f"{before}{verb}{' em parte' if ruling['part'] else ''} {ruling['them']}"


def suppose_a_case(text: str) -> str | None:
    """Take embargos of no stated kind for embargos à execução. None if there are none, or they cannot be."""
    if not _UNNAMED.search(text) or _MAY_BE_AN_APPEAL.search(text) or _AGAINST_A_DECISION.search(text):
        return None
    return _UNNAMED.sub("embargos a execucao", text)
