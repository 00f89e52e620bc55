"""Chooses among the rulings of one text: the main claim first, the closing formula last."""

import re

from cjur.classification import grounds
from cjur.classification.claims import AWARD, REFUSAL
from cjur.classification.outcomes import MERITS, Outcome, Reading

# Rulings that settle the kind of case, whatever else is said.
_OVERRIDING = ("penal", "extincao.penal", "eleitoral", "falencia")
# Rulings that speak for the text only where it holds no other.
_WEAK = frozenset(
    {"impugnacao", "outra", "estado", "absolvicao", "monitoria", "condenacao", "rejeicao_liminar"}
)
# They end the case on its merits, and leave it to other words to say who won.
_CLOSING = frozenset({"extincao.pedido_decidido", "merito_resolvido", "extincao.com_merito"})
# A judge approves a lay judge's draft, and the result is the draft's.
_APPROVING = frozenset({"juiz_leigo", "homologacao"})
_DRAFTED = re.compile(
    r"\b(?:sentenca de|julg(?:ad[oa]s?|ou|a|ar|ando)|(?:opino|sugiro|proponho|parecer e)(?: pel[ao]| a)) "
    r"(?:totalmente |total )?"
)
_DRAFT_ENDS = re.compile(
    rf"\b(?:opino|sugiro|proponho|sentenca de)\b[^.]{{0,200}}\bextin[^.]{{0,40}}\b{grounds.NO_MERITS}"
)
_REST_REFUSED = re.compile(r"\brejeito (?:os demais pedidos|os? pedidos? de (?:indeniz|danos?\b|reparac))")
HINTS = frozenset({AWARD, REFUSAL})


def combine(readings: list[Reading], text: str) -> Reading:
    """At least one of the readings must be more than a hint."""
    by_rule = {reading.rule: reading for reading in readings}
    if overriding := next((by_rule[rule] for rule in _OVERRIDING if rule in by_rule), None):
        return overriding
    readings = [reading for reading in readings if reading.rule not in HINTS]
    stated = [reading for reading in readings if not reading.unstated and reading.rule not in _WEAK]
    merits = {reading.outcome for reading in stated if reading.rule in ("merito", "seguranca")}
    if merits == {Outcome.IMPROCEDENTE}:
        if "prescricao" in by_rule:
            return by_rule["prescricao"]
        if AWARD in by_rule and "pedido_do_reu" not in by_rule and not grounds.SIDE_CLAIM.search(text):
            merits.add(Outcome.PROCEDENTE)
    if merits == {Outcome.PROCEDENTE} and _REST_REFUSED.search(text) and not grounds.SIDE_CLAIM.search(text):
        merits.add(Outcome.IMPROCEDENTE)
    if merits:
        return _merits(merits, "merito")
    if "condenacao" in by_rule and all(reading.rule.startswith("extincao.") for reading in stated):
        return by_rule["condenacao"]
    for outcome in (*sorted(MERITS), Outcome.ACORDO):
        if chosen := next((reading for reading in stated if reading.outcome == outcome), None):
            return chosen
    if by_rule.keys() <= _CLOSING | _APPROVING | HINTS and (inferred := _infer(by_rule, text)):
        return inferred
    return (stated or [reading for reading in readings if not reading.unstated] or readings)[0]


def _infer(by_rule: dict[str, Reading], text: str) -> Reading | None:
    """Find the result of a sentence whose own verbs do not name it."""
    if by_rule.keys() & _APPROVING:
        results = (grounds.RESULT.match(text, verb.end()) for verb in _DRAFTED.finditer(text))
        if drafted := {grounds.result_of(result) for result in results if result}:
            return _merits(drafted, "juiz_leigo")
        if _DRAFT_ENDS.search(text):
            return Reading(Outcome.EXTINCAO_SEM_MERITO, "juiz_leigo")
    sides = {AWARD: Outcome.PROCEDENTE, REFUSAL: Outcome.IMPROCEDENTE}
    hinted = {outcome for rule, outcome in sides.items() if rule in by_rule}
    return _merits(hinted, "merito_inferido") if hinted else by_rule.get("juiz_leigo")


def _merits(outcomes: set[Outcome], rule: str) -> Reading:
    return Reading(outcomes.pop() if len(outcomes) == 1 else Outcome.PARCIALMENTE_PROCEDENTE, rule)
