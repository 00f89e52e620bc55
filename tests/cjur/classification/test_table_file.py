import io
import tracemalloc
import zipfile

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cjur.classification.codes import NATIONAL_TABLE
from cjur.classification.table_file import MAX_BYTES, Entry, merge, read_entries
from slc.kernel.errors import Invalid, Refusal, TooLarge

TABLE = [["code", "outcome"], [16001, "ACORDO"]]
ANOTHER_TABLE = [["code", "parent_code"], [16002, 219]]


def _workbook(*, hidden=(), **sheets):
    book, stream = openpyxl.Workbook(), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name in hidden else "visible"
        for row in rows:
            sheet.append(row)
    book.save(stream)
    return stream.getvalue()


def _edited(workbook, before, after):
    stream = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(workbook)) as source, zipfile.ZipFile(stream, "w") as target:
        parts = {name: source.read(name) for name in source.namelist()}
        assert any(before in part for part in parts.values())
        for name, part in parts.items():
            target.writestr(name, part.replace(before, after))
    return stream.getvalue()


SAVED = {
    "clean": b"code,name,outcome\n16001,Novo,ACORDO\n",
    "Windows": "Código;Nome;Resultado\r\n16001;Transação;acordo\r\n".encode("cp1252"),
    "a title": '\ufeffTabela, 2027\n\nOUTCOME\tCode \n\n"Acordo"\t16.001\n\t\n'.encode(),
    "decimals": b"sep=;\ncode;outcome\n16001,0;ACORDO\n16001;ACORDO",
    "a workbook": _workbook(Tabela=[["Tabela"], [], ["Código", "Resultado"], [16001, "ACORDO"]]),
    "a hidden sheet": _workbook(Antiga=ANOTHER_TABLE, Tabela=TABLE, hidden=["Antiga"]),
    "a name in two lines": b'code,name,outcome\n16001,"Novo\n""acordo""",ACORDO\n',
    "a glossary": b'code,outcome,glossary\n16001,ACORDO,"Artigos\n485, 486, 487\n12"\n',
    "a glossary first": b'glossary,code,outcome\n"Artigos, 485, 486\ne outros",16001,ACORDO\n',
    "quotes as text": b'code,name,outcome\n16001,"Novo" acordo,ACORDO\n',
    "a comma in the last name": b"code,outcome,name\n16001,ACORDO,Novo, em parte\n",
    "a closing separator": b"code,name,outcome\n16001,Novo,ACORDO,\n",
    "a note beside a sheet": _workbook(Tabela=[["name", *TABLE[0]], ["Novo", *TABLE[1], "conferir"]]),
    "a column for the kind of item": b"code,tipo,outcome\n16001,Movimento,ACORDO\n",
    "a column twice": b"code,resultado,outcome,codigo\n16001,,ACORDO,16.001\n",
}
LARGE = {
    "a row far down": _workbook(Tabela=[TABLE[0], *[[]] * 20_005, TABLE[1]]),
    "a column far right": _workbook(Tabela=[[first, *["x"] * 60, last] for first, last in TABLE]),
    "an understated size": _edited(_workbook(Tabela=TABLE), b'ref="A1:B2"', b'ref="A1:A1"'),
    "the twelfth sheet": _workbook(**{f"Notas{number}": [] for number in range(10)}, Tabela=TABLE),
    "a quote after a comma": b'code;name;outcome\n16001;a, "b;ACORDO\n' + b"16001;Novo;ACORDO\n" * 9000,
}


