"""Tells the verbs of a statute, a book or a precedent from the judge's own."""

import re

from cjur.classification.caveats import NOT_RULING
from cjur.classification.grounds import THEREFORE, words

# How far from a verb its quotation may open, and its source be named.
REACH = 600
# How far before a verb the words that deny or report it may lie.
LEAD_LENGTH = 160

_OPEN_QUOTE = re.compile(r"""(?:^|[ (:])"(?! )(?:[^"]|"[a-z]")*$""")
_SOURCE_BEFORE = words(
    r"seguintes termos|nes[st]es termos|veja-se|vejamos|confira|cito\b|colaciono|segundo\b|doutrina|licao"
    r"|leciona|ensina|precedente|jurisprudencia|ementa|assim se|sentido|e ainda|trecho"
)
# After these, a quotation is the ruling that the movement records.
_RECORDS = words(
    r"audiencia|sentenc|juiza?\b|magistrad|vistos|teor|dispositivo|topico|decis|despacho|conclus|resum",
    r"dje|publica|intim|ciencia|certi|julg|homolog|extin|proceden|seguinte",
)
SOURCE = r"\((?:tj|tr[ft]|st[jf]|tst|resp|apel|rel\b)"
_SOURCE_AFTER = re.compile(rf'[^"]*"[ .]*(?:{SOURCE}|\(ag|\([^)]{{0,120}}\b(?:ed|p) ?\.? ?\d)')
# "Extingue-se a execução" states a rule as readily as it applies one. These words show that it is applied.
_APPLIED = words(
    THEREFORE,
    r"(?:assim|portanto|no merito|destarte|des[st][ae] (?:forma|modo)|presentes?"
    r"|est[ea] (?:feito|processo|acao|execucao)|estes embargos)\b",
    r"(?:nos termos|na forma|com (?:base|fulcro|fundamento)|por forca|a teor) [dn]os? (?:art|inc)",
    r"para que (?:produza|surta)|por sentenca,|arquive|intime|custas|publique|p r i",
)


def words_before(text: str, position: int, length: int) -> str:
    """Return the words between the last full stop and that place, up to a length."""
    return text[max(0, position - length) : position].rpartition(".")[2]


def period_at(text: str, position: int) -> str:
    """Return the words between the full stops around that place, as far as a clause is likely to run."""
    following = text[position : position + 2 * LEAD_LENGTH].partition(". ")[0]
    return words_before(text, position, 2 * LEAD_LENGTH) + following


def is_disowned(text: str, position: int, lead_length: int) -> bool:
    """Tell whether the words at that place are denied or someone else's."""
    lead = text[max(0, position - lead_length) : position]
    return bool(NOT_RULING.search(lead)) or _is_quoted(text, position)


def is_in_quotes(text: str, position: int) -> bool:
    return bool(_OPEN_QUOTE.search(text[max(0, position - REACH) : position]))


def may_be_quoted(text: str, position: int) -> bool:
    """Tell whether the words at that place are quoted in passing, by prose that names no source."""
    introduction = _introduction(text, position) or ""
    return introduction.endswith("(") or (introduction.count(" ") > 3 and not _RECORDS.search(introduction))


def _introduction(text: str, position: int) -> str | None:
    """Return the words that lead up to the quotation which is open at that place, if one is."""
    lead = text[max(0, position - REACH) : position]
    quote = _OPEN_QUOTE.search(lead)
    return lead[: quote.start() + 1].rpartition(". ")[2] if quote else None


def _is_quoted(text: str, position: int) -> bool:
    """Minutes and dockets put the ruling itself in quotation marks, so a quotation needs a source."""
    if (introduction := _introduction(text, position)) is None:
        return False
    if _SOURCE_BEFORE.search(introduction) and "audiencia" not in introduction:
        return True
    return bool(_SOURCE_AFTER.match(text[position : position + REACH]))


def states_a_rule(text: str, start: int, end: int) -> bool:
    """Tell whether the verb with "-se" at that place speaks of cases in general."""
    lead, following = text[max(0, start - REACH) : start], text[end : end + REACH]
    if re.match(r"[^.;]{0,80}\b(?:quando|sempre que|(?<!-)se (?:[oa]s?|nao))\b|[\w ]{0,30}: i ?-", following):
        return True
    return bool(lead) and not _APPLIED.search(f"{lead.rpartition('. ')[2]} {following}")
