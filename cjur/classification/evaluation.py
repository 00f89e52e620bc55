"""Scores the text rules on labelled movements, beside a keyword baseline."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import msgspec

from cjur.classification.outcomes import Outcome, Reading

KEYWORDS = ("sentença", "julgo", "julgado")


class Example(msgspec.Struct, frozen=True):
    texto: str
    outcome: Outcome

    @property
    def held_out(self) -> bool:
        """A third of all texts, fixed by their hash. Whoever writes rules does not read these."""
        return int.from_bytes(hashlib.sha256(self.texto.encode()).digest()) % 3 == 0


@dataclass(frozen=True)
class Score:
    rows: int
    sentences: int
    flagged: int
    found: int
    # Sentences given their own outcome. A missed sentence counts against it.
    right: int


@dataclass(frozen=True)
class Alerts:
    """What the legal team would see, were each text the only movement of its case."""

    sentences: int
    # Sentences that are neither notified nor put on the review list.
    silent: int
    sentences_to_review: int
    other_acts: int
    other_acts_to_review: int


def by_keyword(text: str) -> Outcome:
    return Outcome.OUTRA if any(word in text.lower() for word in KEYWORDS) else Outcome.NAO_SENTENCA


def score(examples: Sequence[Example], classify: Callable[[str], Outcome]) -> Score:
    pairs = [(example.outcome, classify(example.texto)) for example in examples]
    sentences = [(label, answer) for label, answer in pairs if label != Outcome.NAO_SENTENCA]
    return Score(
        rows=len(pairs),
        sentences=len(sentences),
        flagged=sum(answer != Outcome.NAO_SENTENCA for _, answer in pairs),
        found=sum(answer != Outcome.NAO_SENTENCA for _, answer in sentences),
        right=sum(label == answer for label, answer in sentences),
    )


def count_alerts(examples: Sequence[Example], read: Callable[[str], Reading]) -> Alerts:
    sentences = [read(example.texto) for example in examples if example.outcome != Outcome.NAO_SENTENCA]
    other_acts = [read(example.texto) for example in examples if example.outcome == Outcome.NAO_SENTENCA]
    return Alerts(
        sentences=len(sentences),
        silent=sum(not reading.alerts for reading in sentences),
        sentences_to_review=sum(reading.goes_to_review for reading in sentences),
        other_acts=len(other_acts),
        other_acts_to_review=sum(reading.goes_to_review for reading in other_acts),
    )
