from datetime import datetime
from itertools import islice
from typing import Any

from rest_framework import serializers

from slc.kernel import clock
from slc.kernel.api.fields import misnamed
from slc.kernel.api.parsers import MAX_MEMBERS


class Deciding(serializers.Serializer):
    # A body whose `decisive` field, when left out, chooses what is done. Other names are ignored, as clients
    # rely on, unless one holds that choice: `{"status": "FAILED"}` must not be taken for "paid".
    # Not a docstring, which the published schema would show for each subclass.

    decisive: str

    def to_internal_value(self, data: Any) -> Any:
        values = super().to_internal_value(data)
        if data.get(self.decisive) is None:
            for name in islice((name for name in data if name not in self.fields), MAX_MEMBERS):
                if self.chooses_otherwise(name, data[name]):
                    raise misnamed(name, self.decisive)
        return values

    def chooses_otherwise(self, name: str, value: Any) -> bool:
        if not isinstance(value, str):
            return False
        field = self.fields[self.decisive]
        try:
            choice = field.to_internal_value(value.upper())
        except serializers.ValidationError:
            return False
        # An instant defaults to now.
        return bool(choice > clock.now() if isinstance(choice, datetime) else choice != field.default)
