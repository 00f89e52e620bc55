"""Tells a ruling given in advance: "Diga o credor em 5 dias. No silêncio, julgo extinta a execução".

The case ends if the condition is met, and perhaps with no other word from the judge, so a person decides.
"""

import re

from cjur.classification.citations import LEAD_LENGTH, words_before
from cjur.classification.grounds import THEREFORE, words
from cjur.classification.outcomes import Outcome, Reading

IN_ADVANCE = Reading(Outcome.NAO_SENTENCA, "dispositivo.condicional", unstated=True)

# How far before the ruling's own period the order that sets a term may lie.
REACH = 320

_OPENING = r"(?:^|; )[\W\d]*(?:e,? )?"
# These can only look ahead. "Se o autor não provou" and "caso típico" give a reason.
_CONDITION = re.compile(
    rf"{_OPENING}(?:se (?:\w+ ){{0,4}}?(?:for(?:em)?|houver|(?:concord|pag|emend|silenci|manifest|deposit"
    r"|comprov|comparec|recolh|permanec|cumpr|anu)[aei]r(?:em)?)"
    r"|caso (?:\w+ ){0,3}?(?:concorde|pague|silencie|deposite|comprove|permaneca|cumpra|anua|manifeste)m?"
    r"|caso (?:contrario|haja|seja|(?:\w+ ){0,3}nao)"
    r"|(?:(?:em|no) caso|na hipotese) de (?:nao )?"
    r"(?:concordancia|anuencia|inercia|silencio|(?:des)?cumprimento|quitacao|pagamento|deposito)"
    r"|(?:desde que|quando) (?!citad|intimad)(?:\w+[ai]d[oa]s?|haja|houver|for(?:em)?|sejam?)"
    r"|assim que|tao logo)\b"
)
# These tell as readily of what has happened. They look ahead only from an order that sets a term.
_HOW_IT_ENDS = re.compile(
    rf"{_OPENING}(?:(?:(?:trans|de)corrid|escoad|esgotad|find)o (?:in albis )?"
    r"(?:o|es[st]e|tal) (?:\w+ )?prazo"
    r"|no silencio|na inercia|nada (?:mais )?sendo|nao (?:o )?(?:fazendo|sendo|havendo)|havendo"
    r"|(?:permanecendo|quedando(?:-se)?|mantendo-se) (?:\w+ ){0,2}(?:inerte|silente)"
    r"|(?:comprovad|efetuad|cumprid|realizad)[oa])\b"
)
_SETS_A_TERM = words(
    r"(?:intime|aguarde|manifeste)m?-se,? \w",
    r"(?<!que )(?:diga|recolha|emende|comprove|providencie|regularize)m? (?:[oa]s?|em)\b",
    r"(?:concedo|defiro|assino|fixo)\b[^.]{0,60}\b(?:prazo|dias)\b",
)
# An order that is quoted or recalled has had its term.
_PAST = words(THEREFORE, r"relatorio|decido|determin(?:ou|ad[oa])|despacho de|intimad[oa]|certi(?:dao|fic)")


def is_in_advance(text: str, ruling: int) -> bool:
    """Tell whether the ruling at that place waits on something that is still to happen."""
    opening = words_before(text, ruling, LEAD_LENGTH)
    if _CONDITION.search(opening):
        return True
    ends = _HOW_IT_ENDS.search(opening)
    if not ends:
        return False
    start = max(0, ruling - len(opening) - REACH)
    sets_a_term = _SETS_A_TERM.search(text, start, ruling - len(opening) + ends.start())
    return bool(sets_a_term) and not _PAST.search(text, start, ruling)
