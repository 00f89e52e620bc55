"""What the legal team does, by clicking, in both languages."""

from cjur import configuring
from cjur.models import Configuration
from tests.cjur.court import CNJ, fresh


def test_two_people_take_the_same_review_item(desk, language, user, court):
    row = court.treat("Sentença proferida")
    first, second = (desk(language, user("legal", name=name)) for name in ("first", "second"))
    for lawyer in (first, second):
        lawyer.visit("/admin/cjur/review/").click(lawyer.page.get_by_role("link", name=CNJ))
        lawyer.follow("Confirm or overrule").page.fill("[name=note]", "Conferido nos autos")
    first.page.select_option("[name=outcome]", "ACORDO")
    first.press("Confirm")

    warning = second.press("Confirm").page.get_by_role("alert").inner_text()
    assert second.says("Settlement approved") in warning
    assert fresh(row).sentence.outcome == "ACORDO"
    today = second.visit("/admin/")
    assert today.shows("Settlement approved") and not today.shows("Other sentence")


def test_a_missed_sentence_is_read_again_and_notified(desk, language, user, court):
    row = court.miss()
    lawyer = desk(language, user("legal")).visit(f"/admin/cjur/processing/{row.pk}/change/")
    assert (
        lawyer.follow("Read again").press("Confirm").shows("Older rules passed over it, and today's do not")
    )
    lawyer.follow("Confirm or overrule").page.fill("[name=note]", "Conferido nos autos")
    lawyer.page.select_option("[name=outcome]", "PROCEDENTE")
    assert lawyer.press("Confirm").visit("/admin/").shows("Claim granted")


def test_a_double_click_runs_a_command_once(desk, user, court):
    page = f"/admin/cjur/configuration/{configuring.in_force('aviso').pk}/do/draft/"
    lawyer, posts = desk("en", user("legal")).visit(page), []
    lawyer.page.on("request", lambda request: posts.append(request.method == "POST"))
    with lawyer.page.expect_navigation():
        confirm = lawyer.page.get_by_role("button", name="Confirm")
        confirm.evaluate("(button) => { button.click(); setTimeout(() => button.click(), 20) }")
    assert (sum(posts), Configuration.objects.filter(family="aviso").count()) == (1, 2)


def test_a_term_is_drafted_published_and_rolled_back(desk, language, user, court):
    page = f"/admin/cjur/configuration/{configuring.in_force('distribuicao').pk}/change/"
    lawyer = desk(language, user("legal")).visit(page).follow("Draft from this version")
    typed = lawyer.page.input_value("[name=conteudo]")
    lawyer.page.fill("[name=conteudo]", typed.replace('"dias": 8', '"dias": "16"'))
    assert "$.regras[1].dias" in lawyer.press("Confirm").page.inner_text("#main")
    lawyer.page.fill("[name=conteudo]", typed.replace('"dias": 8', '"dias": 16'))
    lawyer.press("Confirm")

    for command, version in (("Publish", 2), ("Roll back", 1)):
        differences = lawyer.follow(command).page.locator(".slc-table tbody").inner_text()
        assert "dias: 8" in differences and "dias: 16" in differences and "dias: 10" not in differences
        lawyer.press("Confirm")
        assert configuring.in_force("distribuicao").version == version
