"""Signing and storing what will leave. It runs in the transaction that takes its records."""

import hashlib
from collections.abc import Callable, Sequence
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import OperationalError

from custody.errors import CustodyUnavailable
from custody.selectors import nuclea_recipient
from custody.signing import Signer, active_signer
from operations.rail.models import File, Institution, TransportName
from slc.kernel import clock, db, money, ticks
from slc.kernel.access.actors import SYSTEM
from slc.kernel.audit import trail
from slc.nuclea import documents, envelope, jws
from slc.nuclea.aslc import FileHeader
from slc.nuclea.codes import NUCLEA_ISPB
from slc.nuclea.content import Content
from slc.nuclea.names import MAX_SEQUENCE, FileName

# What stops every file alike, and so is no fault of the one being built.
OUTAGES = (CustodyUnavailable, OperationalError)


def xsd_folder() -> Path | None:
    return Path(settings.SLC_XSD_DIR) if settings.SLC_XSD_DIR else None


def next_request_number() -> int:
    """Return seven digits that no REST request or RSFN message has had today."""
    return db.query("SELECT nextval('rail_request_number')")[0][0]


class Sealer:
    """Seals under the certificate that is active when it first signs. Raises `CustodyUnavailable`."""

    def __init__(self, institution: Institution, *, now: datetime) -> None:
        self.institution, self.now, self.today = institution, now, clock.day_of(now)

    @cached_property
    def signer(self) -> Signer:
        return active_signer(now=self.now)

    def check(self) -> None:
        """Prove that signing works, before the cost of building a file."""
        nuclea_recipient(now=self.now)
        self.signer.sign(hashlib.sha256(b"check").digest())

    def file(self, code: str, write: Callable[[FileHeader], Content], *, version: int, **fields: Any) -> File:
        """Store the ASLC file that `write` makes under a new header."""
        [(number,)] = db.query(
            "UPDATE rail_institution SET next_file_number = next_file_number + 1 "
            "RETURNING next_file_number - 1"
        )
        header = self._header(code, number)
        sealed = self._envelop(write(header), version, envelope.Treatment.FILE)
        return self._store(
            str(header.name), code, sealed, self._carrier(), control_number=header.control_number, **fields
        )

    def rehearse(self, code: str, write: Callable[[FileHeader], Content]) -> None:
        """Raise what writing and checking that file would. Nothing is numbered, signed or stored."""
        self._validate(write(self._header(code, self.institution.next_file_number)))

    def message(self, code: str, nuop: str, xml: bytes) -> File:
        sealed = self._envelop(xml, settings.SLC_RSFN_ENVELOPE_VERSION, envelope.Treatment.MESSAGE)
        return self._store(f"{code}_{nuop}", code, sealed, self._carrier(), control_number=nuop)

    def request(self, function: str, body: bytes, **fields: Any) -> File:
        """Store a REST request with its signature, so that each offer of it carries the same id."""
        request_id, signature = self.sign_request(body)
        return self._store(request_id, function, body, TransportName.REST, signature=signature, **fields)

    def sign_request(self, body: bytes) -> tuple[str, str]:
        """Return a new request id, and the JWS that binds it to the body."""
        ispb = self.institution.ispb
        request_id = f"{ispb}{self.today:%Y%m%d}{next_request_number():07}"
        signature = jws.sign(
            body,
            certificate=self.signer.party.certificate,
            sign=self.signer.sign,
            request_id=request_id,
            reference_date=self.today,
            ispb=ispb,
        )
        return request_id, signature

    def _carrier(self) -> str:
        return carrier_of_envelopes(self.institution)

    def _header(self, code: str, number: int) -> FileHeader:
        ispb = self.institution.ispb
        name = FileName(code, ispb, self.today, (number - 1) % MAX_SEQUENCE + 1)
        return FileHeader(name, f"{self.today:%Y%m%d}{number:012}", ispb, NUCLEA_ISPB, self.now, self.today)

    @cached_property
    def _validate(self) -> Callable[[Content | bytes], bool]:
        folder = xsd_folder()
        return documents.validator(folder) if folder else lambda content: False

    def _envelop(self, content: Content | bytes, version: int, treatment: int) -> bytes:
        self._validate(content)
        return envelope.seal(
            content,
            sender=self.signer.party,
            sign=self.signer.sign,
            recipient=nuclea_recipient(now=self.now),
            version=version,
            treatment=treatment,
        )

    def _store(
        self, name: str, kind: str, content: bytes, transport: str, members: Sequence[Any] = (), **fields: Any
    ) -> File:
        file = File.objects.create(
            direction=File.Direction.OUTBOUND,
            state=File.State.SEALED,
            name=name,
            kind=kind,
            transport=transport,
            content=content,
            sha256=hashlib.sha256(content).hexdigest(),
            certificate_id=self.signer.certificate_id,
            members=list(members),
            records=len(members),
            created_at=self.now,
            due_at=self.now,
            **fields,
        )
        facts = {
            "name": name,
            "sha256": file.sha256,
            "records": file.records,
            "total": money.plain(file.total),
        }
        trail.record("file.sealed", file, actor=SYSTEM, now=self.now, **facts)
        ticks.wake("rail.transmit")
        return file


def carrier_of_envelopes(institution: Institution) -> str:
    """Return how enveloped files travel. REST carries orders alone, so the rest still use the directory."""
    return TransportName.MANUAL if institution.transport == TransportName.MANUAL else TransportName.DIRECTORY
