"""Doubts an ending whose object is not known to be the case: "homologo a desistência da acareação".

Almost anything can be withdrawn, waived or extinguished, so no list of the other things would be complete.
"""

import re

from cjur.classification.claims import CLAIMANT
from cjur.classification.grounds import CASE, WRIT, words
from cjur.classification.orders import REGISTERED
from cjur.classification.outcomes import Outcome, Reading

UNKNOWN_OBJECT = Reading(Outcome.NAO_SENTENCA, "dispositivo.objeto_incerto", unstated=True)

# The case, what it claims, who brought it, or the page on which they gave it up.
_KNOWN = re.compile(
    rf"{CASE}|{WRIT}|{CLAIMANT}|presente|impetra|reclama|preten|pleito|inicial|busca|monitoria|cautelar"
    rf"|arrolamento|queixa|direito(?! de )|credito|debito|divida|prosseguimento|\w+ e d?[oa] {CASE}"
    r"|partes?\b|credor|fazenda|uniao|municip|estado|banco|fls?\b|folha|pag|id\b|evento|mov|seq|\W|\d"
)
_GIVEN_UP = re.compile(r"\b(?:desistencia|renuncia) (?:d[aoe]s?|a[os]?|aos) (?:pedido de )?")
_ENDED = re.compile(r"\b(?:extint[oa]s?|extingo) [oa]s? ")
# By the last part of a rule's name. An ending that gives its ground is not in doubt.
_OBJECT_OF = {"desistencia": _GIVEN_UP, "renuncia": _GIVEN_UP, "sem_fundamento": _ENDED, "com_merito": _ENDED}
# A whole sentence has one of these, whatever it calls its case.
_OF_A_SENTENCE = words(
    r"(?<!\bde )(?<!\bda )sentenca|merito|(?:485|487|775|924|925|267|269|794|795|200|158)\b",
    r"arquive|custas|transit(?:o|ad[oa]) em julgado",
    REGISTERED.pattern,
)


def is_unknown(reading: Reading, clause: str) -> bool:
    """Tell whether the clause that gave this reading names its object, and that is none of the usual."""
    lead = _OBJECT_OF.get(reading.rule.rpartition(".")[2])
    named = lead.search(clause.partition(". ")[0]) if lead else None
    return named is not None and not _KNOWN.match(clause, named.end())


def is_vouched_for(text: str) -> bool:
    return bool(_OF_A_SENTENCE.search(text))
