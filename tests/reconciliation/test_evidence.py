import errno
import io
import json
import subprocess
import sys
import zipfile

import pytest
from django.core.management import CommandError, call_command

from operations.rail.models import File
from reconciliation.evidence import archive, verifier
from tests.fixtures.kernel import published


@pytest.fixture
def pack(divergence, rail, staff):
    """Tuesday's pack, downloaded on Wednesday."""
    rail.simulator.add_scenario("garbage_inbound", 1, None)
    rail.steps = None
    rail.run()
    rail.run("2027-03-03 10:00")
    return staff("auditor").get("/admin/reconciliation/cycle/pack/2027-03-02/").getvalue()


def members_of(pack):
    with zipfile.ZipFile(io.BytesIO(pack)) as packed:
        return {name: packed.read(name) for name in packed.namelist() if name != archive.SUMS}


def packed(members):
    target = io.BytesIO()
    archive.write(target, members.items())
    return target


def flipped(pack, offset, bits=1):
    return io.BytesIO(pack[:offset] + bytes([pack[offset] ^ bits]) + pack[offset + 1 :])


def day_seal():
    return next(
        event["data"]["digest"] for event in published("slc.audit") if event["data"]["day"] == "2027-03-02"
    )


def test_a_pack_holds_the_day_and_verifies_with_no_database(
    pack, tmp_path, active_certificate, nuclea_certificate
):
    members = members_of(pack)
    files = json.loads(members["files.json"])
    kinds = set(File.objects.filter(pk__in=[entry["id"] for entry in files]).values_list("kind", flat=True))
    assert kinds >= {"ASLC027", "ASLC027RET", "ASLC028", "SLC0001", "SLC0002", "SLC0002R1"}
    assert members[files[0]["member"]] == bytes(File.objects.get(pk=files[0]["id"]).content)
    for certificate in (active_certificate, nuclea_certificate):
        assert members[f"certificates/{certificate.serial}.pem"].decode() == certificate.pem
    [total] = json.loads(members["totals.json"])["cycles"]
    assert (total["ours"], total["definitive"], total["divergences"][0]["difference"]) == (-35000, -35001, 1)
    assert json.loads(members["seals.json"])["links"][-1]["digest"] == day_seal()

    path = tmp_path / "pack.zip"
    path.write_bytes(pack)
    no_django = "import sys; sys.modules['django'] = None; from reconciliation.evidence.verifier import main"
    command = [sys.executable, "-c", f"{no_django}; sys.exit(main())", path, "--seal", day_seal()]
    done = subprocess.run(command, env={}, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, f"The pack is intact. Its hash is {pack[-64:].decode()}.\n")


def test_one_changed_byte_of_a_member_fails_and_names_it(pack, tmp_path, capsys):
    with zipfile.ZipFile(io.BytesIO(pack)) as opened:
        for member in opened.infolist():
            offset = member.header_offset + len(member.FileHeader()) + member.file_size // 2
            [fault] = verifier.faults(flipped(pack, offset))
            assert fault.startswith(f"{member.filename} was changed")
    (tmp_path / "pack.zip").write_bytes(flipped(pack, offset).read())
    assert verifier.main([str(tmp_path / "pack.zip")]) == 1
    assert "SHA256SUMS was changed" in capsys.readouterr().out


@pytest.mark.parametrize("bits", [0x01, 0x40, 0xFF])
def test_no_byte_of_an_archive_can_change_or_go_unnoticed(bits):
    whole = packed({"a": b"one", "b/c": b"two"}).getvalue()
    assert archive.faults(io.BytesIO(whole)) == []
    for offset in range(len(whole)):
        assert archive.faults(flipped(whole, offset, bits)), offset
        assert archive.faults(io.BytesIO(whole[:offset] + whole[offset + 1 :])), offset
    assert archive.faults(io.BytesIO(whole + b"x"))


def test_a_pack_that_was_rebuilt_fails_on_what_it_says(pack):
    members = members_of(pack)
    first = json.loads(members["files.json"])[0]
    ours, theirs = (f"certificates/{serial}.pem" for serial in first["certificates"])
    forgeries = [
        ({first["member"]: b"other"}, f"{first['member']} is not the bytes that were recorded."),
        ({ours: members[theirs]}, f"{ours} is another certificate."),
        ({"totals.json": members["totals.json"].replace(b"-35000", b"-35001")}, "'ours' is not the sum"),
        ({"totals.json": members["totals.json"].replace(b": 5000", b": 5001")}, "not the sum of its files"),
        ({"seals.json": members["seals.json"].replace(b'"entries": ', b'"entries": 1')}, "was changed"),
        ({"files.json": b"[]"}, "is not in the pack"),
        ({"files.json": b"{"}, "not a whole evidence pack"),
    ]
    for changes, fault in forgeries:
        assert fault in verifier.faults(packed(members | changes))[0]
    assert "published seal" in verifier.faults(io.BytesIO(pack), seal="0" * 64)[0]


def test_the_command_writes_a_pack_and_overwrites_nothing(db, clock, tmp_path):
    path = tmp_path / "empty-day.zip"
    call_command("evidence_pack", "2027-03-01", "--output", path, stdout=io.StringIO())
    assert verifier.main([str(path)]) == 0
    with pytest.raises(CommandError, match="File exists"):
        call_command("evidence_pack", "2027-03-01", "--output", path)
    assert verifier.main([str(path)]) == 0


def test_a_pack_that_fails_half_way_leaves_no_file(db, clock, tmp_path, monkeypatch):
    def fill_the_disk(target, *arguments, **options):
        target.write(b"PK")
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("reconciliation.evidence.packing.write_pack", fill_the_disk)
    path = tmp_path / "day.zip"
    with pytest.raises(CommandError, match="No space"):
        call_command("evidence_pack", "2027-03-01", "--output", path)
    assert not path.exists()


def test_only_the_auditor_gets_a_pack_and_only_of_a_real_day(staff):
    url = "/admin/reconciliation/cycle/pack/{}/"
    assert staff("operator").get(url.format("2027-03-02")).status_code == 403
    for day in ("2027-02-30", "9999-12-31", "x"):
        assert staff("auditor").get(url.format(day)).status_code == 404


@pytest.mark.parametrize("rail", ["rest"], indirect=True)
def test_rest_bodies_are_withheld_from_those_who_see_masked_cpfs(rail, submit, staff):
    submit(merchant={"document": "52998224725", "name": "Feirante Exemplo"})
    rail.run()
    for roles, shown in ((["auditor"], False), (["auditor", "operator"], True)):
        pack = staff(*roles).get("/admin/reconciliation/cycle/pack/2027-03-02/").getvalue()
        assert (b"52998224725" in pack, verifier.faults(io.BytesIO(pack))) == (shown, [])
