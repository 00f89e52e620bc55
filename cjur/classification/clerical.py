"""Tells the registry's own acts, which may repeat a sentence word for word and never give one."""

import re

from cjur.classification.caveats import VOID
from cjur.classification.grounds import words

_PUBLISHED = words(
    r"(?:re)?publica|(?:re)?disponibiliza|dje?n?\b|diario|imprensa",
    r"intima|intimo\b|ficam? (?:\w+ ){0,5}(?:intimad|cient)|notifica",
)
_FILED = r"sentenca (?:publicada|disponibilizada|registrada)"
_SENTENCE_FILED = words(_FILED, r"registro de sentenca")
# It names a sentence and none of its words.
_OF_A_SENTENCE = words(
    r"(?:(?:re)?publica|(?:re)?disponibiliza|expedi|registr|intima)\w+ (?:d?[aeo] |- )?(?:r )?sentenca\b"
    r"(?! de (?:liquidacao|pronuncia)| cancelad)",
    _FILED,
)
_CLERICAL = words(
    _PUBLISHED.pattern,
    r"remetid|remessa|enviad|encaminhad|relacao\b|teor do ato|certid|certific|cita(?:cao|d)|ciencia|ciente",
    r"(?:aguardando|data d[ae]|emissao d[ae]|envio (?:d[ae]|para|a)) (?:publica|disponibiliza|relacao"
    r"|intima|transito)",
    r"expedi(?:d|cao)|juntad|juntou|protocol|peticao (?!inicial (?:(?!nao )\w+ )?indeferida)"
    r"|mandado (?!de (?:seguranca|injuncao))",
    r"carta\b|oficio|edital|alvara|ato ordinatorio|atos? da serventia|nota de expediente|leitura|lida\b"
    r"|confirmad",
    r"transit(?:o|ad|ou)|decorrid|decurso|cancelad[oa] (?:a movimentacao|o)|retificad|desentranhad|copia"
    r"|traslad",
    r"sentenca (?:\w+ |- |de \w+ )?(?:publicad|disponibilizad|transitad|registrad|encaminhad|enviad|juntad)"
    r"(?!a em audiencia)|registro de sentenca",
    r"[a-z /-]{1,70} juntad[oa]s?(?: -|\.?$)|sentenca digitalizada",
    r"contrarrazoes|razoes|contestacao|manifestacao|parecer|replica|comunicacao",
    r"conclusos?\b|baixa definitiva|arquivad[oa]s? (?:os autos )?definitiv",
)
# A ruling may open as a clerk's title does ("Intimado, o autor nada fez"), and so may a hearing's minutes.
_JUDGE_SPEAKS = re.compile(
    r"(?:(?:intim|cit|notific|certific|junt|confirm|protocol)ad[oa]s?|(?:decorr|exped)id[oa]s?|cientes?"
    r"|conclusos?)\b"
    r"""(?:(?! - |sentenca)[^:"]){0,120}?[,.] """
    r"|expedi\w+ (?:de |o |a )?(?:termo|ata) d[ea] audiencia|alvara judicial"
    r"|(?:transitad[oa] em julgado|(?:publicad|retificad|remetid|encaminhad)[oa]s?) [oa]s? "
    r"""(?:(?! - | em \d)[^.:"]){0,160}, (?:julgo|homologo|extingo|declaro|indefiro)\b"""
)
# A judge may also open on a paper in the record, or on a step already taken.
_FROM_THE_RECORD = words(
    r"(?:peticao|certidao|manifestacao|parecer|oficio|contestacao|replica|comunicacao|carta|mandado)"
    r"(?: \w+){0,3}? (?:retro|supra|(?:de|as?) (?:fls?|folhas?|pags?)|(?:d[eo]|no) (?:id|evento|mov))\b"
    r"[\d /-]{0,30}[:,.]",
    r"peticao (?:civel|criminal)\b",
    r"(?:peticao|manifestacao|parecer|oficio d[oa]|contestacao|replica|razoes|comunicacao de pagamento"
    r"|alvara|carta precatoria|copia d[oa]|citacao|decurso|leitura dos|remessa de valores"
    r"|relacao (?:de consumo|juridica)|mandado de (?:citacao|penhora|busca)"
    r"|ciencia (?:\w+ ){1,3}d[oa] (?:deposito|pagamento))\b"
    r"(?:(?! - )[^:]){0,120}?[,.] ",
)
# Before a ruling, these show that it is being copied.
_HANDS_OVER = re.compile(
    r'"|\b(?:(?<!por )sentenca|decisao|despacho|teor|seguinte|transcri|publi(?:cad|cac|qu)|disponibiliz|dje'
    r"|diario|certifico)"
)
# These mark a notice wherever they stand in its opening.
_NOTICE = words(
    r"teor do ato|(?:^|(?<=- ))(?:intimacao|ciencia)(?: as partes)? (?:acerca |do teor )?da (?:r )?sentenca",
    r"fica (?:\w+\.? ){0,5}intimad\w+ (?:\w+ ){0,4}da (?:r )?sentenca",
)
# These hand over to the sentence's own words, and may stand below a long letterhead.
_QUOTES_A_SENTENCE = words(
    r"(?:tomar(?:em)? ciencia|(?<!em )vista a|intim(?:ar|o)\b|ficam? (?:\w+\.? ){0,5}intimad)\w* "
    r"(?:\w+\.? ){0,6}da (?:r )?sentenca[^.]{0,100}:",
    r"certifico\b[^.]{0,60}\bsentenca[^.]{0,100}:",
    r"ficam? (?:\w+\.? ){0,5}intimad\w+ (?:\w+ ){0,4}da (?:r )?(?:sentenca|decisao)"
    r" (?:id \w+ proferida nos autos|abaixo|a seguir)",
)


def is_clerical(title: str) -> bool:
    return bool(_NOTICE.search(title)) or bool(_CLERICAL.match(title) and not _JUDGE_SPEAKS.match(title))


def is_published(title: str) -> bool:
    """Tell whether a clerk's act passes on the judge's words, as one that files a party's paper does not."""
    return bool(_NOTICE.search(title) or _PUBLISHED.match(title) or _SENTENCE_FILED.match(title))


def tells_of_a_sentence(title: str) -> bool:
    """Tell whether a clerk's act says that there is a sentence, which may not have come any other way."""
    return bool(_OF_A_SENTENCE.match(title)) and not VOID.search(title)


def before_copy(title: str, text: str) -> str | None:
    """Return the words that may be the judge's in a text that opens on the record: "Petição retro: ..."."""
    if _NOTICE.search(title) or not _FROM_THE_RECORD.match(title):
        return None
    return _HANDS_OVER.split(text, maxsplit=1)[0]


def before_notice(opening: str) -> str | None:
    """Return what comes before a notice that quotes a sentence, or None where there is no such notice."""
    notice = _QUOTES_A_SENTENCE.search(opening)
    return opening[: notice.start()] if notice else None
