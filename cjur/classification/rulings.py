"""Reads the judge's own words: the verbs that give a sentence by being said ("julgo", "homologo").

The past tense reports an earlier ruling and the subjunctive asks for one, so neither counts.
"""

import re
from collections import deque
from collections.abc import Iterator
from itertools import pairwise

from cjur.classification import caveats, citations, conditions, objects, orders, panels
from cjur.classification.appeals import (
    ON_APPEAL,
    PERHAPS_ON_APPEAL,
    is_from_a_higher_court,
    is_on_appeal,
    weigh_unheard_appeal,
)
from cjur.classification.awards import restate_awards
from cjur.classification.citations import LEAD_LENGTH as LEAD_LENGTH
from cjur.classification.declaration import read_declaration
from cjur.classification.embargos import name_their_kind, restate_as_a_case
from cjur.classification.grounds import AS_A_HEADING, THEREFORE, words
from cjur.classification.impersonal import read_conclusion, restate
from cjur.classification.outcomes import MERITS, Outcome, Reading
from cjur.classification.verbs import READERS
from cjur.classification.weighing import HINTS, combine

CLAUSE_LENGTH = 420
LIST_LENGTH = 2_000
# A decision rules at its end, so only its last verbs are weighed. Real ones hold a few dozen.
MAX_VERBS = 500

_DECIDES = (
    r"decido|resolvo|decide|resolve|decide-se|resolve-se|(?:hei|tenho) por bem|entendo por(?= bem\b| $)"
    r"|e de se|impoe-se|acolho (?:a pre\w+|o parecer|a (?:cota|promocao|manifestacao|excecao|impugnacao))"
)
_INFINITIVES = {
    "julgar": "julgo",
    "homologar": "homologo",
    "extinguir": "extingo",
    "acolher": "acolho",
    "rejeitar": "rejeito",
    "conceder": "concedo",
    "denegar": "denego",
    "declarar": "declaro",
    "deferir": "defiro",
    "arquivar": "arquive-se",
}
_THIRD_PERSON = {"julga": "julgo", "homologa": "homologo", "extingue": "extingo"}
_IMPERSONAL = {
    "julga-se": "julgo",
    "julgam-se": "julgo",
    "homologa-se": "homologo",
    "extingue-se": "extingo",
    "declara-se": "declaro",
    "decreta-se": "decreto",
    "pronuncia-se": "pronuncio",
    "concede-se": "concedo",
    "denega-se": "denego",
    "indefere-se": "indefiro",
    "acolhem-se": "acolho",
    "rejeitam-se": "rejeito",
}
_VARIANTS = {
    "jugo": "julgo",
    "omologo": "homologo",
    "outorgo": "decreto",
    "julgando": "julgo",
    "acolhendo": "acolho",
    "ficando extinto": "extingo",
    "extinguindo": "extingo",
    "extinguindo-se": "extingo",
    "fica extinto": "extingo",
    "fica homologado": "homologo",
    "fica homologada": "homologo",
    "ponho fim": "extingo",
    "ponho termo": "extingo",
    "chancelo": "homologo",
}
_OTHER_FORMS = _INFINITIVES | _THIRD_PERSON | _IMPERSONAL | _VARIANTS
_THIS_COURT = re.compile(
    r"\b(?:juizo|vara|(?:mm\.?|exm[oa]|est[ea]) (?:sra? )?juiza?"
    r"|juiza? (?:do trabalho|titular|substitut[oa]))\b"
    r"[^.]*$"
)
# One ruling leads to the next: "conheço dos embargos para, no mérito, julgá-los improcedentes".
_PURPOSE = re.compile(
    r"(?<!nao )\b(?:conheco|acolho|rejeito|revogo|reconheco|extingo)\b"
    r"(?!.*(?:competen|\b(?:nao|sem|falta|ausen\w+|inexist\w+|motivos?|raz(?:ao|oes)|\w*suficientes?)\b))"
    r".* para(?: o fim de|, [^,]{0,60},| no merito,?)? $"
)
# An item may end on a company's name, whose full stop is lost with those of other abbreviations.
_NEW_ITEM = re.compile(
    r"(?:[.;:]|\bltda|\bs/s) (?:[(-]? ?\w{0,4} ?[-).] )?(?:(?:e,? )?no (?:merito|mais),? )?$"
)
_LIST_OPENER = words(
    rf"(?P<decides>(?:{_DECIDES})\b[^.:]{{0,300}}:|julgo\b[^.:]{{0,300}}:)",
    rf"{caveats.ASKS}[^.;]{{0,300}}?(?::|\b\w\) )",
)
_VERB = re.compile(rf"\b(?:{'|'.join([*READERS, *_OTHER_FORMS])})\b(?!-se)")
VERB_WITH_SE = words(rf"(?:{'|'.join(_IMPERSONAL)})\b")
# A gerund rules only by leaning on a verb that does: "acolho a preliminar, extinguindo o feito".
_MAIN_VERB = words(
    THEREFORE,
    rf"(?:{'|'.join(READERS)}|{_DECIDES}|dou|faco|revogo|confirmo|(?:im)?procedem?)\b",
    r"(?<!seja )(?<!ser )(?<!sera )(?<!for )homologad[oa]\b",
)
# The heading "Sentença" closes a letterhead, though it has no full stop.
_HEADING = re.compile(rf"{AS_A_HEADING}(?= (?:\w{{1,3}}\W+)?(?:{THEREFORE}|conheco|{'|'.join(READERS)})\b)")