@pytest.mark.parametrize("content", (SAVED | LARGE).values(), ids=SAVED | LARGE)
def test_a_table_reads_the_same_however_it_was_saved(content):
    assert read_entries(content) == [Entry(16001, None, "ACORDO")]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "No header"),
        ("code,outcome\n1,ACORDO".encode("utf-16"), "Save the table as CSV UTF-8"),
        (b"code,outcome\n", "no rows"),
        (b"code,outcome\n1,ACORDO\nx,ACORDO", "Line 3: “x” is not a code"),
        (b"code,outcome\n\n,ACORDO", "Line 3: there is no code"),
        (b"code,outcome\n1,GANHOU", "Line 2: “GANHOU” is not one of"),
        (b"code,outcome\n1,ACORDO\n1,OUTRA", "Line 3: code 1 came before"),
        (SAVED["a workbook"][:900], "cannot be read"),
        (_edited(_workbook(Tabela=TABLE), b"</sheetData>", b""), "cannot be read"),
        (b'code,parent,name\n1,219,"Novo\n2,220,Outro\n', "Line 2: a quote is not closed"),
        (b'code,parent,name\n1,3,a\n2,3,"b\n4,3,"c, d"\n5,3,e\n', "Line 3: a quote is not closed"),
        (b'code,name,outcome\n466,"Novo,OUTRA', "Line 2: a quote is not closed"),
        (b'code;outcome;note\n1;ACORDO;x\n2;ACORDO;"\n3;OUTRA;"\n', "Line 3: a quote hides"),
        (b'name,code,parent\r\n",1,219\r\n",2,220\r\n', "Line 2: a quote hides"),
        (b'code,name,parent\n1,"Novo,219\n2,Outro,220\n3,de 5",221\n', "Line 2: a quote hides"),
        (b'code;parent;"note\n1;219;"\n2;220;x\n', "Line 1: a quote hides"),
        (b"code,name,parent\n16001,Art. 485, 3,456\n", "Line 2: there are more cells than in the header"),
        (b"code,outcome,Resultado\n1,ACORDO,OUTRA\n", "Line 2: “outcome” and “Resultado” disagree"),
        (b"codigo,codigo nacional,pai\n7,16001,219\n", "Line 2: “codigo” and “codigo nacional” disagree"),
        (_workbook(Classes=ANOTHER_TABLE, Movimentos=TABLE), "each hold a table: Classes, Movimentos"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_table_is_refused_with_its_cause(content, cause):
    with pytest.raises(Invalid, match=cause):
        read_entries(content)


@pytest.mark.parametrize(
    "content", [b" " * (MAX_BYTES + 1), b"code,parent\n" + b"1,2\n" * 20_000], ids=["size", "rows"]
)
def test_a_table_past_a_limit_is_refused(content):
    with pytest.raises(TooLarge, match="limited to"):
        read_entries(content)


@pytest.mark.parametrize("top", [b"", b"code,parent\n"], ids=["no header", "too many rows"])
def test_a_long_file_is_refused_before_its_rows_are_held(top):
    content = top + b"1,2\n" * 500_000
    tracemalloc.start()
    try:
        with pytest.raises(Refusal):
            read_entries(content)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 10 * len(content)


@given(st.sampled_from(list(SAVED.values())), st.integers(0, 5000), st.binary(max_size=8), st.integers(0, 8))
def test_a_damaged_table_is_read_or_refused(content, place, noise, cut):
    place %= len(content)
    try:
        entries = read_entries(content[:place] + noise + content[place + cut :])
    except Refusal as refusal:
        assert str(refusal)
    else:
        assert merge(NATIONAL_TABLE, entries).outcome_of(219) is not None


def test_a_new_code_takes_its_parents_meaning_unless_that_is_a_heading():
    merged = merge(
        NATIONAL_TABLE, read_entries(b"code,parent_code\n16002,16001\n16001,456\n16003,385\n16004,3\n")
    )
    assert [merged.outcome_of(code) for code in (16001, 16002, 16003)] == ["EXTINCAO_SEM_MERITO"] * 2 + [None]
    assert merged.outros_atos - NATIONAL_TABLE.outros_atos == {16004}


@pytest.mark.parametrize("name", ["tpu_julgamento.csv", "tpu_movimentos.csv"])
def test_todays_national_tables_add_nothing(shared, name):
    entries = read_entries((shared / "cjur" / name).read_bytes())
    assert len(entries) in (272, 964)
    assert merge(NATIONAL_TABLE, entries) == NATIONAL_TABLE
