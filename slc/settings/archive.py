"""The write-once archive, which lets a restored database catch up without paying twice."""

import json

from slc.settings.environment import env

# An existing folder that every web process and worker reaches, and that is not lost with the database.
SLC_ARCHIVE_DIR = env.str("SLC_ARCHIVE_DIR", default="")
# The dotted path of a Django storage to use instead of that folder, and its options as a JSON object.
SLC_ARCHIVE_STORAGE = env.str("SLC_ARCHIVE_STORAGE", default="")
SLC_ARCHIVE_OPTIONS = env.read("SLC_ARCHIVE_OPTIONS", json.loads, "a JSON object", default="{}")
