from argparse import ArgumentParser
from contextlib import ExitStack
from datetime import date
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError
from rich.console import Console

from operations.orders import YEARS
from reconciliation.evidence import packing
from slc.kernel import clock


class Command(BaseCommand):
    help = "Write a day's evidence pack. `slc-verify-pack` checks it, with no database."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("day", type=date.fromisoformat, help="YYYY-MM-DD")
        parser.add_argument("--output", type=Path, help="The ZIP to write. It must not exist yet.")

    def handle(self, *args: Any, day: date, output: Path | None, **options: Any) -> None:
        if day.year not in YEARS:
            raise CommandError("Choose a day of this century.")
        path = output or Path(packing.name_of(day))
        try:
            with ExitStack() as unfinished:
                with path.open("x+b") as target, Console(stderr=True).status(f"Packing {day}"):
                    unfinished.callback(path.unlink)
                    digest = packing.write_pack(target, day, personal=True, now=clock.now())
                unfinished.pop_all()
        except OSError as error:
            raise CommandError(f"Cannot write {path}: {error.strerror}.") from None
        self.stdout.write(f"Wrote {path}. Its hash is {digest}.")
