"""Catches the sentences whose ruling no rule can read, so that a person sees them."""

import re
from collections import deque
from collections.abc import Iterator

from cjur.classification import orders, roundabout, verdicts
from cjur.classification.awards import restate_awards
from cjur.classification.caveats import ASKS
from cjur.classification.citations import LEAD_LENGTH, is_disowned, words_before
from cjur.classification.conditions import is_in_advance
from cjur.classification.embargos import THEM
from cjur.classification.grounds import AS_A_HEADING, CASE, IN_PART, THEREFORE, WRIT, words
from cjur.classification.impersonal import CLAIM, VERDICT
from cjur.classification.outcomes import Outcome, Reading
from cjur.classification.rulings import VERB_WITH_SE, rules_impersonally

# The court's name and the parties come before a document's heading.
LETTERHEAD_LENGTH = 1_500
CONCLUSION_LENGTH = 400
MAX_CONCLUSIONS = 20
UNREAD = Reading(Outcome.NAO_SENTENCA, "dispositivo.nao_lido", unstated=True)

# After an article or a preposition the word is no heading: "cumprimento de sentença".
_HEADING = re.compile(
    r"(?:\b(?P<governed>[dn]?a|de|em|por|para|pela|sem|r|d?essa|d?esta|ultima) )?\bsentenca"
    r"(?: tipo \W?[a-e]\b\W?)?[ :-]{1,3}(?:(?:i|1)[ .)-]{1,4})?"
    r"(?:vistos?\b|(?:d?o |dispensado o )?relatorio|(?:trata|cuida)m?-se|ementa\b|process\w+ civil\b)"
    # eproc puts it right after the last lawyer.
    r"|\(oab\b[^()]{0,30}\) sentenca\b"
    r"|\b(?:profiro|proferida|proferiu|prolatada|prolatou) a seguinte:? sentenca\b"
    r"|\bprofiro (?:nova )?sentenca\b|\bsegue sentenca(?=\.|$| em (?:\w+ (?:laudas?|folhas?)|separado|anexo))"
)
# eproc publishes a sentence's conclusion alone, and files some other decisions under that heading too.
_HEADED_CONCLUSION = re.compile(rf"{AS_A_HEADING} (?P<said>{THEREFORE})\b")
_CONCLUSION = re.compile(rf"\b(?:{THEREFORE})\b[ ,:.-]{{1,4}}(?P<said>[^.]{{1,{CONCLUSION_LENGTH}}})")
_ENDS_A_CASE = words(
    r"art\w{0,4} ?(?:485|487|924|267|269|794)\b",
    r"(?:com|sem) (?:resolucao|julgamento|exame|apreciacao) d[eo] merito",
    r"(?:im)?proceden(?:tes?|cia) (?:\w+ ){0,3}(?:pedidos?|acao|demanda|pretens)",
    r"extin(?:cao d|t[oa] )[oa] (?:presente )?(?:processo|feito|execucao|acao)",
)
_ASKS = words(ASKS)
# A party concludes in these words too.
_VERDICT = words(
    rf"(?:{THEREFORE}|portanto|assim(?: sendo)?|logo|destarte|des[st][ae] (?:forma|modo)),? "
    rf"(?P<said>{VERDICT}|{CLAIM} nao merecem? (?:acolh\w+|prosperar))(?=[.,]|$)"
)
# A judge may also turn down the ending, or threaten it.
_ENDS_NOTHING = words(
    ASKS,
    r"sob pena|(?:afasto|indefiro|rejeito|deixo de|nao (?:ha|e caso))\b|(?:intime|manifeste)m?-se",
)
# Cut from its opening words, a list of rulings looks like a petition's list of requests.
_LISTED_RULING = re.compile(
    rf"(?:^|[.;:)\]] )(?P<said>julgar (?:totalmente |{IN_PART} )?(?:im)?procedentes?,? (?:em parte,? )?"
    r"[oa]s? (?:presente )?(?:pedidos?|acao|demanda|pretens|reclama)"
    r"|condenar [^.;]{0,300}\b(?:a pena de|como incurs)|absolver [^.;]{0,300}\b(?:386|imputac))"
)
# "O pedido de gratuidade" is most often a request along the way, and now and then the claim itself.
_ON_A_REQUEST = re.compile(
    rf"\b(?P<said>julgo|julgam?-se) (?:totalmente |{IN_PART} )?(?:im)?procedentes? "
    r"(?:[^.,;]{1,40} e )?os? pedidos?\b"
)
_THE_ENDING = (
    rf"(?:(?:extinguir |extincao d|julgar extint[oa] )[oa] (?:presente )?{CASE}"
    r"|(?:julgar (?:\w+ )?(?:im)?procedentes? |(?:parcial )?(?:im)?procedencia (?:parcial )?d)"
    r"[oa]s? (?:presente )?(?:pedido|acao|demanda|pretens)"
    r"|(?:homologar |homologacao d)[oa] (?:acordo|transacao)"
    r"|(?:indeferir |indeferimento d)a (?:peticao )?inicial)"
)
# A judge may rule by saying that nothing else can be done, and a party argues in the same words.
_AS_A_NECESSITY = words(
    r"(?:nao (?:me )?(?:ha|resta|cabe) [^.]{0,60}?senao|(?:so|apenas) (?:me )?resta|resta|cumpre|impoe-se"
    rf"|(?:e )?de rigor|e (?:o )?caso de|imperios[oa]|forcos[oa]) (?:[oa] )?{_THE_ENDING}",
    rf"{_THE_ENDING}[^.]{{0,60}}? (?<!nao )(?:e (?:a )?medida (?:que se impoe|de rigor)|e de rigor)",
)
# Whether or not the judge hears these embargos or this writ, they are being decided.
_HEARS_A_CASE = words(
    rf"(?:(?:nao )?conheco|deixo de conhecer) d?(?:{THEM}|[oa] (?:presente )?(?:{WRIT}|habeas|impetracao))"
)
_ARGUED = words(ASKS, r"(?:sustent|aleg|argument|defend|afirm|aduz)\w* que\b")


