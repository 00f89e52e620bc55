"""Embargos that are a case of their own, and so end in a sentence: à execução, de terceiro, monitórios."""

import re

from cjur.classification.grounds import DECLARATION, words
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
_UNNAMED = re.compile(rf"\b(?:d?os|estes) (?:presentes )?embargos\b(?! {KIND}| de )")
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
            return _UNNAMED.sub(rf"\g<0> {kind}", text[:end]) + text[end:]
    return text
