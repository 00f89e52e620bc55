from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import transaction

from cjur import configuring, families
from cjur.classification import table_file
from cjur.classification.codes import CodeTable
from cjur.families import Family
from slc.kernel import clock
from slc.kernel.access.actors import SYSTEM
from slc.kernel.errors import Refusal


class Command(BaseCommand):
    help = "Merge a newer national table of movements (TPU) into the codes in force, and publish the result."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, help="CSV or XLSX, with code and parent_code or outcome")
        parser.add_argument("--draft", action="store_true", help="leave it as a draft, to try first")

    @transaction.atomic
    def handle(self, *, file: Path, draft: bool, **options: Any) -> None:
        now, before = clock.now(), _meanings(configuring.in_force(Family.CODES).content)
        try:
            with file.open("rb") as stream:
                loaded = configuring.load_national_table(
                    stream.read(table_file.MAX_BYTES + 1), actor=SYSTEM, now=now
                )
        except (OSError, Refusal) as error:
            raise CommandError(str(error)) from None
        for code in loaded.left_out:
            self.stdout.write(f"{code}: new, and left out. The text decides until you give it an outcome.")
        created = loaded.draft
        if created is None:
            self.stdout.write(
                "Nothing changed." if loaded.left_out else "The table in force has all of this."
            )
            return
        for code, meaning in sorted(_meanings(created.content).items() - before.items()):
            self.stdout.write(f"{code}: {before.get(code, 'new')} -> {meaning}")
        if not draft:
            configuring.publish(created, actor=SYSTEM, now=now)
        self.stdout.write(f"{'Drafted' if draft else 'Published'} {Family.CODES} version {created.version}.")


def _meanings(content: Any) -> dict[int, str]:
    table: CodeTable = families.read(Family.CODES, content)
    return {code: str(outcome or "another act") for code, outcome in table.meanings().items()}