def read_signs(text: str) -> Reading | None:
    """Look for the marks of a sentence in a text that has neither a known title nor a known ruling."""
    text = restate_awards(text)
    for heading in filter(_is_no_warning, _HEADING.finditer(text, 0, LETTERHEAD_LENGTH)):
        if not heading["governed"] and not is_disowned(text, heading.start(), CONCLUSION_LENGTH):
            return Reading(Outcome.OUTRA, "titulo.sentenca_anunciada", unstated=True)
    if any(not is_disowned(text, position, lead) for position, lead in _find_unread_rulings(text)):
        return UNREAD
    return UNREAD if verdicts.states_a_result(text) else None


def is_in_a_judges_words(text: str) -> bool:
    """Look only for the marks that a party's paper does not bear."""
    text = restate_awards(text)
    return any(not is_disowned(text, position, lead) for position, lead in _find_a_judges_words(text))


def _find_unread_rulings(text: str) -> Iterator[tuple[int, int]]:
    """Yield where each starts, and how far before it the words that disown it may lie."""
    for conclusion in _last(_CONCLUSION, text):
        said, start = conclusion["said"], conclusion.start("said")
        cites_an_ending = _ENDS_A_CASE.search(said) and not _ENDS_NOTHING.search(said)
        if cites_an_ending or orders.closes_the_case(text, start):
            yield start, CONCLUSION_LENGTH
    necessities = filter(_is_no_warning, _last(_AS_A_NECESSITY, text))
    yield from _unless_argued(text, *necessities, *_last(orders.ONLY_IN_A_SENTENCE, text))
    yield from _find_a_judges_words(text)
    for formula in _last(orders.REGISTERED, text):
        if orders.ends_as_a_sentence(text, formula.start()):
            yield formula.start(), LEAD_LENGTH
    listed = _last(_LISTED_RULING, text)
    if listed and _ASKS.search(text):
        listed.clear()
    headed = _HEADED_CONCLUSION.finditer(text, 0, LETTERHEAD_LENGTH)
    for unread in (*headed, *_last(_VERDICT, text), *listed):
        yield unread.start("said"), CONCLUSION_LENGTH


def _find_a_judges_words(text: str) -> Iterator[tuple[int, int]]:
    yield from _unless_argued(
        text,
        *_last(_HEARS_A_CASE, text),
        *filter(orders.decides_the_claim, _last(orders.ON_THE_CLAIM, text)),
        *filter(_is_no_warning, filter(orders.is_an_award, _last(orders.CONDEMNS, text))),
        *filter(roundabout.is_done, _last(roundabout.BY_A_PARTICIPLE, text)),
        *filter(roundabout.is_said, _last(roundabout.BY_ANOTHER_VERB, text)),
        *filter(roundabout.names_the_fee, _last(roundabout.FOR_AN_UNPAID_FEE, text)),
        # With nothing to tie it to this case, "extingue-se a execução" may only state the law.
        *(verb for verb in _last(VERB_WITH_SE, text) if rules_impersonally(text, verb.start())),
    )
    for ground in _last(orders.GROUND, text):
        if orders.is_ruled_on(text, ground.start()):
            yield ground.start(), CONCLUSION_LENGTH
    for request in _last(_ON_A_REQUEST, text):
        yield request.start("said"), CONCLUSION_LENGTH


def _is_no_warning(sign: re.Match[str]) -> bool:
    """Under a condition, these words rule nothing yet: "Caso não emende, impõe-se a extinção"."""
    return not is_in_advance(sign.string, sign.start())


def _unless_argued(text: str, *signs: re.Match[str]) -> Iterator[tuple[int, int]]:
    for sign in signs:
        if not _ARGUED.search(words_before(text, sign.start(), LEAD_LENGTH)):
            yield sign.start(), LEAD_LENGTH


def _last(sign: re.Pattern[str], text: str) -> deque[re.Match[str]]:
    return deque(sign.finditer(text), maxlen=MAX_CONCLUSIONS)
