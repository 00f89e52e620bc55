"""The people. They work from the product's lists and alerts alone, so what is on none never ends."""

from operations import corrections, holds, plans, preparation, selectors
from operations.choices import ON_THE_RAIL, TO_NUCLEA, Nature, State
from operations.models import Hold, MerchantBlock, Operation
from operations.orders import read_account
from operations.rail import answers, attestations, controls, dead_letters, manual, parking, recovery
from operations.rail import selectors as rail
from operations.rail.models import Answer, File, Institution
from reconciliation import divergences
from reconciliation.selectors import open_divergences
from slc.kernel.access.actors import SYSTEM, Actor
from tests.fixtures.rail import ACCOUNT, OTHER_ACCOUNT
from tests.soak import checks
from tests.soak.traffic import OTHER_MERCHANT

OPERATOR = Actor("user:operator", "person:1", SYSTEM.scopes)
APPROVER = Actor("user:approver", "person:2", SYSTEM.scopes)
KINDS = [
    *("fill", "validate", "cancel", "suspend", "resume", "block", "unblock", "withdraw", "offset", "reverse"),
    *("reissue", "waive", "settle", "unpark", "decline notice", "attest received", "attest not_received"),
    *("qualify", "replay", "retransmit", "recover", "switch transport", "carry by hand", "rotate"),
]


