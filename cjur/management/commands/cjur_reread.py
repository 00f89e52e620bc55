from datetime import timedelta
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from cjur.models import Processing
from cjur.rereading import Rereading
from slc.kernel import clock
from slc.kernel.access.actors import SYSTEM

MAX_DAYS = 36_500


class Command(BaseCommand):
    help = "Read again the movements that alerted nobody under older rules, and list the misses for review."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--days", type=int, help="only those received in the last so many days")
        parser.add_argument("--dry-run", action="store_true", help="print the misses, and list none")

    def handle(self, *, days: int | None, dry_run: bool, **options: Any) -> None:
        now, chosen = clock.now(), Processing.objects.all()
        if days is not None:
            if not 1 <= days <= MAX_DAYS:
                raise CommandError(f"--days is from 1 to {MAX_DAYS}.")
            chosen = chosen.filter(received_at__gte=now - timedelta(days=days))
        rereading = Rereading(chosen)
        read, erased, missed = rereading.kept.count(), rereading.erased.count(), 0
        for miss in rereading.misses() if dry_run else rereading.send_to_review(actor=SYSTEM, now=now):
            missed += 1
            doubts = ", ".join(miss.doubts)
            self.stdout.write(f"{miss.processing}: {miss.found.outcome} by {miss.found.rule} ({doubts})")
        self.stdout.write(
            f"Read again under {rereading.policy.rule_version}: {read}. "
            f"{'Would be sent' if dry_run else 'Sent'} to review: {missed}. Text already erased: {erased}."
        )
