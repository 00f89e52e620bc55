"""Classifies a movement from its words alone, by weighing its title against its ruling."""

from cjur.classification.appeals import AFTER_AN_APPEAL, ON_APPEAL, PERHAPS_ON_APPEAL, after_a_cited_appeal
from cjur.classification.asides import set_aside
from cjur.classification.clerical import (
    before_copy,
    before_notice,
    is_clerical,
    is_published,
    tells_of_a_sentence,
)
from cjur.classification.declaration import NAMED, REVISION
from cjur.classification.embargos import suppose_a_case
from cjur.classification.grounds import APPEAL, ENFORCEMENT, REVIEWED, words
from cjur.classification.impersonal import CONCLUSION, read_conclusion
from cjur.classification.normalize import normalize
from cjur.classification.outcomes import MERITS, Outcome, Reading
from cjur.classification.reports import read_news, read_report
from cjur.classification.rulings import read_rulings
from cjur.classification.signs import LETTERHEAD_LENGTH, UNREAD, is_in_a_judges_words, read_signs
from cjur.classification.titles import PERHAPS_A_HEADNOTE, read_description, read_title, title_of
from cjur.classification.typing_habits import even_out, join_broken_words
from cjur.classification.verdicts import ruled_outcome, stated_outcome

# Raise it with any change that can alter a reading: each sentence records the version that read it.
TEXT_RULES_VERSION = 13

OPENING_LENGTH = 600
INFERRED = "dispositivo.merito_inferido"
# It repeats a ruling which, on its own, would be left for a person.
_DOUBTFUL_COPY = Reading(Outcome.NAO_SENTENCA, "publicacao", echo=Outcome.NAO_SENTENCA)
# These know a sentence, and leave it to other words to say who won.
_NAMES_NO_WINNER = frozenset(
    {"titulo.sentenca_anunciada", "titulo.juiz_leigo", "dispositivo.juiz_leigo", "dispositivo.outra"}
    | {"dispositivo.merito_resolvido", "dispositivo.extincao.pedido_decidido"}
    | {"dispositivo.extincao.com_merito", "dispositivo.homologacao"}
)
# The decision on embargos de declaração is also headed "Sentença".
_ON_EMBARGOS = words(NAMED.pattern, r"art\w* 1022\b|sentenca embargada")
# After "Vistos", or told in the past, an appeal may be what is decided or what came before the sentence.
_APPEAL_IN_PASSING = words(rf"vistos|{APPEAL}[^.]{{0,120}}\b(?:foi|foram)\b|recursos? administrativ")
# Sentences have headnotes too. An appeal's names the appeal, or what became of the sentence.
_APPEAL_IN_HEADNOTE = words(APPEAL, rf"acordao|sentenca (?:\w+ )?{REVIEWED}")


def read_text(text: str) -> Reading:
    """Return what the text says, in time linear in its length."""
    return read_normalized(normalize(text))


def read_normalized(text: str) -> Reading:
    reading = _read(text)
    if reading.alerts or (joined := join_broken_words(text)) == text:
        return reading
    return _only_if(_read(normalize(joined)), "dispositivo.palavra_partida") or reading


def _read(text: str) -> Reading:
    text = set_aside(even_out(text))
    reading = _weigh(text)
    if reading.rule in _NAMES_NO_WINNER:
        return _find_the_result(text, reading)
    # "Rejeito os embargos" ends a case or refuses to clarify a decision, depending on their kind.
    if reading.alerts or not (supposed := suppose_a_case(text)):
        return reading
    return _only_if(_weigh(supposed), "dispositivo.embargos_sem_especie") or reading


def _only_if(supposed: Reading, rule: str) -> Reading | None:
    """Leave to a person what alerts only under a guess about the text."""
    if supposed.echo:
        return _DOUBTFUL_COPY
    return Reading(Outcome.NAO_SENTENCA, rule, unstated=True) if supposed.alerts else None


def _find_the_result(text: str, reading: Reading) -> Reading:
    title = title_of(text)
    if reading.rule.startswith("titulo") and not _is_prose(title) and (described := read_description(title)):
        return described
    # The end of an enforcement may recall how the claim went.
    if reading.outcome != Outcome.OUTRA and ENFORCEMENT.search(text):
        return reading
    outcome = stated_outcome(text)
    return Reading(outcome, INFERRED) if outcome else reading


