"""Catches the news of a sentence in a title that gives none: "A ação foi julgada improcedente".

It may be new or old, so a person decides.
"""

import re
from collections.abc import Iterator

from cjur.classification import caveats
from cjur.classification.announcements import GIVEN, LATER_STAGE
from cjur.classification.claims import DEFENDANT
from cjur.classification.grounds import DECLARATION, IN_PART, words
from cjur.classification.outcomes import Outcome, Reading
from cjur.classification.roundabout import PARTICIPLE, is_done_to
from cjur.classification.titles import IN_THE_PAST, read_title
from cjur.classification.typing_habits import before_a_date

_UNREAD = Reading(Outcome.NAO_SENTENCA, "titulo.nao_lido", unstated=True)

_WAS_GIVEN = re.compile(rf"{GIVEN} (?:a )?(?:nova )?sentenca\b|(?:nova )?sentenca {GIVEN}\b")
# Courts qualify the word in more ways than a list could hold. A headnote opens with it too.
_OPENS_ON_ONE = re.compile(
    r"(?:(?:sobreveio|saiu|houve|dada) (?:a )?|(?:autos|recebid|devolvid|retorno)(?:\w* ){1,4}com )?"
    r"(?:nova )?sentenca\b(?! de (?:liquidacao|pronuncia))"
)
_ON_DECLARATION = words(DECLARATION, r"1022\b")
# In "cumprimento do acordo homologado", the participle only says which settlement.
_NOT_IN_A_SUBJECT = r"(?:nao|ja|que|se|ser\w*|seja|fora?|esta|(?<!termo )(?<!pedido )d[eo] acordo)\b"
_SUBJECT = rf"(?:[oa]s? )?(?P<subject>(?:(?!{_NOT_IN_A_SUBJECT})\w+ ){{0,10}}?)"
_PASSIVE = re.compile(rf"{_SUBJECT}(?:foi|foram) ")
# A docket names the act first. Prose may begin with what it was done to: "Ação de despejo extinta".
_SUBJECT_FIRST = re.compile(
    rf"{_SUBJECT}(?:(?:foi|foram) )?(?:\w+mente )?{PARTICIPLE}"
    rf"(?P<result> (?:{IN_PART} )?(?:im)?procedentes?)?"
)
# With the claim as its only other word, a participle says what a judge's verb would: "Inicial rejeitada".
_THE_CLAIM = (
    r"(?:[oa]s? )?(?P<claim>(?:peticao )?inicial|pedidos|pretensao|acao|demanda)"
    r"(?: (?:inicia(?:l|is)|autora(?:l|is)|d[oa] (?:parte )?autora?))?"
)
_DONE_OR_BARRED = rf"(?:(?:foi|foram|esta) )?(?:{IN_PART} )?(?:{PARTICIPLE}|prescrit[oa]s?)(?: {IN_PART})?"
_SAID_OF_THE_CLAIM = [
    re.compile(rf"{_THE_CLAIM} {_DONE_OR_BARRED}\.?"),
    re.compile(rf"{_DONE_OR_BARRED} {_THE_CLAIM}\.?"),
]
# A court that calls it a decision may mean an appeal's, or one along the way.
_CALLED_A_DECISION = re.compile(
    rf"(?:{GIVEN} )?decisao (?:final |definitiva )?"
    r"(?=de (?:merito|extincao|(?:\w+ )?\w*procedencia)|terminativa|extintiva|homologatoria|condenatoria)"
)
_CONDEMNED = re.compile(
    rf"condenad[oa]s? (?:[oa]s? )?{DEFENDANT}|(?:[oa]s? )?(?:{DEFENDANT}|acusad[oa]s?) condenad[oa]s?\b"
    r"(?! \w+ (?:pagamento d\w+ |pagar )?(?:custas|honorarios|(?:multa por )?litigancia))"
)
_PARTICIPLES = {
    "julgou": "julgado",
    "homologou": "homologado",
    "extinguiu": "extinto",
    "concedeu": "concedido",
    "denegou": "denegado",
    "indeferiu": "indeferida",
    "julga": "julgado",
    "homologa": "homologado",
    "extingue": "extinto",
}
_ACTIVE = re.compile(
    rf"(?:(?:[oa] )?(?:mm\.? )?(?:juiz[oa]?|magistrad[oa]) )?"
    rf"(?P<verb>{'|'.join(_PARTICIPLES)})(?:(?<=u)-se)? "
)


def read_report(title: str) -> Reading | None:
    """Read "Foi homologado o acordo", which is a docket's title but for its first word."""
    auxiliary, _space, rest = title.partition(" ")
    return _read_restated(rest) if auxiliary in ("foi", "foram") else None


def read_news(title: str) -> Reading | None:
    """Look at a title that nothing else reads. Where it goes on to an appeal, the news is old."""
    first, _, following = title.partition(". ")
    if caveats.VOID.search(title) or _ON_DECLARATION.search(first):
        return None
    if _WAS_GIVEN.match(first):
        return _UNREAD
    if caveats.is_reported(first, following) or LATER_STAGE.search(title):
        return None
    if _OPENS_ON_ONE.match(first):
        return _UNREAD
    if called := _CALLED_A_DECISION.match(title):
        return _UNREAD if _read_restated(f"sentenca {title[called.end() :]}") else None
    if _CONDEMNED.match(title) or _is_said_of_the_claim(before_a_date(first.partition(" - ")[0])):
        return IN_THE_PAST
    # The date may be an old one, or one to come: "Prescrição em 12/03/2030".
    undated = before_a_date(title)
    if undated != title and (reading := read_title(undated)) and reading.alerts:
        return IN_THE_PAST
    return next(filter(None, map(_read_restated, _in_a_dockets_words(title))), None)


def _is_said_of_the_claim(act: str) -> bool:
    if not (said := next(filter(None, (order.fullmatch(act) for order in _SAID_OF_THE_CLAIM)), None)):
        return False
    article = "os" if said["claim"] == "pedidos" else "a"
    return not said["done"] or is_done_to(said["done"], f"{article} {said['claim']}")


def _in_a_dockets_words(title: str) -> Iterator[str]:
    if passive := _PASSIVE.match(title):
        yield passive["subject"] + title[passive.end() :]
    if (told := _SUBJECT_FIRST.match(title)) and told["subject"]:
        act = f"{told['done']}{told['ending']}{told['result'] or ''}"
        yield f"{act} {told['ending']} {told['subject'].strip()}{title[told.end() :]}"
    if active := _ACTIVE.match(title):
        yield f"{_PARTICIPLES[active['verb']]} {title[active.end() :]}"


def _read_restated(title: str) -> Reading | None:
    """Read the past tense, once it has been put in a docket's words."""
    reading = read_title(title)
    return IN_THE_PAST if reading and reading.is_sentence else None
