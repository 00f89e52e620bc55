"""What was asked for and what was delivered, kept apart from the product. It imports none of it.

Each debt has an amount of its own. So the simulator's ledger is read by amount, without the product's control
numbers, and an original and its reissues count as one debt.
"""

from collections import Counter
from dataclasses import dataclass, field

PAID_BY_NUCLEA = ("CREDIT", "DEBIT", "ANTICIPATION")


def centavos(text):
    return int(text.replace(".", ""))


def reais(amount):
    return f"{amount // 100}.{amount % 100:02}"


@dataclass
class Debt:
    reference: str
    category: str
    # True once it is rejected, cancelled, withdrawn or waived. None if its whole collective was withdrawn,
    # which stops only what has not left.
    dropped: bool | None = False


@dataclass
class Tally:
    # By amount, in centavos.
    debts: dict[int, Debt] = field(default_factory=dict)
    # By reference: how many rows each collective had, and how many of them were unsound.
    collectives: dict[str, tuple[int, int]] = field(default_factory=dict)
    # The name and SHA-256 of each file that Núclea put in the inbound folder.
    delivered: set[tuple[str, str]] = field(default_factory=set)
    # The NUliquids of the notices that staff gave up.
    declined: set[str] = field(default_factory=set)
    # What staff asked to take back from merchants.
    taken_back: int = 0
    # The amounts of the debts that something false was said of. `lies.py` judges what those are paid over.
    lied_about: set[int] = field(default_factory=set)

    def owe(self, amount, reference, category, *, dropped=False):
        assert amount not in self.debts
        self.debts[amount] = Debt(reference, category, dropped)

    def faults(self, ledger, *, finished):
        """Yield each way in which the ledger differs. Until `finished`, a debt may still be unpaid."""
        paid = Counter(centavos(payment["amount"]) for payment in ledger["payments"])
        for amount in paid.keys() - self.debts.keys():
            yield f"paid, and never asked for: {reais(amount)}"
        for amount, debt in self.debts.items():
            payable = debt.category in PAID_BY_NUCLEA
            if paid[amount] and amount in self.lied_about:
                continue
            if paid[amount] > 1:
                yield f"paid twice: {debt.reference}"
            elif paid[amount] and (debt.dropped or not payable):
                yield f"paid, though it was not to be: {debt.reference}"
            elif finished and payable and debt.dropped is False and not paid[amount]:
                yield f"never paid: {debt.reference}"
        yield from self._faults_of_notices(ledger, finished)

    def _faults_of_notices(self, ledger, finished):
        credited = Counter((credit["nuliquid"], credit["amount"]) for credit in ledger["credits"])
        for notice in ledger["notices"]:
            key, answer = notice["nuliquid"], notice["occurrence"]
            times, due = credited.pop((key, notice["amount"]), 0), int(key not in self.declined)
            if times > due or (finished and times < due):
                yield f"credited {times} times, not {due}: notice {key}"
            if (finished or answer not in ("", "01")) and answer != ("00" if times else "06"):
                yield f"credited {times} times and answered '{answer}': notice {key}"
        for key, amount in credited:
            yield f"credited, and never notified: {key} {amount}"
