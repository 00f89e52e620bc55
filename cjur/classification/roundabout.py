"""Finds a ruling given in a roundabout way: "fica indeferida a inicial", "ordeno a extinção do feito".

The same words note what was ruled before, or rule in advance, so they only call for a person.
"""

import re

from cjur.classification import orders
from cjur.classification.citations import LEAD_LENGTH
from cjur.classification.grounds import IN_PART, words
from cjur.classification.verbs import READERS
from cjur.classification.weighing import HINTS

# The verb that says each participle outright.
_DONE = {
    "extint": "extingo",
    "julgad": "julgo",
    "homologad": "homologo",
    "indeferid": "indefiro",
    "acolhid": "acolho",
    "rejeitad": "rejeito",
    "concedid": "concedo",
    "denegad": "denego",
    "reconhecid": "reconheco",
    "pronunciad": "pronuncio",
    "declarad": "declaro",
    "decretad": "decreto",
    "determinad": "determino",
    "cancelad": "cancelo",
    "absolvid": "absolvo",
}
_SYNONYMS = {"ordeno": "determino", "proclamo": "declaro", "cancele-se": "cancelo"}
PARTICIPLE = rf"(?P<done>{'|'.join(_DONE)})(?P<ending>[oa]s?)\b"
_FROM_NOW = r",? desde (?:ja|logo),?"
_CLAUSE = rf"(?=(?P<clause>[^.]{{0,{LEAD_LENGTH}}}))"

BY_A_PARTICIPLE = words(
    rf"(?:fica(?:m|ndo)?|restam?|vai|vao|seguem?|considero|reputo|torno)(?:{_FROM_NOW}|, [\w ]{{1,20}},)?"
    rf"(?P<subject> [oa]s?(?: (?!que |nao |ja )\w+){{1,3}}?)?(?: {IN_PART})? {PARTICIPLE}{_CLAUSE}"
)
BY_ANOTHER_VERB = words(
    rf"(?:(?P<usual>{'|'.join(READERS)}){_FROM_NOW}|(?P<synonym>{'|'.join(_SYNONYMS)})(?:{_FROM_NOW})?"
    rf"|(?:reconheco|pronuncio)(?= (?:a )?extin))(?= ){_CLAUSE}"
)
# CPC 290 applies whether or not it is cited.
FOR_AN_UNPAID_FEE = words(r"(?:cancel(?:o|e-se) |determino (?:desde \w+ )?o cancelamento d)a distribuicao")
_FEE = words(r"custas|preparo|taxa judiciaria")


def is_done(said: re.Match[str]) -> bool:
    """Tell whether a match of BY_A_PARTICIPLE would be a sentence in the first person."""
    return _rules(said, _DONE[said["done"]], f"{said['subject'] or ''}{said['clause']}")


def is_done_to(done: str, subject: str) -> bool:
    """Tell the same of a PARTICIPLE's stem and its subject, where no other word stands by them."""
    return _would_rule("", _DONE[done], f" {subject}")


def is_said(said: re.Match[str]) -> bool:
    """Tell whether a match of BY_ANOTHER_VERB would be a sentence with the usual verb next to its object."""
    return _rules(said, said["usual"] or _SYNONYMS.get(said["synonym"], "declaro"), said["clause"])


def names_the_fee(said: re.Match[str]) -> bool:
    return bool(_FEE.search(said.string, max(0, said.start() - LEAD_LENGTH), said.end() + LEAD_LENGTH))


def _rules(said: re.Match[str], verb: str, clause: str) -> bool:
    return _would_rule(said.string[max(0, said.start() - LEAD_LENGTH) : said.start()], verb, clause)


def _would_rule(lead: str, verb: str, clause: str) -> bool:
    restated = f"{lead}{verb}{clause}"
    if (reading := READERS[verb](clause, restated)) and reading.rule not in HINTS:
        return True
    on_the_claim = orders.ON_THE_CLAIM.match(restated, len(lead))
    return on_the_claim is not None and orders.decides_the_claim(on_the_claim)
