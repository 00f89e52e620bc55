"""Clearing cycles and their deadlines."""

from datetime import time, timedelta

from slc.settings.environment import env

# The number (`NumSeqCicloLiquid`) of the cycle in which Núclea clears each product.
SLC_CYCLE_NUMBERS = {
    "CREDIT": env.whole("SLC_CREDIT_CYCLE", default=1),
    "DEBIT": env.whole("SLC_DEBIT_CYCLE", default=2),
}
# The hour of the settlement date from which a missing confirmation or result is flagged.
SLC_CONFIRMATION_DEADLINE = env.read(
    "SLC_CONFIRMATION_DEADLINE", time.fromisoformat, "an hour such as 08:30", default="20:00"
)
# How long a position waits for the returns, or the preview, that should have come before it.
SLC_POSITION_GRACE = timedelta(minutes=env.whole("SLC_POSITION_GRACE_MINUTES", default=120))
# Whether a bilateral divergence is reported to Núclea at once. Otherwise staff report each one.
SLC_DISPUTE_AUTOMATICALLY = env.flag("SLC_DISPUTE_AUTOMATICALLY", default=True)
# The code (`TpDivgcLinhaBilat`) that SLC0002 gives each disputed line.
SLC_DISPUTE_CODE = env.whole("SLC_DISPUTE_CODE", default=1)
