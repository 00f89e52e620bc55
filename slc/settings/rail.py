"""The rail: how files travel, and how long it waits."""

from slc.settings.environment import env

# `directory`, `rest` or `manual`. Staff can switch it in the admin, with no restart.
SLC_TRANSPORT = env.choice("SLC_TRANSPORT", ("directory", "rest", "manual"), default="directory")
# The folder that the file-transfer agent serves. It holds `outbound/` and `inbound/`.
SLC_EXCHANGE_DIR = env.str("SLC_EXCHANGE_DIR", default="")
# The base address of Núclea's REST API, ending in `/api`.
SLC_NUCLEA_URL = env.str("SLC_NUCLEA_URL", default="")
# A PEM file with a TLS client certificate and its key, if Núclea asks for one. Not the signing key.
SLC_NUCLEA_CLIENT_CERT = env.str("SLC_NUCLEA_CLIENT_CERT", default="")
# A PEM file of the roots to trust for Núclea's TLS, instead of the system's.
SLC_NUCLEA_CA_BUNDLE = env.str("SLC_NUCLEA_CA_BUNDLE", default="")
# Where the domicile bank takes credits, and the bearer credential that it expects.
SLC_DOMICILE_URL = env.str("SLC_DOMICILE_URL", default="")
SLC_DOMICILE_CREDENTIAL = env.credential("SLC_DOMICILE_CREDENTIAL")
# Whole business days with no domicile notice after which operators are told. 0 turns that off.
SLC_DOMICILE_SILENCE_DAYS = env.whole("SLC_DOMICILE_SILENCE_DAYS", default=2)
# Consecutive definite refusals that park an operation.
SLC_TRANSMISSION_BUDGET = env.whole("SLC_TRANSMISSION_BUDGET", default=20)
# The most payments in one file.
SLC_RECORDS_PER_FILE = env.whole("SLC_RECORDS_PER_FILE", default=50_000, least=1)
# How long a file may go unanswered before it alerts and is probed.
SLC_SILENCE_MINUTES = env.whole("SLC_SILENCE_MINUTES", default=30)
# The envelope's version on the acquirer's leg, and on the RSFN (domicile answers and messages).
SLC_ENVELOPE_VERSION = env.choice("SLC_ENVELOPE_VERSION", (2, 3), default=2)
SLC_RSFN_ENVELOPE_VERSION = env.choice("SLC_RSFN_ENVELOPE_VERSION", (2, 3), default=3)
# `CodMoeda` in files, and in REST requests.
SLC_FILE_CURRENCY = env.str("SLC_FILE_CURRENCY", default="790")
SLC_REST_CURRENCY = env.str("SLC_REST_CURRENCY", default="001")
# A folder of XSDs. What is sent or received is checked against the one that bears its name, if any.
SLC_XSD_DIR = env.str("SLC_XSD_DIR", default="")
