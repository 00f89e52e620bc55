"""Knows the orders that close a case, for a judge who grants the relief and names no result."""

import re

from cjur.classification.awards import ADVERB, VERB
from cjur.classification.caveats import ASKS
from cjur.classification.citations import LEAD_LENGTH
from cjur.classification.claims import AWARD, read_grant
from cjur.classification.grounds import ENFORCEMENT_OBJECTION, INCIDENT, words
from cjur.classification.outcomes import MERITS

# How far after a conclusion its closing orders may lie.
REACH = 1_200

# Wider than the forms that `awards` restates: whoever is condemned, a person should look.
CONDEMNS = words(rf"{VERB}(?P<pronoun>-[oa]s?)?{ADVERB}(?=(?P<clause> [^.]{{1,200}}))")
ONLY_IN_A_SENTENCE = words(
    r"transitada esta em julgado|sentenca (?:publicada e )?registrada (?:e publicada )?eletronicamente",
    r"(?:serv(?:e|ira|indo)|val(?:e|era|endo)) (?:copia d)?(?:esta|a presente) sentenca",
    r"sentenca (?:nao )?(?:sujeita|submetida) ao? (?:reexame|remessa|duplo grau)",
)
# A sentence also says what becomes of the orders given on the way to it.
_EARLIER_ORDER = words(
    r"(?:confirm|ratific|torn)\w+ (?:definitiva )?a (?:tutela|liminar)|levantamento da penhora"
)
_ALONG_THE_WAY = words(
    ASKS,
    INCIDENT.pattern,
    ENFORCEMENT_OBJECTION.pattern,
    r"(?:in)?competen|calculos|pericia|diligencia|penhora|nada a (?:prover|deferir)",
)
_CLOSING = words(
    r"(?:condeno|arcar(?:a|ao)|pagar(?:a|ao))\b[^.]{0,120}\b(?:custas|honorarios|sucumbencia)",
    r"custas(?: e honorarios)?,? pel[oa]s? |sem (?:condenacao em )?custas|art\w* 5[45]\b[^.]{0,30}\b9099",
    r"(?:transitad[oa] em julgado|(?:apos|com) o transito)[^.]{0,80}\barquiv",
)


def is_an_award(condemns: re.Match[str]) -> bool:
    """Tell whether a match of CONDEMNS grants the claim, as an order to pay costs or a fine does not."""
    clause = f"{' a re' if condemns['pronoun'] else ''}{condemns['clause']}"
    reading = read_grant(clause, clause)
    return reading is not None and (reading.rule == AWARD or reading.outcome in MERITS)


def closes_the_case(text: str, conclusion: int) -> bool:
    """Tell whether the conclusion at that place is on no incident, and ends on costs or on the archive."""
    subject = text[conclusion : conclusion + LEAD_LENGTH].partition(".")[0]
    if _ALONG_THE_WAY.search(_EARLIER_ORDER.sub("", subject)):
        return False
    return bool(_CLOSING.search(text, conclusion, conclusion + REACH))
