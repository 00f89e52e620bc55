"""Doing again what a page says was done. A fact that the database already has changes nothing."""

from zipfile import ZipFile

import msgspec

from custody.errors import CustodyUnavailable
from custody.models import Certificate
from operations.choices import Category
from operations.rail import arrivals, inbound, moves, outcomes, transmission
from operations.rail.archive import alerts, domicile, rebuilding, references
from operations.rail.archive.models import Entry
from operations.rail.archive.pages import Fact
from operations.rail.archive.report import Report
from operations.rail.models import DeadLetter, File, Offer
from operations.rail.transports.base import NeverLeft
from slc.kernel import db
from slc.kernel.access.actors import NUCLEA, SYSTEM
from slc.kernel.alerts.services import raise_alert
from slc.kernel.audit import trail


class Replay:
    """Replays the facts of one page, each at the instant that it first happened."""

    def __init__(self, members: ZipFile, report: Report) -> None:
        self.members, self.report = members, report

    def apply(self, fact: Fact) -> None:
        match fact.kind:
            case Entry.Kind.OFFERED:
                self._offered(fact)
            case Entry.Kind.UNSENT:
                self._unsent(fact)
            case Entry.Kind.GIVEN_UP:
                self._given_up(fact)
            case Entry.Kind.RECEIVED:
                self._received(fact)
            case Entry.Kind.PROCESSED:
                self._processed(fact)
            case Entry.Kind.FORWARDED:
                domicile.restore_forwarding(fact.data["nuliquids"], self.report, now=fact.occurred_at)

    def _offered(self, fact: Fact) -> None:
        file = _outbound(fact.name) or self._restore_file(fact)
        if file is None:
            self.report.findings.append(f"{fact.name} left, but is older than the archive and is lost.")
        elif not file.offers.filter(number=fact.data["number"]).exists():
            offer = transmission.begin_offer(file, fact.data["transport"], actor=SYSTEM, now=fact.occurred_at)
            self.report.restored["offers"] += 1
            if not file.category:
                # Nothing would tell a message's repeat from a second message.
                transmission.record_delivery(offer, now=fact.occurred_at)

    def _unsent(self, fact: Fact) -> None:
        offers = Offer.objects.filter(file__name=fact.name, outcome=Offer.Outcome.UNKNOWN)
        if offer := offers.filter(number=fact.data["number"]).first():
            transmission.record_failure(offer, NeverLeft(), fact.occurred_at)

    def _given_up(self, fact: Fact) -> None:
        file, now = _outbound(fact.name), fact.occurred_at
        if file and file.state not in outcomes.GIVEN_UP:
            outcomes.finish(file, fact.data["state"], actor=SYSTEM, now=now)
            outcomes.release(file, outcomes.unanswered(file), actor=SYSTEM, now=now, due_at=now)

    def _received(self, fact: Fact) -> None:
        assert fact.details is not None
        stored = arrivals.store(
            fact.name,
            self.members.read(fact.content),
            transport=fact.details.transport,
            actor=NUCLEA,
            now=fact.occurred_at,
            kind=fact.details.kind,
            signature=fact.details.signature,
            offer_number=fact.details.offer_number,
            answers=_outbound(fact.answers),
        )
        self.report.restored["inbound messages"] += stored is not None

    def _processed(self, fact: Fact) -> None:
        """Read it at the same point as the first time: what a refusal proves depends on the offers made."""
        arrival = File.objects.filter(direction=File.Direction.INBOUND, name=fact.name, sha256=fact.sha256)
        file, now = arrival.first(), fact.occurred_at
        if file is None:
            return
        if DeadLetter.objects.filter(file=file).update(state=DeadLetter.State.REPLAYING):
            file.update(state=File.State.RECEIVED)
        if file.state != File.State.RECEIVED:
            return
        if fact.references:
            with self.members.open(fact.references) as stream:
                domicile.restore_notices(file, stream, self.report, now=now)
        inbound.process(file.pk, now=now)
        file = arrival.get()
        if file.state == File.State.RECEIVED:
            raise CustodyUnavailable(file.error)
        if file.state == File.State.DEAD:
            self.report.findings.append(f"{file.name} was read once, but is now a dead letter.")

    def _restore_file(self, fact: Fact) -> File | None:
        if fact.details is None:
            return None
        file = File.objects.create(
            direction=File.Direction.OUTBOUND,
            state=File.State.SEALED,
            name=fact.name,
            sha256=fact.sha256,
            content=self.members.read(fact.content),
            certificate=Certificate.objects.filter(serial=fact.certificate).first(),
            **msgspec.structs.asdict(fact.details),
        )
        trail.record(
            "file.recovered", file, actor=SYSTEM, now=fact.occurred_at, name=file.name, sha256=file.sha256
        )
        self.report.restored["outbound files"] += 1
        if fact.references:
            with self.members.open(fact.references) as stream:
                if file.category == Category.DOMICILE:
                    domicile.restore_answers(file, stream, self.report, now=file.created_at)
                else:
                    with references.staged(stream) as columns:
                        rebuilding.rebuild(columns, self.report, now=file.created_at)
                        self._load(file)
        return file

    def _load(self, file: File) -> None:
        """Put the archived operations in their file, from wherever the backup had left them."""
        names, now = dict(db.query("SELECT id, reference FROM archived")), file.created_at
        file.update(members=list(names))
        moves.move(names, "unpark", actor=SYSTEM, now=now, changes={"park_reason": ""})
        moves.move(names, "requeue", actor=SYSTEM, now=now)
        loaded = moves.seal_into(file, names)
        if left_out := sorted(names.keys() - set(loaded)):
            moves.among(left_out).update(contradicted=True)
            about = {"file": file.name, "file_id": file.pk, "operations": len(left_out)}
            raise_alert(alerts.CONFLICT, file.name, now=now, **about)
            self.report.findings += [
                f"{names[pk]} has ended here, but left in {file.name} and may be paid." for pk in left_out
            ]


def _outbound(name: str) -> File | None:
    named = File.objects.filter(direction=File.Direction.OUTBOUND, name=name)
    return named.select_for_update(no_key=True).first()
