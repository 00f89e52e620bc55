"""Streaming XML: a document becomes a series of groups of fields, and its tree is dropped as it is read."""

import codecs
import re
from collections.abc import Callable, Iterator
from datetime import date, datetime
from functools import lru_cache
from itertools import chain
from typing import TypeVar

from lxml import etree

from slc.nuclea.calendar import SAO_PAULO
from slc.nuclea.content import CHUNK_BYTES, Content
from slc.nuclea.errors import Cause, WireError
from slc.nuclea.text import parse_amount

T = TypeVar("T")

# Bounds on memory, well above a full file: 50,000 payments make at most 150,000 groups of 16 fields.
MAX_GROUPS = 250_000
MAX_FIELDS = 100
MAX_DEPTH = 12
MAX_CHARACTERS = 1_100_000
_MAX_CHUNKS_WITHOUT_A_GROUP = 2 * MAX_CHARACTERS // CHUNK_BYTES
_ROOTS = ("{*}ASLCDOC", "{*}DOC")
_NULIQUID = re.compile(r"[0-9]{21}")
_INTEGER = re.compile(r"[0-9]{1,15}")
_DATE = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}")
# The value that libxml2 quotes in a fault of schema. It may be a CPF or an account.
_QUOTED_VALUE = re.compile(r"(?:The value |(?<=': ))'.*'(?= (?:is|has|must) )", re.DOTALL)
_NAMESPACE = re.compile(r"\{\w+:[^{}]*\}")


class Group:
    """An element that has children: its fields by local name, and the `CodErro` found on it or on them."""

    __slots__ = ("codes", "depth", "fields", "name", "parent", "repeats", "unfinished")

    def __init__(self, name: str, parent: "Group | None", code: str | None) -> None:
        self.name = name
        self.parent = parent
        self.depth: int = parent.depth + 1 if parent else 1
        if self.depth > MAX_DEPTH:
            raise WireError(Cause.TOO_LARGE, f"The XML is nested more than {MAX_DEPTH} deep.")
        self.fields: dict[str, str] = {}
        self.repeats: tuple[tuple[str, str], ...] = ()
        self.codes: tuple[str, ...] = (code[:8],) if code else ()
        self.unfinished: Group | None = None

    @property
    def above(self) -> "Group":
        if self.parent is None:
            raise WireError(Cause.MALFORMED, f"The element {self.name[:60]} is out of place.")
        return self.parent

    def codes_here_and_above(self) -> tuple[str, ...]:
        above = self.parent.codes_here_and_above() if self.parent else ()
        return tuple(dict.fromkeys(self.codes + above))

    def optional(self, name: str, length: int = 80) -> str:
        value = self.fields.get(name, "")
        if len(value) > length:
            raise self.invalid(name, f"is longer than {length} characters")
        return value

    def text(self, name: str, length: int = 80) -> str:
        value = self.fields.get(name, "")
        if not 0 < len(value) <= length:
            raise self.invalid(name, f"is longer than {length} characters" if value else "is missing")
        return value

    def texts(self, name: str, length: int) -> tuple[str, ...]:
        """Return every value of a field that may repeat."""
        values = (self.text(name, length), *(value for field, value in self.repeats if field == name))
        if not all(0 < len(value) <= length for value in values):
            raise self.invalid(name, f"is empty or longer than {length} characters")
        return values

    def spelling(self, name: str, other: str) -> str:
        """Return whichever of a field's two known spellings is present."""
        return other if other in self.fields else name

    def nuliquid(self) -> str:
        return self._matching("NULiquid", _NULIQUID, "is not 21 digits")

    def integer(self, name: str) -> int:
        return int(self._matching(name, _INTEGER, "is not a whole number"))

    def amount(self, name: str) -> int:
        return self._converted(name, parse_amount, "is not an amount with up to two decimals")

    def day(self, name: str) -> date:
        self._matching(name, _DATE, "is not a date")
        return self._converted(name, date.fromisoformat, "is not a date")

    def moment(self, name: str) -> datetime:
        moment = self._converted(name, datetime.fromisoformat, "is not a date and time")
        return moment if moment.tzinfo else moment.replace(tzinfo=SAO_PAULO)

    def repeat(self, name: str, value: str) -> None:
        if name != "CodOcorc" and value != self.fields[name]:
            raise self.invalid(name, "comes twice, with different values")
        self.repeats += ((name, value[:80]),)
        if len(self.repeats) > MAX_FIELDS:
            raise self.too_large()

    def too_large(self) -> WireError:
        return WireError(Cause.TOO_LARGE, f"The group {self.name[:60]} has too many or too long fields.")

    def invalid(self, name: str, fault: str) -> WireError:
        return WireError(Cause.INVALID_FIELD, f"The field {name[:60]} of {self.name[:60]} {fault}.")

    def _matching(self, name: str, pattern: re.Pattern[str], fault: str) -> str:
        value = self.text(name)
        if not pattern.fullmatch(value):
            raise self.invalid(name, fault)
        return value

    def _converted(self, name: str, convert: Callable[[str], T], fault: str) -> T:
        try:
            return convert(self.text(name))
        except ValueError as error:
            raise self.invalid(name, fault) from error


def namespace_of(content: Content) -> str:
    """Return the root's namespace, reading no further than the first chunk."""
    return next(_grow(content, None))[0].tag.rpartition("}")[0].removeprefix("{")


