import io
import struct
import tracemalloc
from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from operations.collectives.spreadsheets import reading
from operations.collectives.spreadsheets.reading import Sheet, flat
from operations.orders import Order, read_order
from slc.kernel.errors import Invalid, Refusal, TooLarge
from tests.operations.collectives.files import (
    CLEAN,
    HEADER,
    ROWS,
    SAMPLES,
    add_sheet,
    as_csv,
    as_xlsx,
    rewritten,
    row,
    workbook,
)

EXPECTED = [
    Order("order-1", "CREDIT", 15025, "11222333000181", "Padaria São João", "M1", "003", date(2027, 3, 2),
          None, "00000000", "0001", "123456", "CC"),
    Order("order-2", "DEBIT", 123456, "04000111000159", "Açaí, Café & Cia", "M2", "025", date(2027, 3, 15),
          None, "00360305", "0042", "98765", "PP"),
    Order("order-3", "ANTICIPATION", 9800000, "01234567890", "Ótica Exemplo", "M3", "004", date(2027, 3, 4),
          None, "60701190", "1234", "4455667", "CC"),
]  # fmt: skip
BRAZILIAN = (SAMPLES / "excel-pt.csv").read_text(encoding="utf-8")
TYPED = [
    ["order-1", "CREDIT", 150.25, date(2027, 3, 2), 3, 11222333000181, *ROWS[0][6:8], 0, 1, 123456, "CC"],
    ["order-2", "DEBIT", 1234.56, date(2027, 3, 15), 25, 4000111000159, *ROWS[1][6:8], 360305, *ROWS[1][9:]],
    ["order-3", "ANTICIPATION", 98000, "04/03/2027", "004", 1234567890, *ROWS[2][6:]],
]


def read(content):
    return list(Sheet(io.BytesIO(content)))


def among_other_sheets(book):
    add_sheet(book, [["Notes"], ["Nothing to pay here"]])
    add_sheet(book, [["Pagamentos"], [], HEADER, TYPED[0], [], *TYPED[1:]], top=2, left=3)
    add_sheet(book, [HEADER, row(reference="old")]).hide()


SAME = {
    "clean": CLEAN.encode(),
    **{encoding: BRAZILIAN.encode(encoding) for encoding in ("utf-8", "utf-8-sig", "cp1252", "utf-16")},
    "crlf": BRAZILIAN.replace("\n", "\r\n").encode("cp1252"),
    "cr": CLEAN.replace("\n", "\r").encode(),
    "tabs": as_csv(*ROWS, separator="\t"),
    "separator-hint": b"sep=;\r\n" + as_csv(*ROWS),
    "header-repeated": as_csv(ROWS[0], HEADER, *ROWS[1:]),
    "columns-reversed": as_csv(*(cells[::-1] for cells in ROWS), header=HEADER[::-1]),
    "padded": as_csv(*([f" {cell}\xa0" for cell in cells] for cells in ROWS)),
    "kept-as-text": as_csv(*([f'="{cell}"' for cell in cells] for cells in ROWS)),
    "decomposed-accents": CLEAN.replace("ã", "a\u0303").encode(),
    "xlsx-text": as_xlsx(*ROWS),
    "xlsx-numbers": as_xlsx(*TYPED),
    "xlsx-among-other-sheets": workbook(among_other_sheets),
    "xlsx-size-understated": rewritten(as_xlsx(*ROWS), lambda xml: xml.replace(b"A1:L4", b"A1:B2")),
}


@pytest.mark.parametrize("form", SAME)
def test_each_way_of_saving_gives_the_clean_rows(form):
    rows = read(SAME[form])
    assert [found.errors for found in rows] == [{}, {}, {}]
    assert [read_order(found.request) for found in rows] == EXPECTED


def test_rows_keep_the_spreadsheets_numbers_and_unread_columns_are_told():
    sheet = Sheet(io.BytesIO(BRAZILIAN.encode()))
    assert [found.number for found in sheet] == [4, 6, 7]
    assert sheet.header.ignored == ["Observação"]
    assert [found.number for found in read(workbook(among_other_sheets))] == [6, 8, 9]


@given(st.text("AÁÃÇÉÊÍÓÔÚaáàãâçéêíóõúü'&", min_size=2, max_size=12).map("Loja {} Ltda".format))
@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_a_name_survives_either_encoding(encoding, name):
    saved = as_csv(row(merchant_name=name)).decode().encode(encoding)
    assert read(saved)[0].request["merchant"]["name"] == name


