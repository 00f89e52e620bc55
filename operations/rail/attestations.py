"""The last resort for a file whose outcome nothing can tell: two people record what Núclea told them."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from operations.rail import arrivals, outcomes, verdicts
from operations.rail.archive import guard
from operations.rail.models import Attestation, File, TransportName
from operations.rail.transmission import silence
from operations.rail.transports.directory import Directory
from slc.kernel.access.actors import Actor
from slc.kernel.audit import trail
from slc.kernel.errors import Conflict, Invalid
from slc.nuclea.values import Accepted

_UNCOLLECTED = "uncollected"


def is_in_doubt(file: File) -> bool:
    return bool(file.category) and file.state in (File.State.SENDING, File.State.SENT)


def was_seen(file: File) -> bool:
    """Tell whether Núclea is known to have had the file, which it may still have dropped."""
    return file.state == File.State.SENT or outcomes.refused_as_repeat(outcomes.real_offers(file))


@transaction.atomic
def propose(
    file_id: int,
    *,
    outcome: str,
    evidence: str,
    actor: Actor,
    now: datetime,
    receipt: str = "",
    nuliquids: Mapping[str, str] | None = None,
) -> Attestation:
    """Record the first person's word. `receipt` is a `numCtrlCip`; `nuliquids` stand in for a lost RET."""
    file = _in_doubt(file_id)
    if outcome == Attestation.Outcome.NOT_RECEIVED and (receipt or nuliquids):
        raise Invalid("outcome", _("Núclea gives no numbers to a file that it did not take."))
    traceable = file.transport != TransportName.REST or receipt or file.receipt or nuliquids
    if outcome == Attestation.Outcome.RECEIVED and not traceable:
        raise Invalid("receipt", _("A REST request's verdicts can only be fetched by its numCtrlCip."))
    # No automatic probe may go out between the question to Núclea and the second person's approval.
    file.update(due_at=None, retransmit=False)
    attestation = Attestation.objects.create(
        file=file,
        outcome=outcome,
        receipt=receipt,
        nuliquids=dict(nuliquids or {}),
        evidence=evidence,
        offers=len(outcomes.real_offers(file)),
        known=_known(file) | ({_UNCOLLECTED: True} if _may_be_uncollected(file) else {}),
        author=actor.person,
        proposed_by=actor.name,
        proposed_at=now,
    )
    trail.record("file.outcome_proposed", file, actor=actor, now=now, outcome=outcome, evidence=evidence)
    return attestation


@transaction.atomic
def approve(attestation: Attestation, *, actor: Actor, now: datetime) -> None:
    actor.require_second_to(attestation.author)
    file = _in_doubt(attestation.file_id)
    _decide(attestation, Attestation.State.APPROVED, actor, now)
    if attestation.outcome == Attestation.Outcome.RECEIVED:
        _received(file, attestation, actor, now)
    else:
        _require_no_other_sign(file, attestation)
        outcomes.void(file, actor=actor, now=now)


@transaction.atomic
def decline(attestation: Attestation, *, actor: Actor, now: datetime) -> None:
    file = outcomes.locked(attestation.file_id)
    _decide(attestation, Attestation.State.DECLINED, actor, now)
    if file.state == File.State.SENDING:
        file.update(due_at=now)


def _in_doubt(file_id: int) -> File:
    guard.require_level()
    file = outcomes.locked(file_id)
    if not is_in_doubt(file):
        raise Conflict(_("This file's outcome is not in doubt."))
    return file


def _known(file: File) -> dict[str, Any]:
    """Return what is known of a locked file's fate. A return that only repeats another leaves it the same."""
    return {
        "state": file.state,
        "offers": [[offer.outcome, offer.codes] for offer in outcomes.real_offers(file)],
        "unanswered": len(outcomes.unanswered(file)),
        "told_taken": _told_taken(file, Attestation.State.APPROVED),
    }


def _told_taken(file: File, state: str) -> int:
    return file.attestations.filter(outcome=Attestation.Outcome.RECEIVED, state=state).count()


def _require_no_other_sign(file: File, attestation: Attestation) -> None:
    """Refuse to send a file's payments again on a word that anything since, or unread, could contradict."""
    if len(outcomes.real_offers(file)) != attestation.offers:
        raise Conflict(_("The file was offered again after Núclea was asked. Ask again."))
    try:
        _require_nothing_waiting(file)
    except OSError:
        raise Conflict(
            _("This server cannot read the exchange folder (SLC_EXCHANGE_DIR), where the file may still be.")
        ) from None
    known = dict(attestation.known)
    was_uncollected = known.pop(_UNCOLLECTED, False)
    if _known(file) != known:
        raise Conflict(_("What is known of the file has changed since Núclea was asked. Ask again."))
    # It may have been removed since, or collected. Only a word given afterwards tells which.
    if was_uncollected:
        raise Conflict(_("The file may have been in the outbound folder when Núclea was asked. Ask again."))
    if _told_taken(file, Attestation.State.PROPOSED):
        raise Conflict(_("Another record says that Núclea has the file. Decline one of the two."))


def _may_be_uncollected(file: File) -> bool:
    try:
        return _is_uncollected(file)
    except OSError:
        return True


def _is_uncollected(file: File) -> bool:
    """Raises OSError where this process cannot tell."""
    if outcomes.went_by_directory(file):
        return file.name in Directory().uncollected()
    return Directory().holds(file)


def _require_nothing_waiting(file: File) -> None:
    if _is_uncollected(file):
        raise Conflict(
            _(
                "The file is still in the outbound folder, where Núclea may yet collect it. "
                "Remove it, then ask Núclea again."
            )
        )
    if unread := arrivals.unread_about(file):
        message = _(
            "%(name)s may say that Núclea has the file. Let it be read, or deal with its dead letter."
        )
        raise Conflict(message % {"name": unread[0]})


def _decide(attestation: Attestation, state: str, actor: Actor, now: datetime) -> None:
    waiting = Attestation.objects.filter(pk=attestation.pk, state=Attestation.State.PROPOSED)
    if not waiting.update(state=state, decided_by=actor.name):
        raise Conflict(_("This has already been decided."))
    trail.record(f"file.outcome_{state}", attestation.file, actor=actor, now=now, outcome=attestation.outcome)


def _received(file: File, attestation: Attestation, actor: Actor, now: datetime) -> None:
    outcomes.acknowledge(file, actor=actor, now=now, expected_at=now + silence())
    if attestation.receipt:
        file.update(receipt=attestation.receipt, poll_at=now)
    if attestation.nuliquids:
        accepted = [Accepted(number, nuliquid) for number, nuliquid in attestation.nuliquids.items()]
        if leftovers := verdicts.apply(file, accepted, [], source=file, actor=actor, now=now):
            raise Conflict(" ".join(f"{number}: {cause}" for number, cause in list(leftovers.items())[:5]))