def _weigh(text: str) -> Reading:
    title = title_of(text)
    ruling = read_rulings(text)
    is_a_notice = _is_a_notice(text)
    if is_a_notice or (is_clerical(title) and not _rules_on_the_record(title, text, ruling)):
        if not (is_a_notice or ruling) and is_in_a_judges_words(before_copy(title, text) or ""):
            return UNREAD
        return _read_copy(text, title, ruling, published=is_a_notice or is_published(title))
    titled = read_title(title)
    if ruling:
        return _weigh_ruling(text, ruling, titled, title)
    if titled and _opens_on_an_appeal(titled, title) and read_signs(text):
        return AFTER_AN_APPEAL
    reading = titled or read_report(title) or read_signs(text)
    if reading == UNREAD and (outcome := ruled_outcome(text)):
        return Reading(outcome, INFERRED)
    if not reading and read_description(title):
        return Reading(Outcome.NAO_SENTENCA, "titulo.na_descricao", unstated=True)
    if not reading:
        return read_news(title) or Reading(Outcome.NAO_SENTENCA, "sem_dispositivo")
    if reading.is_sentence and reading.unstated and _ON_EMBARGOS.search(text[:OPENING_LENGTH]):
        return AFTER_AN_APPEAL if stated_outcome(text) else Reading(Outcome.NAO_SENTENCA, "titulo.recurso")
    return reading


def _weigh_ruling(text: str, ruling: Reading, titled: Reading | None, title: str) -> Reading:
    doubted = _doubt_an_appeal(text, ruling)
    if not titled:
        return doubted
    may_be_a_sentence = doubted.is_sentence or doubted == AFTER_AN_APPEAL
    opens_on_an_appeal = may_be_a_sentence and _opens_on_an_appeal(titled, title)
    if not _outweighs(ruling, titled, title):
        return AFTER_AN_APPEAL if opens_on_an_appeal else titled
    names_a_result = titled.is_sentence or titled == PERHAPS_A_HEADNOTE
    return doubted if names_a_result or opens_on_an_appeal else ruling


def _read_copy(text: str, title: str, ruling: Reading | None, *, published: bool) -> Reading:
    """Read a clerk's act, which gives no ruling and may be the only word of one."""
    ruling = ruling or (read_description(title) if published else None)
    if ruling and ruling.is_sentence:
        return Reading(Outcome.NAO_SENTENCA, "publicacao", echo=ruling.outcome)
    if published and (_doubt_an_appeal(text, ruling).unstated if ruling else read_signs(text)):
        return _DOUBTFUL_COPY
    if not ruling and tells_of_a_sentence(title) and not _ON_EMBARGOS.search(title):
        return _DOUBTFUL_COPY
    return Reading(Outcome.NAO_SENTENCA, "titulo.ato_de_cartorio")


def _doubt_an_appeal(text: str, ruling: Reading) -> Reading:
    """A sentence may cite an appeal's result, and then rule with none of the usual verbs."""
    if ruling != ON_APPEAL:
        return ruling
    rest = after_a_cited_appeal(text)
    return AFTER_AN_APPEAL if read_conclusion(rest) or read_signs(rest) else ruling


def _rules_on_the_record(title: str, text: str, ruling: Reading | None) -> bool:
    """A party's paper also says that the claim is sound, so a conclusion with no verb is not enough."""
    own_words = before_copy(title, text)
    if not own_words:
        return False
    if own_words != text:
        ruling = read_rulings(own_words)
    return ruling is not None and ruling.rule != CONCLUSION


def _is_a_notice(text: str) -> bool:
    """A sentence may end by ordering its own notice, so only a letterhead may come first."""
    letterhead = before_notice(text[:LETTERHEAD_LENGTH])
    return letterhead is not None and not (read_title(title_of(letterhead)) or read_rulings(letterhead))


def _opens_on_an_appeal(titled: Reading, title: str) -> bool:
    """Tell whether a text with an appeal's title may still be a sentence, which a person then decides."""
    if titled.rule != "titulo.recurso":
        return False
    if title.startswith("ementa"):
        return not _APPEAL_IN_HEADNOTE.search(title.partition("vistos")[0])
    return _is_prose(title.partition(". ")[0]) or bool(_APPEAL_IN_PASSING.match(title))


def _is_prose(title: str) -> bool:
    """A docket parts its title from the description with a dash."""
    return " - " not in title


def _outweighs(ruling: Reading, titled: Reading, title: str) -> bool:
    is_prose = _is_prose(title)
    if ruling.rule == REVISION and not titled.is_sentence:
        return True
    # An appeal's headnote opens by naming the sentence under appeal.
    if ruling in (ON_APPEAL, PERHAPS_ON_APPEAL) and (is_prose or title.startswith("sentenca")):
        return True
    # A docket's result is never dropped unseen for what its description quotes.
    if titled == PERHAPS_A_HEADNOTE:
        return ruling.alerts
    # "Extinta a execução, os embargos perdem o objeto" is a reason, and the ruling comes after it.
    if is_prose and "," in title.partition(". ")[0] and ruling.is_sentence and not ruling.unstated:
        return True
    # A clerk picks the title from a list, so on the merits the judge's own words are more exact.
    more_exact = ruling.outcome in MERITS or ruling.outcome == Outcome.ACORDO or ruling.is_special
    return titled.unstated or (titled.outcome in MERITS and more_exact)
