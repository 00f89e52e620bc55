"""Tells a decision on an appeal from a sentence that only mentions one."""

import re
from collections.abc import Iterator

from cjur.classification import citations
from cjur.classification.grounds import APPEAL, AS_A_HEADING, REVIEWED, THEREFORE, words
from cjur.classification.outcomes import MERITS, Outcome, Reading

OPENING_LENGTH = 420
# How far from a sign the words that qualify it may lie.
REACH = 80

ON_APPEAL = Reading(Outcome.NAO_SENTENCA, "dispositivo.recurso")
PERHAPS_ON_APPEAL = Reading(Outcome.NAO_SENTENCA, "dispositivo.recurso_nao_julgado", unstated=True)
AFTER_AN_APPEAL = Reading(Outcome.NAO_SENTENCA, "dispositivo.apos_recurso", unstated=True)

_APPEAL_RULING = words(
    r"(?:dou|nego|dar|negar|deram|negaram|da-se|nega-se)(?:-lhes?)?(?:, \w+,)? (?:\w+ )?provimento"
    r"(?! a(?:os?|s)? (?:demais )?(?:pedido|pleito|pretens|recursos? administrativ))",
    r"acordam(?: os (?:desembarg|ministros|membros|integrantes|juizes|magistrados|senhores|ex)|,? em)",
    r"(?:decide|resolve)m? a (?:\w+ ){0,2}(?:turma|camara|secao)\b",
    r"e (?:como|o|o meu) voto|vot(?:o|a-se) (?:por|pel[oa]|no sentido)",
    r"acolho (?:em parte |parcialmente )?[oa] (?:presente )?(?:recurso|apelo|apelacao)\b",
    r"(?:reformo|anulo|casso) a (?:r )?sentenca|extinto o procedimento recursal",
    r"(?:integrantes|membros|pares) d\w+ (?:\w+ )?(?:camara|turma)",
    rf"(?:des)?provejo (?:\w+ ){{0,3}}{APPEAL}|o (?:des)?provejo\b",
    r"efeito translativo|adequo o acordao|acolheram|extinguiram",
    r"(?:condeno|custas[^.]{0,40} pel)(?: ?[oa]s?) (?:parte )?(?:apela|agrava)(?:nte|d[oa])",
    r"art\w* 932\b[^.]{0,40}\b(?:n?cpc|processo civil)|cpc, art 932\b",
    r"de acordo com o relator|desembargadora? [^.]{0,60}\brelatora?\W*$",
)
_APPEAL_HEADNOTE = words(
    rf"{APPEAL} (?:\w+ ){{0,4}}(?:(?:des|im)?provid|prejudicad|conhecid)[oa]",
    rf"sentenca (?:\w+ )?{REVIEWED}",
)
# A decision's first "trata-se de" says what it decides, unless it opens a precedent's headnote.
_SUBJECT = re.compile(
    r"""(?P<cited>"|\b1\W{1,3})?\b(?:trata|cuida)m?-se de """
    r"(?P<appeal>(?:recursos? de )?(?:apelac|agravo)|remessa (?:necessaria|oficial)|reexame"
    r"|recursos? (?:inominado|ordinario)|embargos infringentes)?"
)
# A cited ruling ends at its source, or where the judge concludes.
_END_OF_CITATION = re.compile(rf"\b(?:{THEREFORE})|{citations.SOURCE}")
# These lead up to what another court did, or may do: "mantida pelo Tribunal ao negar provimento".
_RECALLED = re.compile(
    r"\b(?:(?:\w+ ao|deixou de|veio a|vier a) (?:dar|negar)"
    r"|(?:pois|porque|(?<!em )que|ja|(?:agravou|recorreu),? e) (?:\w+ ){0,3}(?:de|nega)ram"
    r"|(?:foi(?: julgad[oa])?|julgou) prejudicad[oa])$"
)
_IN_CASE_OF_APPEAL = words(rf"(?:caso de|hipotese de|se houver|havendo|eventual) {APPEAL}|preparo")
_WRITTEN_TO = words(r"(?:oficie|comunique|informe|encaminhe|de)m?-se")
# Either court may put an appeal aside without hearing it.
_UNHEARD = words(
    rf"prejudicad[oa] [oa] (?:(?P<overtaken>(?:recurso de )?agravo)|{APPEAL})",
    rf"(?:nego seguimento a(?:os?)?|nao conheco d[oa]s?) (?:presentes? )?{APPEAL}",
)
_ANY_SIGN = (_APPEAL_RULING, _APPEAL_HEADNOTE, _UNHEARD)
# Only a higher court sends a case back, or hears an appeal against one of its own members.
_FROM_ABOVE = words(
    r"(?:a|juizo de|vara de|comarca de) origem|(?:juizo|juiza?) (?:a quo|de primeiro grau)",
    r"agravo (?:interno|regimental)|presente (?:recurso|agravo|apel)",
)
# A letterhead lists the rapporteur and the parties by their roles.
_RAPPORTEUR = r"relatora? ?:"
_CLAIMANT = r"(?:impetrante|autora?|requerente) ?:"
_HIGHER_LETTERHEAD = words(
    r"(?:(?:apela|agrava)nte|recorrente)s? ?: .{0,200}\b(?:apelad|agravad|recorrid)[oa]s? ?:",
    rf"{_RAPPORTEUR} [^()]{{0,120}}\b{_CLAIMANT}",
    rf"{_CLAIMANT} [^()]{{0,200}}\b{_RAPPORTEUR}",
)


