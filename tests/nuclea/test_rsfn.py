import pytest
from lxml import etree

from slc.nuclea import clearing, documents
from slc.nuclea.errors import WireError
from tests.nuclea.messages import HEADER, MESSAGES, position


def assert_valid(data, shared):
    root = etree.fromstring(data)
    name = etree.QName(root).namespace.rpartition("/")[2].upper()
    etree.XMLSchema(file=str(shared / "nuclea/xsd" / name)).assertValid(root)


@pytest.mark.parametrize("kind", MESSAGES)
def test_a_message_reads_back_with_the_padding_of_an_envelope(kind):
    message, data = MESSAGES[kind]
    assert documents.read(data) == documents.read(data + bytes(6)) == message


@pytest.mark.parametrize("kind", MESSAGES)
def test_a_message_validates_against_its_official_schema(kind, shared):
    assert_valid(MESSAGES[kind][1], shared)


def test_a_long_position_is_split_into_parts_that_are_valid_alone(shared):
    parts = clearing.write_position(position(200))
    for data in parts:
        assert_valid(data, shared)
        text = data.decode("utf-16-be")
        assert len(text[text.index("<SISMSG>") : text.index("</DOC>")]) <= 30_000
    read = [documents.read(data) for data in parts]
    assert [(one.header.part, one.header.more) for one in read] == [
        (1, True),
        (2, True),
        (3, True),
        (4, False),
    ]
    assert {one.header.nuop for one in read} == {HEADER.nuop}
    assert [line for one in read for line in one.lines] == position(200).lines


def test_the_public_position_parses(shared):
    sample = (shared / "nuclea/samples/SLC0001-modelo.xml").read_bytes()
    read = documents.read(sample, xsd_folder=shared / "nuclea/xsd")
    assert [(line.product_code, line.direction, line.amount) for line in read.lines] == [
        ("ACC", "D", 400000),
        ("VCC", "C", 1699085),
        ("VCC", "C", 317176),
        ("MCC", "C", 546212),
        ("CBC", "C", 2144669),
    ]


def test_a_cnpj_gets_its_leading_zeros_back():
    message, data = MESSAGES["Position"]
    assert documents.read(data.decode("utf-16-be").replace("00000000000191", "191").encode()) == message


def test_the_schema_check_is_optional_and_needs_its_file(shared, tmp_path):
    data = MESSAGES["Position"][1].decode("utf-16-be").replace("<DomSist>SPB01</DomSist>", "").encode()
    assert documents.read(data, xsd_folder=tmp_path).lines
    with pytest.raises(WireError, match=r"breaks its schema.*NUOp"):
        documents.read(data, xsd_folder=shared / "nuclea/xsd")


@pytest.mark.parametrize(
    "facet",
    [
        '<restriction base="string"><pattern value="[0-9]"/></restriction>',
        '<restriction base="string"><maxLength value="3"/></restriction>',
        '<restriction base="string"><enumeration value="x"/></restriction>',
        '<restriction base="integer"><totalDigits value="3"/></restriction>',
        '<restriction base="integer"><maxExclusive value="3"/></restriction>',
        '<restriction base="date"/>',
    ],
)
@pytest.mark.parametrize("value", ["52998224725", "D' is 52998224725"])
def test_a_fault_of_schema_names_the_field_and_not_its_value(tmp_path, facet, value):
    (tmp_path / "X.xsd").write_text(
        '<schema xmlns="http://www.w3.org/2001/XMLSchema" targetNamespace="urn:/X.xsd"><element name="DOC"/>'
        f'<element name="Conta"><simpleType>{facet}</simpleType></element></schema>'
    )
    with pytest.raises(WireError, match="Conta") as refusal:
        documents.validate(f'<DOC xmlns="urn:/X.xsd"><Conta>{value}</Conta></DOC>'.encode(), tmp_path)
    assert "52998224725" not in refusal.value.message