def test_the_only_accent_may_be_in_the_last_row():
    rows = [row(merchant_name="Plain")] * 5000 + [row(merchant_name="JOSÉ")]
    assert read(as_csv(*rows).decode().encode("cp1252"))[-1].request["merchant"]["name"] == "JOSÉ"


@pytest.mark.parametrize(
    ("column", "cell", "value"),
    [
        *(
            ("amount", text, "1234.56")
            for text in ["1.234,56", "1,234.56", "1 234,56", "R$1234,56", "1234.560"]
        ),
        ("amount", "1.234.567", "1234567.00"),
        ("amount", "1234", "1234.00"),
        ("amount", "12,5", "12.50"),
        ("amount", "0,500", "0.50"),
        ("amount", 0.1 + 0.2, "0.30"),
        *(
            ("payment_date", text, "2027-03-02")
            for text in ["02-03-2027", "02.03.27", "2027/3/2", "20270302"]
        ),
        *(("payment_date", text, "2027-03-02") for text in ["02/03/2027 00:00", "2-mar-27", "March 2, 2027"]),
        ("payment_date", "2 de março de 2027", "2027-03-02"),
        ("payment_date", "15/3/2027", "2027-03-15"),
        ("scheme", "visa", "004"),
        ("scheme", "3.0", "003"),
        ("merchant_document", "12.ABC.345/01DE-35", "12.ABC.345/01DE-35"),
        ("merchant_document", "111222000181", "00111222000181"),
        ("merchant_document", "52998224725", "52998224725"),
        ("merchant_name", "'=1+1", "=1+1"),
        ("reference", 1001, "1001"),
    ],
)
def test_a_cell_as_people_write_it(column, cell, value):
    [found] = read((as_csv if isinstance(cell, str) else as_xlsx)(row(**{column: cell})))
    assert (found.errors, flat(found.request)[column]) == ({}, value)


@pytest.mark.parametrize(
    ("column", "cell", "cause"),
    [
        *(("amount", text, "thousands or as decimals") for text in ["1.234", "1,234", "R$ 98.000"]),
        *(
            ("amount", text, "Write an amount")
            for text in ["1.23.4", "1,234,56", "12,3456", "(5,00)", "1.5e2"]
        ),
        *(("amount", text, "Write an amount") for text in ["-5,00", "R$", "NaN", "US$ 5", "１５０"]),
        ("amount", 1.234, "fractions of a centavo"),
        ("merchant_document", "1,12223E+13", "scientific notation"),
        ("merchant_document", 11222300000000, "scientific notation"),
        ("merchant_document", "191", "CPF or a CNPJ"),
        ("account_number", 12345678901234567, "scientific notation"),
        ("account_number", "123456.0", "check digit"),
        ("reference", "1.23457E+15", "scientific notation"),
        ("reference", date(2027, 1, 2), "as a date"),
        ("payment_date", "3/2/2027", "day or the month first"),
        *(
            ("payment_date", cell, "date that exists")
            for cell in ["31/02/2027", "03/25/2027", 46448, "amanhã"]
        ),
        ("payment_date", "2027-03-02T01:00:00Z", "date that exists"),
        ("payment_date", "#N/D", "#N/D"),
    ],
)
def test_what_is_in_doubt_is_refused_with_its_row_and_cause(column, cell, cause):
    good, bad = read((as_csv if isinstance(cell, str) else as_xlsx)(ROWS[1], row(**{column: cell})))
    assert (good.errors, bad.number, list(bad.errors)) == ({}, 3, [column])
    assert cause in bad.errors[column]


def test_a_decimal_comma_that_splits_a_cell_is_not_read_as_a_smaller_amount():
    header = "reference,category,scheme,cnpj,name,amount,notes"
    sheet = Sheet(io.BytesIO(f"{header}\na,CREDIT,003,11222333000181,Padaria,150,25,\n".encode()))
    [found] = sheet
    assert "more cells than the header" in found.errors["row"]
    assert "amount" not in sheet.as_written(found)


def test_formulas_give_their_value_their_error_and_their_leading_zeros():
    def fill(book):
        sheet = add_sheet(book, [HEADER, ROWS[0], ROWS[1]])
        sheet.write_formula("C2", "=100+50.25", value=150.25)
        sheet.write_number("A2", 7, book.add_format({"num_format": "0000"}))
        sheet.write_formula("D3", "=NA()", value="#N/A")

    first, second = read(workbook(fill))
    assert (first.request["amount"], first.request["reference"]) == ("150.25", "0007")
    assert "#N/A" in second.errors["payment_date"]


def without(column):
    return [name for name in HEADER if name != column]


