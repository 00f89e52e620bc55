"""Finds a result that is stated and not given by a verb of ruling: "a ação procede em parte".

Alone, such words may be anyone's, and only call for a person. In a text known to be a sentence they tell
how it went.
"""

import re
from collections.abc import Iterator

from cjur.classification import citations, embargos, grounds
from cjur.classification.caveats import ASKS
from cjur.classification.grounds import APPEAL, IN_PART, words
from cjur.classification.outcomes import Outcome

# A decision concludes at its end.
ENDING_LENGTH = 1_000

_CLAIM = (
    r"(?:presentes? )?(?:pedidos?|pleitos?|acao|demanda|pretens(?:ao|oes)|reclamacao|cobranca"
    rf"|embargos {embargos.KIND}|(?<=procede o )de)\b"
)
_PART = rf"(?:,? (?:apenas |somente |so )?{IN_PART},?)"
_ASIDE = r"(?:, \w+,)?"
_STATED = [
    re.compile(pattern)
    for pattern in (
        rf"\b(?P<denied>im|nao )?procedem?(?P<part>{_PART})?{_ASIDE} [oa]s? {_CLAIM}",
        rf"\b{_CLAIM}(?: (?!nao )\w+)? (?P<denied>im|nao )?procedem?\b(?P<part>{_PART})?",
        rf"\b(?P<part>parcial )?(?P<denied>im)?procedencia(?P<after>{_PART})? (?:d[oa]s?|aos?|as?) {_CLAIM}",
        rf"(?:\b(?P<part>{IN_PART}),? )?\b(?P<denied>im)?procedentes?(?P<after>{_PART})? "
        rf"(?:todos )?[oa]s? {_CLAIM}",
        rf"\b{_CLAIM}(?: (?!em |parcial)\w+){{0,3}}?(?P<part>{_PART})? (?P<denied>im)?procedentes?\b"
        rf"(?P<after>{_PART})?",
    )
]
_ON_THE_SIDE = words(grounds.INCIDENT.pattern, grounds.SIDE_CLAIM.pattern, r"penhora|perit|pericia")
# The end of a case, with no winner named.
_ENDING = words(
    r"(?:(?:fica|resta)m?\b[^.]{0,20} extint|impoe-se a extincao)[^.]{0,60}\b(?:com|sem) (?:\w+ ){0,2}merito",
    r"arquivamento\b[^.]{0,60}\b844\b",
    r"(?<![ai]d[oa] )(?<![ai]d[oa]s )(?<!ei )por sentenca(?=,| \(|\.| [oa]s? )",
    r"resolvendo o merito|merito resolvido|no merito,? julgo",
    r"(?:dou|ficam?)\b[^.]{0,80}\b(?:termos|forma|fundamento|base|fulcro) [dn]os? art"
    r"[^.]{0,40}\b(?:48[57]|924)\b",
)
# Minutes tell in the past tense of the sentence that they record.
_IN_COURT = words(
    r"sentenca (?:lida|proferida|prolatada) (?:em|na) (?:audiencia|plenario|sessao)\b[^.]{0,20}:",
    r"(?:proferida|prolatada|proferiu|prolatou) (?:a )?sentenca:|passou (?:\w+ ){0,3}a sentenciar",
)
# The words are asked for, argued, supposed or told of another day or another court.
_NOT_NOW = words(
    ASKS,
    APPEAL,
    r"(?:sustent|aleg|argument|defend|afirm|aduz|inform|pretend)\w*(?:-se)? (?:que|a)\b|pedid[oa] a\b",
    r"(?:(?<!-)se|caso|quando|ainda que|embora|eventual|hipotese|sob pena|nao (?:ha|e|se|cabe|ser))\b",
    r"(?:foi|foram|fora|for|forem|sejam?|fosse|ser|sera|serao|seria|sido|ja|havia|julgou|julgaram)\b",
    r"(?:import|implic|acarret|ensej)ara\b",
    r"(?:acordao|relatora?|tribunal|turma|camara|parecer|transit\w+ em julgado|outr[oa]s?|origem)\b",
)
# Where nothing else shows a sentence, a result that is only named, or that led to something, is old news.
_IN_PASSING = words(
    r"anterior|tendo em vista|julgar\b|julgue|\w{3,}(?:ou|aram|eu|iu)\b|(?:apela|recorre)m?\b",
    r"segundo|instancias?|primeiro grau|de que\b",
)


_CONCLUDES = words(r"(?:declaro|decreto|proclamo|concluo|dou pela|meu julgamento)\b")


def stated_outcome(text: str) -> Outcome | None:
    """Return how a sentence went by the results that it states, if it states any."""
    outcomes = {outcome for _period, outcome in _find(text)}
    return Outcome.PARCIALMENTE_PROCEDENTE if len(outcomes) > 1 else next(iter(outcomes), None)


def states_a_result(text: str) -> bool:
    """Tell whether the text says, in its own voice, how the claim fares."""
    start = max(0, len(text) - ENDING_LENGTH)
    endings = (_own_period(text, ending.start()) for ending in _ENDING.finditer(text, start))
    periods = (*(period for period, _outcome in _find(text)), *filter(None, endings))
    return any(not _is_in_passing(period) for period in periods) or bool(_IN_COURT.search(text))


def _is_in_passing(period: str) -> bool:
    only_named = "procedencia" in period and not _CONCLUDES.search(period)
    return only_named or bool(_IN_PASSING.search(period))


def _find(text: str) -> Iterator[tuple[str, Outcome]]:
    """Yield each result that the text's ending states of the claim, after the period that holds it."""
    for pattern in _STATED:
        for stated in pattern.finditer(text, max(0, len(text) - ENDING_LENGTH)):
            subject = stated[0] + re.split(r"[,;.]", text[stated.end() : stated.end() + 40])[0]
            if not _ON_THE_SIDE.search(subject) and (period := _own_period(text, stated.start())):
                yield period, embargos.for_the_claimant(_outcome_of(stated), subject)


def _own_period(text: str, position: int) -> str:
    """Return the period at that place, or nothing if it is not said here and now."""
    period = citations.period_at(text, position)
    is_disowned = _NOT_NOW.search(period) or citations.is_disowned(text, position, citations.LEAD_LENGTH)
    return "" if is_disowned else period


def _outcome_of(stated: re.Match[str]) -> Outcome:
    if stated["part"] or stated.groupdict().get("after"):
        return Outcome.PARCIALMENTE_PROCEDENTE
    return Outcome.IMPROCEDENTE if stated["denied"] else Outcome.PROCEDENTE
