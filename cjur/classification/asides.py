"""Puts a ruling's verb next to its object: "denego, pois, a ordem", "rejeito, na forma da lei, o pedido"."""

import re

from cjur.classification.grounds import THEREFORE
from cjur.classification.verbs import READERS

# How far past an aside its clause may end.
CLAUSE_LENGTH = 300

_VERBS = sorted({verb.split()[0] for verb in READERS} - {"nao"} | {"conheco", "provejo", "mantenho"})
_VERB = rf"\b(?:{'|'.join(_VERBS)})(?:-(?:[oa]s?|lhes?))?"
_ADVERB = (
    r"(?:portanto|por conseguinte|(?:em|por)(?: via de)? consequencia|destarte|de pronto|outrossim"
    r"|(?:expressa|definitiva|final|consequente|igual|formal)mente)"
)
# With no commas around them, these may open a reason or belong to the object.
_CONNECTIVE = (
    r"(?:pois|assim(?: sendo)?|entao|logo|ainda|tambem|enfim|por (?:fim|isso|tanto)|agora|des[st][ae] "
    r"(?:forma|modo|feita)|nes[st]es termos|nes[st]e (?:ato|momento)|nes[st]a (?:data|oportunidade))"
)
_SAYS_NOTHING = re.compile(rf"({_VERB})(?:, (?:{_CONNECTIVE}|{_ADVERB})(?:, {_ADVERB})?,| {_ADVERB})(?= )")

_GROUND = (
    r"(?:com (?:fundamento|base|fulcro|amparo|apoio|arrimo|esteio|espeque|supedaneo)|nos (?:termos|moldes)"
    rf"|na forma|a teor|a luz|por forca|forte n[oa]s?|diante|em face|{THEREFORE}"
    r"|(?:ante|tendo em vista) [oa]s?)\b"
)
# A citation has commas of its own: "art. 487, III, b, do CPC".
_MORE_OF_IT = (
    r'(?:[ivx]+\b|"?[a-f]"?(?=,| d[oa] )|\d|inc|ss|par(?:agrafo)?\b|caput|alinea|letra|ambos|art|com art'
    r"|e |por sentenca"
    r"|d[oa] (?:n?cpc|cpp|clt|c[cfp]\b|cdc|ctn|codigo|lei|constituicao|decreto|novo|mesm|referid))"
)
# Writers forget the comma that closes an aside. One that runs into these is left where it is.
_OF_THE_GROUND = r"(?:(?! [oa]s? (?!d[oa] )|proceden|extint|prescrit|por sentenca)[^,.;:])"
_GIVES_A_GROUND = re.compile(
    rf"(?P<verb>{_VERB})(?:, (?P<ground>{_GROUND}{_OF_THE_GROUND}{{0,120}}"
    rf"(?:, (?={_MORE_OF_IT}){_OF_THE_GROUND}{{1,80}}){{0,6}}),(?! {_MORE_OF_IT})"
    r"| (?P<brackets>\((?:art|n?cpc|clt|lei)[^()]{0,120}\)))"
    rf"(?P<clause> .{{1,{CLAUSE_LENGTH}}}?)(?=[.;:]|$|(?:,? e|,)(?:,? no merito,?)? (?:nao )?{_VERB}\b)"
)


def set_aside(text: str) -> str:
    """Drop the words that only join one thought to the next, and move a ground to its clause's end."""
    text = _SAYS_NOTHING.sub(r"\1", text)
    return _GIVES_A_GROUND.sub(_with_the_ground_last, text)


def _with_the_ground_last(ruling: re.Match[str]) -> str:
    return f"{ruling['verb']}{ruling['clause']}, {ruling['ground'] or ruling['brackets']}"
