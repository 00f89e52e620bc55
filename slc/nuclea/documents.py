"""The one entry point for reading: any ASLC file or RSFN message becomes a typed value."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import chain
from pathlib import Path

from lxml import etree

from slc.nuclea import acquirer, aslc, clearing, disputes, domicile, names, reading, rsfn
from slc.nuclea.content import Content
from slc.nuclea.errors import Cause, WireError
from slc.nuclea.products import BY_FILE_CODE
from slc.nuclea.reading import Group

File = (
    aslc.Receipt
    | aslc.Rejection
    | aslc.Verdict
    | acquirer.Order
    | acquirer.Results
    | domicile.Notices
    | domicile.Answers
)
Message = (
    clearing.Position
    | clearing.GrossSettlement
    | disputes.Dispute
    | disputes.DisputeReceipt
    | disputes.DisputeNotice
    | disputes.DisputeError
    | rsfn.TransmissionError
    | rsfn.FileAvailable
)
Document = File | Message

# A message is held whole while it is read. RSFN splits them at 30,000 characters, or about 70 lines.
MAX_MESSAGE_BYTES = 16_000_000

_MESSAGE_READERS: dict[str, Callable[[rsfn.MessageHeader, Group, Sequence[Group]], Message]] = {
    "SLC0001": clearing.read_position,
    "SLC0005": clearing.read_gross_settlement,
    "SLC0002": disputes.read_dispute,
    "SLC0002R1": disputes.read_receipt,
    "SLC0002R2": disputes.read_notice,
    "SLC0002E": disputes.read_error,
    "GEN0004": rsfn.read_transmission_error,
    "GEN0015": rsfn.read_file_available,
}


def read(
    content: Content | bytes, *, addressee: str | None = None, xsd_folder: Path | None = None
) -> Document:
    """Read a document out of its envelope, in UTF-16 or UTF-8, plain or in gzip. Raises only `WireError`.

    With `addressee`, a document for any other ISPB is refused. Clearing messages go to the settling bank,
    so check those by `header.recipient` instead when it is not you. With `xsd_folder`, see `validate`.
    """
    content = Content.of(content)
    if xsd_folder is not None:
        validate(content, xsd_folder)
    schema = _schema_name(content)
    found = reading.groups(content)
    first = next(found)
    document: Document
    if _root_of(first).name == "ASLCDOC":
        document = _read_file(first, found, schema)
    else:
        document = _read_message(Content(content.stored, min(content.limit, MAX_MESSAGE_BYTES)), schema)
    if addressee is not None and recipient_of(document) != addressee:
        raise WireError(
            Cause.WRONG_ADDRESSEE,
            f"Wrong addressee: it is for ISPB {recipient_of(document)}, not {addressee}.",
        )
    return document


def recipient_of(document: Document) -> str:
    """Return the ISPB that a document is addressed to."""
    if isinstance(document, aslc.Receipt | aslc.Rejection):
        return document.name.ispb
    return document.header.recipient


def validate(content: Content | bytes, xsd_folder: Path) -> bool:
    """Check a document against the XSD that its namespace names, such as `SLC0001.XSD` in either case.

    Returns False if the folder has no such file, since Núclea's ASLC schemas are not public.
    """
    return validator(xsd_folder)(content)


def validator(xsd_folder: Path) -> Callable[[Content | bytes], bool]:
    """Return `validate` for many documents. It compiles each XSD once, and so sees no later change of it."""

    @cache
    def compiled(name: str) -> etree.XMLSchema | None:
        path = next((path for path in xsd_folder.iterdir() if path.name.upper() == name), None)
        return None if path is None else etree.XMLSchema(file=str(path))

    def check(content: Content | bytes) -> bool:
        content = Content.of(content)
        schema = compiled(f"{_schema_name(content)}.XSD")
        if schema is None:
            return False
        for _ in reading.groups(content, schema):
            pass
        return True

    return check


def _schema_name(content: Content) -> str:
    return reading.namespace_of(content).rpartition("/")[2].upper().removesuffix(".XSD")


def _root_of(group: Group) -> Group:
    return _root_of(group.parent) if group.parent else group


def _read_file(first: Group, body: Iterator[Group], schema: str) -> File:
    header = next(body) if first.name == "Grupo_Seq" else first
    if header.name != "BCARQ":
        raise WireError(Cause.MALFORMED, "The file does not start with a BCARQ header.")
    name = names.parse(header.text("NomArq"))
    product = BY_FILE_CODE.get(name.code)
    if product is None:
        raise WireError(Cause.UNKNOWN_DOCUMENT, f"Unknown document: file type {name.code}.")
    suffix = name.suffix or schema[7:]
    if suffix in ("PRO", "ERR"):
        codes = tuple(dict.fromkeys(code for one in chain([header], body) for code in one.codes))
        # A receipt that carries an error is no proof that the file was taken.
        if suffix == "ERR" or codes:
            return aslc.Rejection(name.answer(suffix), codes)
        return aslc.Receipt(name.answer(suffix), header.optional("NumCtrlDestOr", 20))
    readers: dict[tuple[str, str], Callable[[Group, Iterator[Group]], File]] = {
        (product.order_code, ""): acquirer.read_order,
        (product.order_code, "RET"): aslc.read_verdict,
        (product.results_code, ""): acquirer.read_results,
        (product.notice_code, ""): domicile.read_notices,
        (product.answer_code, ""): domicile.read_answers,
        (product.answer_code, "RET"): aslc.read_verdict,
    }
    if (name.code, suffix) not in readers:
        raise WireError(Cause.UNKNOWN_DOCUMENT, f"Unknown document: file type {name.code}{suffix[:20]}.")
    document = readers[name.code, suffix](header, body)
    _refuse_if_nothing_was_read(document)
    return document


def _refuse_if_nothing_was_read(document: File) -> None:
    # The layouts are unconfirmed. Records under other names must reach a person, not pass as an empty file.
    match document:
        case (
            aslc.Verdict(accepted=[], refused=[], codes=())
            | acquirer.Results(results=[])
            | domicile.Notices(notices=[])
            | domicile.Answers(answers=[])
        ):
            raise WireError(Cause.MALFORMED, f"The file {document.header.name} has no record that is known.")


def _read_message(content: Content, schema: str) -> Message:
    found = list(reading.groups(content))
    messages = [one for one in found if one.parent and one.parent.name == "SISMSG"]
    if len(messages) != 1:
        raise WireError(Cause.MALFORMED, "The SISMSG does not hold exactly one message.")
    # An error echoes the refused message, whose CodMsg may or may not gain its E.
    code = schema if schema == "SLC0002E" else messages[0].text("CodMsg", 9)
    if code not in _MESSAGE_READERS:
        raise WireError(Cause.UNKNOWN_DOCUMENT, f"Unknown document: message {code}.")
    return _MESSAGE_READERS[code](rsfn.read_header(found), messages[0], found)
