"""CJUR's webhook, and the Hub."""

from slc.settings.environment import env

# The secrets with which CJUR may sign, separated by commas: two during a rotation. With none, all get 401.
SLC_CJUR_SECRETS = env.entries("SLC_CJUR_SECRETS")
# Attempts at one court event before it stops and alerts. Twelve take about five hours.
SLC_CJUR_MAX_ATTEMPTS = env.whole("SLC_CJUR_MAX_ATTEMPTS", default=12, least=1)
# Whole working days with no movement after which the legal team is told. 0 turns that off.
SLC_CJUR_SILENCE_DAYS = env.whole("SLC_CJUR_SILENCE_DAYS", default=2)
# The Hub's base address; effects are posted to `efeitos` under it. Unset, they are only simulated.
SLC_HUB_URL = env.str("SLC_HUB_URL", default="")
# The service credential, sent to the Hub as a bearer token. Required with an address.
SLC_HUB_CREDENTIAL = env.credential("SLC_HUB_CREDENTIAL", required=bool(SLC_HUB_URL))
