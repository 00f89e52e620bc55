"""Knows the orders that close a case, for a judge who grants the relief and names no result."""

import re

from cjur.classification.awards import ADVERB, VERB
from cjur.classification.caveats import ASKS
from cjur.classification.citations import LEAD_LENGTH, period_at, words_before
from cjur.classification.claims import AWARD, read_grant
from cjur.classification.grounds import ENFORCEMENT_OBJECTION, IN_PART, INCIDENT, words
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
    r"sucumbencia reciproca",
    r"custas(?: e honorarios)?,? pel[oa]s? |sem (?:condenacao em )?custas|art\w* 5[45]\b[^.]{0,30}\b9099",
    r"(?:transitad[oa] em julgado|(?:apos|com) o transito)[^.]{0,80}\barquiv",
)
# "Publique-se, registre-se, intimem-se". Some judges end any decision so, and it needs a second mark.
REGISTERED = words(r"p ?\.? ?r ?\.? ?i(?: ?\.? ?c)?\b", r"publique-se[., ]{1,3}(?:e )?registre-se")
CLOSES_THE_FILE = words(_CLOSING.pattern, REGISTERED.pattern, r"arquive|(?<!\bd[ae] )sentenca")
_FOLLOWS_A_RESULT = words(_CLOSING.pattern, REGISTERED.pattern, r"sucumben")
_SECOND_MARK = words(
    _CLOSING.pattern,
    r"(?:transitad[oa] em julgado|(?:apos|com) o transito(?: em julgado)?),",
    r"(?:esta|presente) sentenca|art\w{0,4} ?487,? i+\b",
)

# Any request is granted in these words. What tells the claim is its name, or what follows the ruling.
ON_THE_CLAIM = words(
    rf"(?:(?P<denied>rejeit(?:o|ar)|nao acolho)|acolh(?:o|er)|defiro(?= {IN_PART} os))"
    rf"(?:(?P<part> {IN_PART})| \w+mente)? (?P<claim>os pedidos|o pedido|a pretensao|a postulacao)\b"
    r"(?! d[aeo]s? (?!autor|reclama|inicial|\[nome)|[^.]{0,40}\bfls?\b)"
)

# What a judge gives as the reason for ending a case. A paragraph of those articles is about something else.
GROUND = re.compile(
    r"(?:\b(?:termos|forma|fundamento|base|fulcro|teor) [dn]o |\()(?:cpc, )?art\w{0,4} ?(?:485|487|924)\b"
    r"(?!,? ?(?:par|s+ ?\d))"
    r"|\b(?:(?:com|sem) (?:resolucao|julgamento|exame|apreciacao) d[eo]|resolvendo o) merito"
    r"|(?<=\bacao de )producao antecipada"
)
_RULES = words(
    r"(?:julgo|homologo|declaro|decreto|reconheco|acolho|concedo|defiro|autorizo|exonero|anulo|encerro"
    r"|dou por|arquivem-se)\b",
)
# The ending is threatened, asked for, refused or recalled.
_NOT_NOW = words(
    ASKS,
    r"sob pena|prazo|silencio|inercia|caso\b|ser(?:a|ao)\b|nao\b|afast|rejeit|indefer",
    r"(?:foi|foram|ja|julgou|julgad[oa]|sentenca (?:de|que|proferida))\b",
    r"(?<!julgo )(?<!declaro )extin(?!guindo)|citacao|cite-se|emenda|intime-se|desarquiv|nomeio",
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


def decides_the_claim(ruling: re.Match[str]) -> bool:
    """Tell whether a match of ON_THE_CLAIM is on no incident. "O pedido" must also lead to costs."""
    text, start = ruling.string, ruling.start()
    if _ALONG_THE_WAY.search(period_at(text, start)):
        return False
    return ruling["claim"] != "o pedido" or bool(_FOLLOWS_A_RESULT.search(text, start, start + REACH))


def is_ruled_on(text: str, ground: int) -> bool:
    """Tell whether the GROUND at that place is the reason for a ruling, whatever that ruling's words."""
    rest = text[ground : ground + LEAD_LENGTH].partition(".")[0]
    period = words_before(text, ground, 2 * LEAD_LENGTH) + rest
    return bool(_RULES.search(period)) and not _NOT_NOW.search(period)


def ends_as_a_sentence(text: str, registered: int) -> bool:
    """Tell whether another mark of a sentence, such as its costs, precedes the REGISTERED at that place."""
    return bool(_SECOND_MARK.search(text, max(0, registered - REACH), registered))
