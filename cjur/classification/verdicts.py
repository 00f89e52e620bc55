"""Finds a result that is stated and not given by a verb of ruling: "a ação procede em parte".

Alone, such words may be anyone's, and only call for a person. Beside a judge's own orders, or in a text known
to be a sentence, they tell how it went.
"""

import re
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from cjur.classification import citations, embargos, grounds, orders, panels
from cjur.classification.caveats import ASKS
from cjur.classification.grounds import APPEAL, IN_PART, words
from cjur.classification.outcomes import Outcome

# A decision concludes at its end.
ENDING_LENGTH = 1_000

_CLAIM = (
    r"(?:presentes? )?(?:pedidos?|pleitos?|acao|demanda|pretens(?:ao|oes)|reclama(?:cao|toria)|cobranca|busca"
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
        rf"(?:todos )?(?:[oa]|est[ea])s? {_CLAIM}",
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
    r"resolv(?:end|id)o o merito|merito resolvido|no merito,? julgo",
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
    grounds.REVIEWED,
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


# Only the decision itself goes on like this.
_JUDGE_RULES = words(
    r"assim [oa]s? julgo|assim fica julgad|o que (?:ora )?(?:decreto|declaro)|condeno\b",
    r"resolv(?:o|endo|ido) o merito|merito resolvido|sucumbencia reciproca|custas(?: [^.]{0,30})? pel[oa]",
    orders.REGISTERED.pattern,
)


class _Verdict(NamedTuple):
    position: int
    period: str
    outcome: Outcome


def stated_outcome(text: str) -> Outcome | None:
    """Return how a sentence went by the results that it states, if it states any."""
    return _overall({verdict.outcome for verdict in _find(text)})


def ruled_outcome(text: str) -> Outcome | None:
    """Return the result of a text that states one in its own voice, and goes on as only a judge does."""
    own = [verdict for verdict in _find(text) if not _is_in_passing(verdict.period)]
    first = min((verdict.position for verdict in own), default=None)
    if first is None or not _JUDGE_RULES.search(text, first) or panels.speaks_from_a_panel(text, first):
        return None
    return _overall({verdict.outcome for verdict in own})


def states_a_result(text: str) -> bool:
    """Tell whether the text says, in its own voice, how the claim fares."""
    endings = (_own_period(text, ending.start()) for ending in _in_the_ending(_ENDING, text))
    periods = (*(verdict.period for verdict in _find(text)), *filter(None, endings))
    return any(not _is_in_passing(period) for period in periods) or bool(_IN_COURT.search(text))


def _overall(outcomes: set[Outcome]) -> Outcome | None:
    return Outcome.PARCIALMENTE_PROCEDENTE if len(outcomes) > 1 else next(iter(outcomes), None)


def _is_in_passing(period: str) -> bool:
    only_named = "procedencia" in period and not _CONCLUDES.search(period)
    return only_named or bool(_IN_PASSING.search(period))


def _in_the_ending(pattern: re.Pattern[str], text: str) -> Iterator[re.Match[str]]:
    return pattern.finditer(text, max(0, len(text) - ENDING_LENGTH))


def _find(text: str) -> Iterator[_Verdict]:
    """Yield each result that the text's ending states of the claim."""
    # "O pedido" and "defiro" are said of too many other requests.
    granted = (
        one
        for one in _in_the_ending(orders.ON_THE_CLAIM, text)
        if one["claim"] != "o pedido" and not one[0].startswith("defiro") and orders.decides_the_claim(one)
    )
    for stated in chain(granted, *(_in_the_ending(pattern, text) for pattern in _STATED)):
        subject = stated[0] + re.split(r"[,;.]", text[stated.end() : stated.end() + 40])[0]
        if not _ON_THE_SIDE.search(subject) and (period := _own_period(text, stated.start())):
            yield _Verdict(stated.start(), period, embargos.for_the_claimant(_outcome_of(stated), subject))


def _own_period(text: str, position: int) -> str:
    """Return the period at that place, or nothing if it is not said here and now."""
    period = citations.period_at(text, position)
    is_disowned = _NOT_NOW.search(period) or citations.is_disowned(text, position, citations.LEAD_LENGTH)
    return "" if is_disowned else period


def _outcome_of(stated: re.Match[str]) -> Outcome:
    if stated["part"] or stated.groupdict().get("after"):
        return Outcome.PARCIALMENTE_PROCEDENTE
    return Outcome.IMPROCEDENTE if stated["denied"] else Outcome.PROCEDENTE