def two_sheets(book):
    add_sheet(book, [HEADER, ROWS[0]], name="Março")
    add_sheet(book, [HEADER, ROWS[1]], name="Abril")


FAULTY = {
    "is empty": b"",
    "no row under the header": as_csv(),
    "No header was found": as_csv(*ROWS[1:], header=ROWS[0]),
    "lacks these columns: amount": as_csv(header=without("amount")),
    "“amount” and “Valor” both": as_csv(header=[*HEADER, "Valor"]),
    "“Vencimento” the payment_date": as_csv(header=[*without("payment_date"), "Vencimento"]),
    "“Banco” the account_ispb": as_csv(header=[*without("account_ispb"), "Banco"]),
    "“holdd” the hold": as_csv(header=[*HEADER, "holdd"]),
    "check digit at the end": as_csv(header=[*HEADER, "Dígito"]),
    "Row 3 has a quote": as_csv(ROWS[0]) + b'a;"open\r\n' + as_csv(ROWS[1]),
    "03/25/2027 has the month first": as_csv(row(payment_date="03/04/2027"), row(payment_date="03/25/2027")),
    "neither an XLSX": b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 4,
    "XLS workbook": b"\xd0\xcf\x11\xe0" + bytes(100),
    "cannot be read": as_xlsx(*ROWS)[:-200],
    "Março, Abril": workbook(two_sheets),
    "declares a DTD": rewritten(
        as_xlsx(*ROWS), lambda xml: xml.replace(b"?>", b'?><!DOCTYPE a [<!ENTITY b "c">]>')
    ),
    "D2 was never calculated": rewritten(
        as_xlsx(row(payment_date="=TODAY()")), lambda xml: xml.replace(b"</f><v>0</v>", b"</f><v/>")
    ),
    "65536 characters": as_csv(row(merchant_name="x" * 70_000)),
    "256 columns": as_csv(header=HEADER + [""] * 300),
}


@pytest.mark.parametrize("cause", FAULTY)
def test_a_fault_of_the_whole_file_is_named(cause):
    with pytest.raises(Invalid, match=cause):
        read(FAULTY[cause])


def typed(lines, *, at, separator=";", end="\n"):
    """Return a file as it is typed, with no quoting, from (cells, note) and the place of the notes."""
    rows = ([*cells[:at], note, *cells[at:]] for cells, note in lines)
    return "".join(separator.join(cells) + end for cells in rows).encode()


PLAIN = [row(reference=f"order-{number}") for number in range(4)]


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"], ids=repr)
@pytest.mark.parametrize("separator", ";,\t")
@pytest.mark.parametrize("at", [0, 2, len(HEADER)], ids=["first", "middle", "last"])
@pytest.mark.parametrize(
    ("notes", "number"),
    [(["Obs", "março", '"', '"', ""], 3), (["Obs", '"ver', "", "", 'tela 15"'], 2)],
    ids=["ditto marks", "far apart"],
)
def test_two_stray_quotes_hide_no_payment(notes, number, at, separator, end):
    content = typed(zip([HEADER, *PLAIN], notes, strict=True), at=at, separator=separator, end=end)
    with pytest.raises(Invalid, match=f"Row {number} has a quote that hides"):
        read(content)


def test_a_stray_quote_in_the_header_hides_no_payment():
    with pytest.raises(Invalid, match="Row 1 has a quote that hides"):
        read(typed([(HEADER, '"Obs'), (PLAIN[0], '"'), (PLAIN[1], "")], at=len(HEADER)))


@pytest.mark.parametrize("at", [0, 2, len(HEADER)], ids=["first", "middle", "last"])
@pytest.mark.parametrize(
    "note",
    [
        "Rua A, 10, 22, Centro, Recife, PE\nRua B, Centro, 100, sala 2, Olinda, PE, 1, 2, 3, 4, 5, 6, 7",
        "aceita:\npix, crédito, débito, vale, boleto, dinheiro\nà vista",
        "pago em parte\nCREDIT, 150.25\n",
    ],
    ids=["addresses", "a list", "an amount"],
)
def test_a_note_of_several_lines_is_one_cell(note, at):
    content = typed([(HEADER, "Obs"), (ROWS[0], f'"{note}"')], at=at, separator=",")
    assert [read_order(found.request) for found in read(content)] == EXPECTED[:1]


def test_one_month_first_date_among_brazilian_ones_is_only_a_bad_row():
    rows = read(as_csv(*(row(payment_date=day) for day in ["03/04/2027", "03/25/2027", "25/03/2027"])))
    assert [found.request.get("payment_date") for found in rows] == ["2027-04-03", None, "2027-03-25"]


