"""`POST /cjur/webhook/`. The signature is its only credential."""

import logging
import time
from dataclasses import fields

from django.conf import settings
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils.translation import gettext as _
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.debug import sensitive_variables
from django.views.decorators.http import require_POST

from cjur import envelope, intake, signing
from slc.kernel import clock
from slc.kernel.api.parsers import declared_size
from slc.kernel.api.problems import problem_response
from slc.kernel.errors import Refusal

logger = logging.getLogger(__name__)

# Up to this size a delivery past the limit is still authenticated, so that its refusal can alert.
MAX_CHECKED_BYTES = 16 * 2**20


@csrf_exempt
@require_POST
@sensitive_variables()
def webhook(request: HttpRequest) -> HttpResponse:
    names = [field.name for field in fields(intake.Headers)]
    headers = intake.Headers(*(request.headers.get(f"x-lsa-{name}", "").strip(" \t") for name in names))
    worth_checking = headers.assinatura and declared_size(request) <= MAX_CHECKED_BYTES
    body = request.read(MAX_CHECKED_BYTES if worth_checking else envelope.MAX_BYTES + 1)
    if fault := signing.fault(
        instant=headers.instante,
        signature=headers.assinatura,
        body=body,
        secrets=settings.SLC_CJUR_SECRETS,
        epoch=time.time(),
    ):
        if len(body) > envelope.MAX_BYTES:
            logger.warning("A delivery got 413, and could not be shown to be CJUR's.")
            return problem_response(413, str(envelope.TOO_LARGE))
        logger.warning("A delivery got 401. %s", fault)
        return problem_response(401, _("The signature is missing, wrong, or more than five minutes off."))
    try:
        status, processing = intake.receive(headers, body, now=clock.now())
    except Refusal as refusal:
        return problem_response(refusal.status, str(refusal), getattr(refusal, "errors", None))
    answer = {
        "id": processing.pk,
        "evento": processing.event_id,
        "chave_de_idempotencia": processing.idempotency_key,
        "estado": processing.state,
    }
    return JsonResponse(answer, status=status)
