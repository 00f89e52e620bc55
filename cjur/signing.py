"""The signature of a delivery: the hex HMAC-SHA256 of `<x-lsa-instante>.<raw body>`."""

import hashlib
import hmac
import re
from collections.abc import Sequence

WINDOW_SECONDS = 300


def sign(secret: str, instant: str, body: bytes) -> str:
    return hmac.new(secret.encode(), instant.encode() + b"." + body, hashlib.sha256).hexdigest()


def is_authentic(*, instant: str, signature: str, body: bytes, secrets: Sequence[str], epoch: float) -> bool:
    """Tell whether one of the secrets signed this body within five minutes of `epoch`, either way."""
    return not fault(instant=instant, signature=signature, body=body, secrets=secrets, epoch=epoch)


def fault(*, instant: str, signature: str, body: bytes, secrets: Sequence[str], epoch: float) -> str:
    """Return why a delivery is not authentic, for the log, or "" if it is."""
    if not any(secrets):
        return "SLC_CJUR_SECRETS is not set."
    if not (re.fullmatch(r"[0-9]{1,12}", instant) and re.fullmatch(r"[0-9a-fA-F]{64}", signature)):
        return "x-lsa-instante or x-lsa-assinatura is missing or malformed."
    matches = [hmac.compare_digest(sign(key, instant, body), signature.lower()) for key in secrets if key]
    if not any(matches):
        return "None of SLC_CJUR_SECRETS signed it."
    if abs(int(epoch) - int(instant)) > WINDOW_SECONDS:
        return "Its signature is good, but over five minutes from this machine's clock."
    return ""