def test_a_million_rows_are_taken_and_one_more_is_not():
    million = as_csv() + b"a\n" * 1_000_000
    Sheet(io.BytesIO(million)).check_length()
    with pytest.raises(TooLarge, match="1,000,000 rows"):
        Sheet(io.BytesIO(million + b"a\n")).check_length()


def test_blank_rows_have_a_limit_too(monkeypatch):
    monkeypatch.setattr(reading, "MAX_LINES", 1000)
    far = rewritten(as_xlsx(*ROWS), lambda xml: xml.replace(b'<row r="4"', b'<row r="999999999999"'))
    for content in (as_csv() + b"\n" * 2000, far):
        with pytest.raises(TooLarge, match="counting blank ones"):
            read(content)


def test_a_file_over_200_mb_is_refused_unread(tmp_path):
    with (tmp_path / "large.csv").open("w+b") as file:
        file.truncate(200 * 2**20 + 1)
        with pytest.raises(TooLarge, match="200 MB"):
            Sheet(file)


@pytest.mark.parametrize(
    ("part", "size", "limit"),
    [
        ("xl/worksheets/sheet1.xml", 2**30, "1 GB"),
        ("xl/sharedStrings.xml", 201 * 2**20, "200 MB"),
        ("xl/styles.xml", 17 * 2**20, "16 MB"),
    ],
)
def test_a_workbook_that_expands_too_far_is_refused_from_its_index(part, size, limit):
    content = bytearray(as_xlsx(*ROWS))
    # An entry of the index has the expanded size 22 bytes before the name.
    struct.pack_into("<I", content, content.rindex(part.encode()) - 22, size)
    with pytest.raises(TooLarge, match=limit):
        read(bytes(content))


def test_an_endless_row_is_refused_before_it_is_parsed():
    content = rewritten(
        as_xlsx(*ROWS), lambda xml: xml.replace(b"</row>", b"<c/>" * 5_000_000 + b"</row>", 1)
    )
    with pytest.raises(TooLarge, match="16 MB"):
        read(content)


def test_a_cell_in_the_far_corner_takes_no_memory():
    content = workbook(lambda book: add_sheet(book, [HEADER, *ROWS]).write(50_000, 16_383, "stray"))
    tracemalloc.start()
    try:
        assert [read_order(found.request) for found in read(content)] == EXPECTED
        assert tracemalloc.get_traced_memory()[1] < 20 * 2**20
    finally:
        tracemalloc.stop()


def read_or_refused(content):
    """Fail on any error but a refusal, which must say something."""
    try:
        sheet = Sheet(io.BytesIO(content))
        for found in sheet:
            sheet.as_written(found)
            assert all(found.errors.values())
            if not found.errors:
                assert read_order(found.request).amount > 0
    except Refusal as refusal:
        assert str(refusal)


def damaged(content, edits):
    for place, length, insertion in edits:
        at = place % len(content)
        content = content[:at] + insertion + content[at + length :]
    return content


pieces = st.binary(max_size=4) | st.sampled_from(
    [b'"', b";", b"\n", b"\x00", b"9" * 400, b"e999", b"<", b"-"]
)
edits = st.lists(st.tuples(st.integers(0, 10**6), st.integers(0, 8), pieces), min_size=1, max_size=4)


@settings(max_examples=200)
@given(st.sampled_from(["clean", "cp1252", "utf-16", "xlsx-numbers"]), edits)
def test_a_damaged_file_is_read_or_refused(form, changes):
    read_or_refused(damaged(SAME[form], changes))


@settings(max_examples=100)
@given(st.sampled_from(["xl/worksheets/sheet1.xml", "xl/sharedStrings.xml", "xl/styles.xml"]), edits)
def test_a_workbook_with_damaged_xml_is_read_or_refused(part, changes):
    read_or_refused(rewritten(SAME["xlsx-numbers"], lambda xml: damaged(xml, changes), part))


@settings(max_examples=300)
@given(st.sampled_from(HEADER), st.text(max_size=12) | st.text("0123456789.,/-ER$ ²'=\"#", max_size=20))
def test_any_text_in_a_cell_is_read_or_refused(column, text):
    read_or_refused(as_csv(row(**{column: text})))


@given(st.sampled_from(HEADER), st.floats(allow_nan=False, allow_infinity=False) | st.booleans() | st.times())
@settings(max_examples=60)
def test_any_value_in_a_cell_is_read_or_refused(column, value):
    read_or_refused(as_xlsx(row(**{column: value})))
