import uuid
from typing import Any

import httpx
from django.conf import settings
from django.core.management.base import BaseCommand, CommandError, CommandParser

from cjur import sending
from slc.kernel import clock


class Command(BaseCommand):
    help = "Sign one movement with the first of SLC_CJUR_SECRETS, and send it to a webhook as CJUR would."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("url", help="such as http://127.0.0.1:8000/cjur/webhook/")
        parser.add_argument("--text", default="Julgado procedente o pedido", help="the movement's text")
        parser.add_argument("--cnj", help="the process number")
        parser.add_argument("--code", type=int, help="the national code")

    def handle(self, *, url: str, text: str, cnj: str | None, code: int | None, **options: Any) -> None:
        if not settings.SLC_CJUR_SECRETS:
            raise CommandError("Set SLC_CJUR_SECRETS to the secret that the webhook takes.")
        event = sending.movement_event(str(uuid.uuid4()), text, occurred_at=clock.now(), cnj=cnj, code=code)
        try:
            answer = sending.send_event(url, event, secret=settings.SLC_CJUR_SECRETS[0])
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            raise CommandError(f"No answer from {url}: {error}") from None
        if not answer.is_success:
            raise CommandError(_refusal(answer))
        self.stdout.write(f"{answer.status_code} {answer.text}")


def _refusal(answer: httpx.Response) -> str:
    status = f"{answer.status_code} {answer.reason_phrase}"
    if answer.has_redirect_location:
        return f"{status}. The address is {answer.headers['location']}"
    if "json" not in answer.headers.get("content-type", ""):
        return f"{status}. This is not the webhook's answer. Its address ends in /cjur/webhook/"
    return f"{answer.status_code} {answer.text}"