def is_from_a_higher_court(text: str) -> bool:
    """A case that comes back from appeal may keep that letterhead, so the heading "Sentença" outweighs it."""
    opening = text[:OPENING_LENGTH]
    return bool(_HIGHER_LETTERHEAD.search(opening)) and not re.search(AS_A_HEADING, opening)


def is_on_appeal(text: str, *, last_ruling: int | None) -> bool:
    """A sentence may cite appeal rulings in its reasons, but then it draws its own conclusion."""
    subject = _SUBJECT.search(text, 0, OPENING_LENGTH)
    if subject and subject["appeal"] and not subject["cited"]:
        return True
    if last_ruling is None:
        return any(any(_signs(pattern, text)) for pattern in _ANY_SIGN)
    return _is_unanswered(_APPEAL_RULING, text, last_ruling)


def after_a_cited_appeal(text: str) -> str:
    """Return the words past the last appeal's result, if each may be cited or recalled. Else return none."""
    if is_from_a_higher_court(text) or is_on_appeal(text, last_ruling=len(text)):
        return ""
    if _is_unanswered(_UNHEARD, text, len(text)):
        return ""
    signs = (sign for pattern in _ANY_SIGN for sign in _signs(pattern, text))
    return text[max((sign.end() for sign in signs), default=len(text)) :].partition(". ")[2]


def weigh_unheard_appeal(text: str, last_ruling: int, reading: Reading) -> Reading | None:
    """Return what a ruling that leaves an appeal unheard comes to, or None where it stays a sentence.

    A ruling on the merits overtakes an appeal against an earlier order. A settlement or an extinction
    does so in either court and in the same words, so a person decides.
    """
    if not _is_unanswered(_UNHEARD, text, last_ruling):
        return None
    if _FROM_ABOVE.search(text, max(0, last_ruling - OPENING_LENGTH)):
        return ON_APPEAL
    if reading.outcome in MERITS and all(sign["overtaken"] for sign in _UNHEARD.finditer(text)):
        return None
    return PERHAPS_ON_APPEAL


def _signs(pattern: re.Pattern[str], text: str) -> Iterator[re.Match[str]]:
    return (sign for sign in pattern.finditer(text) if not _is_a_closing_order(sign))


def _is_a_closing_order(sign: re.Match[str]) -> bool:
    """Any sentence may say who pays for an appeal, or write to its rapporteur."""
    if not sign[0].startswith(("custas", "desembargador")):
        return False
    lead = citations.words_before(sign.string, sign.start(), REACH)
    phrase = lead + sign.string[sign.start() : sign.end() + REACH].partition(".")[0]
    return bool(_IN_CASE_OF_APPEAL.search(phrase) or _WRITTEN_TO.search(lead))


def _is_recalled(sign: re.Match[str]) -> bool:
    lead = citations.words_before(sign.string, sign.start(), REACH)
    return bool(_RECALLED.search(lead + sign[0].split()[0]))


def _is_set_apart(sign: re.Match[str], ruling: int) -> bool:
    """Tell whether a sign lies within quotation marks or brackets that close before the ruling."""
    text, start = sign.string, sign.start()
    before, after = (
        text[max(0, start - citations.REACH) : start],
        text[start : min(ruling, start + citations.REACH)],
    )
    in_brackets = before.rfind("(") > before.rfind(")") and ")" in after
    return in_brackets or ('"' in after and citations.is_in_quotes(text, start))


def _is_unanswered(pattern: re.Pattern[str], text: str, last_ruling: int) -> bool:
    """Tell whether a sign is the judge's own: neither recalled, nor cited on the way to a conclusion."""
    signs = reversed(list(_signs(pattern, text)))
    own = (sign.end() for sign in signs if not (_is_recalled(sign) or _is_set_apart(sign, last_ruling)))
    cited = next(own, None)
    return cited is not None and not _END_OF_CITATION.search(text, cited, last_ruling)