class Staff:
    def __init__(self, world):
        self.world, self.random, self.tally = world, world.random, world.tally

    def meddle(self):
        """Do one thing that nothing called for, whether or not the product will allow it."""
        self.random.choice(
            [
                *(self._cancel, self._suspend, self._block, self._withdraw, self._withdraw, self._take_back),
                *(self._replay, self._retransmit, self._retransmit, self._recover, self._recover),
                *(self._switch, self._rotate),
            ]
        )()

    def clear_lists(self):
        waiting = checks.unfinished()
        states = {operation.state for operation in waiting}
        if State.SUSPENDUE in states:
            self._lift_holds()
        if states & {State.RECEVABLE, State.GARNIE}:
            self._prepare()
        for operation in waiting:
            if operation.state == State.VALIDEE and operation.category not in ON_THE_RAIL:
                self._do("settle", operation, corrections.settle, [operation.pk])
        for case in selectors.open_cases().order_by("operation", "amount"):
            if not plans.effective().filter(case=case).exists():
                self._regularise(case)
        for transfer in rail.parked():
            self._unpark(transfer)
        for file in checks.silent_files(self.world.now):
            self._ask_nuclea(file)
        for divergence in open_divergences():
            self._do(
                "qualify", divergence.pk, divergences.qualify, divergence, reason="OTHER", actor=APPROVER
            )
        if refused := Answer.objects.filter(state=Answer.State.REFUSED):
            self._do("answer again", len(refused), answers.send_again, refused)

    def carry_files(self):
        """Be the manual transport, for the files that wait for a person."""
        by_hand = File.objects.filter(state="sending", offers__transport="manual", offers__outcome="unknown")
        for file in by_hand.distinct().order_by("pk"):
            self._carry(file)

    def _carry(self, file):
        self.world.note("carry by hand", file)
        content = self.world.insist(manual.download, file.pk, actor=OPERATOR)
        (self.world.simulator.outbound / file.name).write_bytes(content)
        self.world.let_nuclea_work()
        self.world.insist(manual.mark_sent, file.pk, reason="Handed over.", actor=OPERATOR)
        for path in sorted(self.world.simulator.inbound.iterdir())[:1]:
            self.world.ask(manual.upload, path.name, path.read_bytes(), actor=OPERATOR)

    def _do(self, kind, subject, service, *arguments, actor=OPERATOR, **options):
        self.world.tell(kind, subject)
        done = self.world.ask(service, *arguments, actor=actor, **options)
        self.world.fired[kind] += done
        return done

    def _pick(self, rows):
        rows = list(rows.order_by("pk"))
        return [self.random.choice(rows)] if rows else []

    def _drop(self, operation):
        # Stopping a reissue leaves its debt standing, and its case open.
        if operation.case_id is None:
            self.tally.debts[operation.amount].dropped = True

    def _cancel(self):
        for one in self._pick(Operation.objects.filter(category__in=TO_NUCLEA, validated_at=None)):
            if self._do("cancel", one, preparation.cancel, [one.pk], reason="OTHER"):
                self._drop(one)

    def _withdraw(self):
        for one in self._pick(Operation.objects.filter(category__in=TO_NUCLEA, ended_at=None)):
            if self._do("withdraw", one, corrections.correct, one.pk, nature="ANNULATION", reason="OTHER"):
                self._drop(one)

    def _suspend(self):
        origin = self.random.choice(["OPERATIONNELLE", "CONFORMITE"])
        # One that was never validated would be rejected for its date when it is resumed.
        for one in self._pick(Operation.objects.filter(state=State.VALIDEE)):
            self._do("suspend", one, holds.suspend, [one.pk], origin=origin, reason="OTHER")

    def _block(self):
        self._do("block", "", holds.block, OTHER_MERCHANT["document"], reason="OTHER")

    def _take_back(self):
        kind, nature = self.random.choice([("offset", "COMPENSATION"), ("reverse", "CONTREPASSATION")])
        for one in self._pick(Operation.objects.filter(category__in=TO_NUCLEA, transfer__state="SETTLED")):
            amount = one.amount // 3 if kind == "offset" else one.amount
            if self._do(kind, one, corrections.correct, one.pk, nature=nature, reason="OTHER", amount=amount):
                self.tally.taken_back += amount

    def _replay(self):
        for letter in self._pick(rail.open_dead_letters()):
            self._do("replay", letter, dead_letters.replay, letter.pk)

    def _retransmit(self):
        for file in self._pick(File.objects.filter(direction="outbound")):
            self._do("retransmit", file, recovery.retransmit, file.pk)

    def _recover(self):
        service = self.random.choice([recovery.resend, recovery.resend, recovery.poll_again])
        self._do("recover", service.__name__, service)

    def _switch(self):
        transport = self.random.choice(
            sorted({"directory", "rest", "manual"} - {Institution.current().transport})
        )
        self._do("switch transport", transport, controls.switch_transport, transport, reason="An outage.")

    def _rotate(self):
        if self.world.custody.is_running and self.world.certificates < 3:
            self.world.note("rotate")
            self.world.rotate()

    def _lift_holds(self):
        late = Operation.objects.filter(state=State.SUSPENDUE, validated_at=None, category__in=TO_NUCLEA)
        # Resuming would reject these for their date, so they are cancelled, and the tally knows.
        for one in late.filter(payment_date__lt=self.world.now.date()).order_by("pk"):
            if not self._do("cancel", one, preparation.cancel, [one.pk], reason="WRONG_DATE"):
                return
            self._drop(one)
        for block in MerchantBlock.objects.filter(lifted_at=None):
            self._do("unblock", "", holds.unblock, block, reason="CLEARED")
        standing = Hold.objects.filter(lifted_at=None, operation__state=State.SUSPENDUE)
        for hold in standing.order_by("operation", "origin"):
            ids = [hold.operation_id]
            self._do("resume", hold.operation, holds.resume, ids, origin=hold.origin, reason="CLEARED")

    def _prepare(self):
        for one in selectors.awaiting_account().order_by("pk"):
            self._do("fill", one, preparation.fill, one.pk, read_account(ACCOUNT))
        held = Operation.objects.filter(state=State.GARNIE, hold=True)
        for one in (held | selectors.awaiting_approval()).order_by("pk"):
            second = OPERATOR if one.author == APPROVER.person else APPROVER
            self._do("validate", one, preparation.validate, [one.pk], actor=second)

    def _regularise(self, case):
        original, chance = case.operation, self.random.random()
        if case.nature != Nature.REGULARISATION:
            # Its adjustment was held by a block, and then rejected for its date.
            self._do("reissue", case.amount, plans.reissue, case.pk)
        elif chance < 0.25:
            if self._do("waive", original.amount, plans.waive, case.pk, reason="OTHER", actor=APPROVER):
                self.tally.debts[original.amount].dropped = True
        else:
            account = read_account(OTHER_ACCOUNT) if chance < 0.4 else None
            self._do("reissue", original.amount, plans.reissue, case.pk, account=account)

    def _unpark(self, transfer):
        unparked = self._do("unpark", transfer.amount, parking.unpark, [transfer.pk], reason="Mended.")
        give_up = unparked and transfer.category == "DOMICILE" and self.random.random() < 0.5
        if give_up and self._do("decline notice", transfer.nuliquid, answers.decline, transfer.pk, code="06"):
            self.tally.declined.add(transfer.nuliquid)

    def _numbers_at_nuclea(self):
        return {batch["name"]: batch["number"] for batch in self.world.simulator.ledger()["batches"]}

    def _ask_nuclea(self, file):
        """Two people record what Núclea tells them."""
        numbers = self._numbers_at_nuclea()
        # The ledger names no file of answers, so only their silence after the faults shows that one is lost.
        if file.category == "DOMICILE" and self.world.is_faulty:
            return
        said = {"outcome": "received" if file.name in numbers else "not_received", "evidence": "By phone."}
        if file.name in numbers and file.transport == "rest":
            said["receipt"] = numbers[file.name]
        if file.name not in numbers:
            for letter in rail.open_dead_letters().filter(file__name__startswith=file.name):
                self._do("resolve", letter, dead_letters.resolve, letter.pk, reason="It was a refusal.")
        if self.world.ask(attestations.propose, file.pk, actor=OPERATOR, **said):
            proposed = rail.proposed_attestations().last()
            self._do(f"attest {said['outcome']}", file, attestations.approve, proposed, actor=APPROVER)