def groups(content: Content, schema: etree.XMLSchema | None = None) -> Iterator[Group]:
    """Yield each group as it closes, so children come before their parent and the root comes last."""
    top = None
    count = barren_chunks = 0
    for root, complete in _grow(content, schema):
        top = top or _open(root, None)
        # The parser holds an unfinished comment, tag or text whole, however long it grows.
        barren_chunks += 1
        if barren_chunks > _MAX_CHUNKS_WITHOUT_A_GROUP:
            raise WireError(Cause.TOO_LARGE, "The XML runs on for over 2 MB without closing a group.")
        for found in _drain(root, top, complete=complete):
            count, barren_chunks = count + 1, 0
            if count > MAX_GROUPS:
                raise WireError(Cause.TOO_MANY_RECORDS, f"The XML has over {MAX_GROUPS:,} groups of fields.")
            yield found


@lru_cache(maxsize=128)
def _local_name(tag: str) -> str:
    return tag.rpartition("}")[2]


def _open(element: etree._Element, parent: Group | None) -> Group:
    return Group(_local_name(element.tag), parent, element.get("CodErro") if element.keys() else None)


def _drain(element: etree._Element, group: Group, *, complete: bool) -> Iterator[Group]:
    children = list(element)
    # The parser may still be writing to the last child, so that one stays in the tree.
    last = None if complete or not children else children.pop()
    fields = group.fields
    # This loop runs for each of a full file's million elements.
    for child in children:
        if len(child):
            inner, group.unfinished = group.unfinished or _open(child, group), None
            yield from _drain(child, inner, complete=True)
            continue
        name = _local_name(child.tag)
        if name in fields:
            group.repeat(name, (child.text or "").strip())
        else:
            fields[name] = (child.text or "").strip()
        if child.keys() and (code := child.get("CodErro")):
            group.codes += (code[:8],)
    if len(fields) > MAX_FIELDS or (not complete and sum(map(len, fields.values())) > MAX_CHARACTERS):
        raise group.too_large()
    if complete:
        yield group
        return
    # With no Python reference left to them, lxml frees the children instead of moving them out.
    finished = len(children)
    children.clear()
    del element[:finished]
    if last is not None and len(last):
        group.unfinished = group.unfinished or _open(last, group)
        yield from _drain(last, group.unfinished, complete=False)


def _grow(content: Content, schema: etree.XMLSchema | None) -> Iterator[tuple[etree._Element, bool]]:
    """Yield the root after each chunk is parsed, and whether the document is complete."""
    chunks = _decode(content)
    first = next(chunks, "").lstrip()
    if not first:
        raise WireError(Cause.EMPTY, "The document is empty.")
    # The root must start in this chunk, so a DTD, which comes before it, cannot be anywhere else.
    if "<!DOCTYPE" in first:
        raise WireError(Cause.DTD, "The XML has a DTD. DTDs and entities are not allowed.")
    parser = etree.XMLPullParser(
        events=("start",),
        tag=_ROOTS,
        encoding="utf-8",
        schema=schema,
        # With no DTD there is nothing to resolve. False would make lxml swallow an undeclared entity, and
        # then read the next chunk as a new document.
        resolve_entities="internal",  # type: ignore[arg-type]  # The stubs predate this value.
        no_network=True,
        remove_comments=True,
        remove_pis=True,
    )
    root = None
    try:
        for chunk in chain([first], chunks):
            parser.feed(chunk.encode())
            started = [element for _, element in parser.read_events()]
            if root is None:
                root = _root_among(started)
            yield root, False
    except etree.XMLSyntaxError as error:
        raise _syntax_error(error, Cause.MALFORMED, "The XML is malformed") from error
    try:
        yield parser.close(), True
    except etree.XMLSyntaxError as error:
        raise _syntax_error(error, Cause.TRUNCATED, "The XML is truncated or malformed") from error


def _root_among(started: list) -> etree._Element:
    if not started or started[0].getparent() is not None:
        raise WireError(
            Cause.UNKNOWN_DOCUMENT, "Unknown document: it is not XML with the root ASLCDOC or DOC."
        )
    return started[0]


def _syntax_error(error: etree.XMLSyntaxError, cause: Cause, summary: str) -> WireError:
    code = error.code  # type: ignore[attr-defined]  # Missing from the stubs.
    detail = str(error.msg)
    # Faults of schema and of namespace are raised only at the end, like a truncation.
    if etree.ErrorTypes.SCHEMAV_NOROOT <= code <= etree.ErrorTypes.SCHEMAV_MISC:
        cause, summary = Cause.SCHEMA, "The XML breaks its schema"
        detail = _QUOTED_VALUE.sub("The value", detail, count=1)
        # At the root, the namespace may itself be the fault.
        if code != etree.ErrorTypes.SCHEMAV_CVC_ELT_1:
            detail = _NAMESPACE.sub("", detail)
    elif code in (etree.ErrorTypes.WAR_NS_URI, etree.ErrorTypes.NS_ERR_UNDEFINED_NAMESPACE):
        cause, summary = Cause.MALFORMED, "The XML is malformed"
    return WireError(cause, f"{summary}: {detail[:300]}")


def _decode(content: Content) -> Iterator[str]:
    """Yield the text. The encoding comes from the bytes, since declarations are often missing or wrong."""
    chunks = iter(content)
    first = next(chunks, b"")
    if first.startswith((codecs.BOM_UTF16_BE, codecs.BOM_UTF16_LE)):
        encoding = "utf-16"
    else:
        encoding = "utf-16-be" if first.startswith(b"\0") else "utf-8-sig"
    padded = False
    try:
        for chunk in codecs.iterdecode(chain([first], chunks), encoding):
            # A version 2 envelope leaves zeros after an uncompressed body.
            unpadded = chunk.rstrip("\0")
            if padded and unpadded:
                raise WireError(Cause.MALFORMED, "The XML is malformed: it holds a NUL character.")
            padded = len(unpadded) < len(chunk)
            yield unpadded
    except UnicodeDecodeError as error:
        raise WireError(Cause.MALFORMED, f"The document is not valid {error.encoding} text.") from error
