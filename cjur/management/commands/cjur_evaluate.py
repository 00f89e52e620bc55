from pathlib import Path
from typing import Any

import msgspec
from django.core.management.base import BaseCommand, CommandError, CommandParser

from cjur.classification import evaluation
from cjur.classification.by_text import read_text
from cjur.classification.evaluation import Example


class Command(BaseCommand):
    help = (
        "Print the precision and recall of the text rules on labelled movements, beside a keyword baseline."
    )
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, help='JSON lines, each with "texto" and "outcome"')
        parser.add_argument(
            "--alerts",
            action="store_true",
            help="print instead how many sentences alert nobody, and how much goes on the review list",
        )

    def handle(self, *, file: Path, alerts: bool = False, **options: Any) -> None:
        examples = _read(file)
        parts = {
            "held-out third": [example for example in examples if example.held_out],
            "the rest": [example for example in examples if not example.held_out],
            "all": examples,
        }
        if alerts:
            self._print_alerts(parts)
        else:
            self._print_scores(parts)

    def _print_alerts(self, parts: dict[str, list[Example]]) -> None:
        row = "{:<16}{:<20}{:<22}{}".format
        self.stdout.write(row("part", "silent sentences", "sentences to review", "other acts to review"))
        for name, part in parts.items():
            count = evaluation.count_alerts(part, read_text)
            silent = _ratio(count.silent, count.sentences)
            doubted = _ratio(count.sentences_to_review, count.sentences)
            self.stdout.write(
                row(name, silent, doubted, _ratio(count.other_acts_to_review, count.other_acts))
            )

    def _print_scores(self, parts: dict[str, list[Example]]) -> None:
        self._row("part", "method", "rows", "precision", "recall", "outcome right")
        for name, part in parts.items():
            rules = evaluation.score(part, lambda text: read_text(text).outcome)
            keywords = evaluation.score(part, evaluation.by_keyword)
            outcomes = _ratio(rules.right, rules.sentences)
            for method, score, right in [("rules", rules, outcomes), ("baseline", keywords, "-")]:
                precision, recall = _ratio(score.found, score.flagged), _ratio(score.found, score.sentences)
                self._row(name, method, str(score.rows), precision, recall, right)

    def _row(self, *cells: str) -> None:
        self.stdout.write("{:<16}{:<10}{:>5}  {:<17}{:<17}{}".format(*cells))


def _read(file: Path) -> list[Example]:
    try:
        lines = file.read_text(encoding="utf-8-sig").split("\n")
    except (OSError, UnicodeError) as error:
        raise CommandError(f"{file} cannot be read as UTF-8 text: {error}") from None
    examples = []
    for number, line in enumerate(lines, start=1):
        try:
            examples += [msgspec.json.decode(line, type=Example)] if line.strip() else []
        except msgspec.MsgspecError as error:
            raise CommandError(f"Line {number}: {error}") from None
    return examples


def _ratio(part: int, whole: int) -> str:
    return f"{part / whole:.3f} ({part}/{whole})" if whole else "-"