def read_rulings(text: str) -> Reading | None:
    """Return what the text rules, or None where it rules nothing."""
    text = name_their_kind(restate_as_a_case(restate(restate_awards(_HEADING.sub("sentenca.", text)))))
    found = list(_find(text))
    outright = [(at, reading) for at, reading in found if not conditions.is_in_advance(text, at)]
    # What is ruled outright is not changed by what is ruled in advance.
    only_in_advance = all(reading.rule in HINTS for _, reading in outright)
    found = found if only_in_advance else outright
    rulings = {position: reading for position, reading in found if reading.rule not in HINTS}
    if on_declaration := read_declaration(text, list(rulings)):
        return on_declaration
    last_ruling = max(rulings, default=None)
    if is_on_appeal(text, last_ruling=last_ruling):
        return ON_APPEAL
    if last_ruling is None:
        return read_conclusion(text)
    reading = combine([reading for _, reading in found], text)
    if with_an_appeal := weigh_unheard_appeal(text, last_ruling, reading):
        return with_an_appeal
    if is_from_a_higher_court(text) or panels.speaks_from_a_panel(text, last_ruling):
        return PERHAPS_ON_APPEAL
    if all(citations.may_be_quoted(text, at) for at in rulings):
        return Reading(Outcome.NAO_SENTENCA, "dispositivo.entre_aspas", unstated=True)
    if only_in_advance:
        return conditions.IN_ADVANCE
    if _is_on_a_part(text, last_ruling, reading):
        # An interlocutory decision, which a person confirms.
        return Reading(Outcome.NAO_SENTENCA, "dispositivo.decisao_parcial", unstated=True)
    unknown = (objects.is_unknown(one, text[at : at + CLAUSE_LENGTH]) for at, one in rulings.items())
    if all(unknown) and not objects.is_vouched_for(text):
        return objects.UNKNOWN_OBJECT
    return Reading(reading.outcome, f"dispositivo.{reading.rule}", reading.unstated)


def rules_impersonally(text: str, position: int) -> bool:
    """Tell whether the verb with "-se" at that place would be a ruling, had it opened the text."""
    found = _find(text[position : position + CLAUSE_LENGTH])
    return any(start == 0 and reading.is_sentence and reading.rule not in HINTS for start, reading in found)


def _is_on_a_part(text: str, last_ruling: int, reading: Reading) -> bool:
    ending = text[last_ruling : last_ruling + 2 * CLAUSE_LENGTH]
    lead = citations.words_before(text, last_ruling, LEAD_LENGTH)
    if caveats.PART_OF_THE_MERITS.search(lead + ending[:CLAUSE_LENGTH]):
        return True
    if reading.rule == "desistencia":
        ending = lead + ending
    if reading.outcome in MERITS:
        return False
    # A sentence also ends the case for the last defendant left, but then it has its costs or its shelving.
    names_a_part = caveats.ONE_OF_SEVERAL.match(text, last_ruling) and not orders.CLOSES_THE_FILE.search(text)
    return bool(names_a_part) or caveats.leaves_a_part(ending)


def _find(text: str) -> Iterator[tuple[int, Reading]]:
    """Yield each ruling with its position. A clause stops at the next verb, so none is read twice."""
    for match, following in pairwise([*deque(_VERB.finditer(text), maxlen=MAX_VERBS), None]):
        assert match is not None
        start, verb = match.start(), match[0]
        stop = min(following.start() if following else len(text), start + CLAUSE_LENGTH)
        clause = re.split(r"\.(?!\.)(?<!\.\.)", text[match.end() : stop], maxsplit=1)[0]
        if len(clause) < 5 and "homolog" not in verb:
            continue
        lead = text[max(0, start - LEAD_LENGTH) : start]
        if verb in _INFINITIVES and not _follows_decision(text, start):
            continue
        if verb in _THIRD_PERSON and not _THIS_COURT.search(lead):
            continue
        if "ndo" in verb and not _leans_on_a_ruling(text, start):
            continue
        if verb in _IMPERSONAL and citations.states_a_rule(text, *match.span()):
            continue
        reader = READERS[_OTHER_FORMS.get(verb, verb)]
        reading = reader(clause, lead + text[start : start + CLAUSE_LENGTH])
        if reading and not citations.is_disowned(text, start, LEAD_LENGTH):
            yield start, reading


def _leans_on_a_ruling(text: str, position: int) -> bool:
    opening = citations.words_before(text, position, CLAUSE_LENGTH)
    return bool(_MAIN_VERB.search(opening)) and not caveats.REPORTED.search(opening[-LEAD_LENGTH:])


def _follows_decision(text: str, position: int) -> bool:
    """Labour courts rule in the infinitive, often down a list: "decide a 2a Vara: rejeitar ...; julgar"."""
    opening = citations.words_before(text, position, CLAUSE_LENGTH)
    if re.search(rf"\b(?:{_DECIDES})\b", opening):
        return not opening.endswith("sob pena de ")
    if _PURPOSE.search(opening):
        return not caveats.REPORTED.search(opening)
    lead = text[max(0, position - LIST_LENGTH) : position]
    if not _NEW_ITEM.search(lead[-LEAD_LENGTH:]):
        return False
    # A petition lists what it asks for in the same way.
    opener = deque(_LIST_OPENER.finditer(lead), maxlen=1)
    return bool(opener[0]["decides"]) if opener else lead.endswith(". no merito, ")
