import re
from contextlib import suppress
from typing import Any

import django_filters as filters
from django_filters.utils import get_model_field
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from operations import corrections, holds, intake, plans, preparation
from operations.api import shapes
from operations.choices import HoldOrigin, Nature, Reason
from operations.models import Operation
from operations.orders import REFERENCE_LENGTH, read_account, read_document, read_order
from slc.kernel import clock
from slc.kernel.access.roles import Scope
from slc.kernel.api.deciding import Deciding
from slc.kernel.api.fields import AmountField, CodeField
from slc.kernel.api.views import ScopedViewSet, checked


class ReasonSerializer(serializers.Serializer):
    reason = CodeField(Reason.choices)


class SuspensionSerializer(ReasonSerializer):
    origin = CodeField(HoldOrigin.choices)


class ResumptionSerializer(SuspensionSerializer):
    reason = CodeField(Reason.choices, default=Reason.OTHER)


class CorrectionSerializer(ReasonSerializer):
    nature = CodeField(Nature.choices)
    amount = AmountField(required=False, help_text="What a `COMPENSATION` takes back.")
    reference = serializers.CharField(
        max_length=REFERENCE_LENGTH,
        required=False,
        allow_blank=True,
        allow_null=True,
        help_text="The idempotency key. Without it, a `COMPENSATION` sent twice takes back twice.",
    )


class FillingSerializer(serializers.Serializer):
    account = shapes.AccountSerializer()


_STATUS_NAMES = ("status", "state", "result", "resultado", "situacao", "estado")
_NOT_PAID = re.compile(
    r"fail|falh|err|refus|recus|reje|return|devol|declin|cancel|pend|unpaid|not[ _]|n[aã]o[ _]", re.IGNORECASE
)


class SettlementSerializer(Deciding):
    decisive = "outcome"
    outcome = CodeField(["SETTLED", "FAILED"], default="SETTLED")

    def chooses_otherwise(self, name: str, value: Any) -> bool:
        unpaid = value is False and name in ("paid", "settled", "success")
        reported = name.lower() in _STATUS_NAMES and isinstance(value, str) and bool(_NOT_PAID.match(value))
        return unpaid or reported or super().chooses_otherwise(name, value)


class ChainSerializer(serializers.Serializer):
    results = shapes.OperationSerializer(many=True)


class DocumentFilter(filters.CharFilter):
    """A CPF or CNPJ, with or without punctuation, as requests take it."""

    def filter(self, qs: Any, value: str) -> Any:
        # One that is not valid finds nothing, unless a notice from Núclea carried it.
        with suppress(ValueError):
            value = read_document(value)
        return super().filter(qs, value)


# By the relation, since this package may not import the rail.
_RAIL_STATES = get_model_field(Operation, "transfer__state").choices


class OperationFilter(filters.FilterSet):
    merchant_document = DocumentFilter()
    collective = filters.UUIDFilter("collective_id")
    case = filters.UUIDFilter("case_id")
    rail_state = filters.ChoiceFilter("transfer__state", choices=_RAIL_STATES)
    nuliquid = filters.CharFilter("transfer__nuliquid")
    control_number = filters.CharFilter("transfer__control_number")
    file = filters.NumberFilter("transfer__file_id", min_value=0, max_value=2**63 - 1, decimal_places=0)

    class Meta:
        model = Operation
        fields = ["reference", "state", "category", "scheme", "payment_date", "merchant_document"]


def command(request: Any, scope: Any = Scope.OPERATIONS_WRITE) -> Any:
    """Declare a POST on one operation, which answers with the operation."""
    described = extend_schema(request=request, responses=shapes.OperationSerializer)
    return lambda method: described(action(["post"], detail=True, write_scope=scope)(method))


_EITHER_HOLD = tuple(holds.SCOPES.values())


class OperationViewSet(ScopedViewSet):
    """Payments, from `initiee` to `close`."""

    queryset = shapes.with_rail()
    serializer_class = shapes.OperationSerializer
    filterset_class = OperationFilter
    read_scope = Scope.OPERATIONS_READ
    write_scope = Scope.OPERATIONS_WRITE
    refuses_unknown_fields = True

    @extend_schema(
        request=shapes.OrderSerializer, responses=dict.fromkeys([201, 200], shapes.OperationSerializer)
    )
    def create(self, request: Request) -> Response:
        """Take an operation: 201 when new, 200 for the same request again, 409 for a different one."""
        taken = intake.submit(read_order(request.data), origin=intake.Origin.of(self.actor), now=clock.now())
        if taken.written:
            return Response(shapes.show_with(*taken.written, self.actor), 201)
        return self._answer(taken.id)

    @command(FillingSerializer)
    def fill(self, request: Request, pk: str) -> Response:
        """Give its account to an operation that came without one."""
        operation = self.get_object()
        account = request.data.get("account", request.data) if isinstance(request.data, dict) else None
        preparation.fill(operation.pk, read_account(account), actor=self.actor, now=clock.now())
        return self._answer(pk)

    @command(None, (Scope.OPERATIONS_WRITE, Scope.APPROVE))
    def validate(self, request: Request, pk: str) -> Response:
        """Validate a held operation. Over the approval limit it takes an approver who is not its author."""
        preparation.validate(self._one(), actor=self.actor, now=clock.now())
        return self._answer(pk)

    @command(ReasonSerializer)
    def cancel(self, request: Request, pk: str) -> Response:
        """Cancel an operation that was never validated."""
        preparation.cancel(
            self._one(), **checked(ReasonSerializer, request.data), actor=self.actor, now=clock.now()
        )
        return self._answer(pk)

    @command(SuspensionSerializer, _EITHER_HOLD)
    def suspend(self, request: Request, pk: str) -> Response:
        """Hold an operation that has not left. Origin `CONFORMITE` needs the compliance scope."""
        holds.suspend(
            self._one(), **checked(SuspensionSerializer, request.data), actor=self.actor, now=clock.now()
        )
        return self._answer(pk)

    @command(ResumptionSerializer, _EITHER_HOLD)
    def resume(self, request: Request, pk: str) -> Response:
        """Lift the hold of that origin."""
        holds.resume(
            self._one(), **checked(ResumptionSerializer, request.data), actor=self.actor, now=clock.now()
        )
        return self._answer(pk)

    @command(CorrectionSerializer)
    def correct(self, request: Request, pk: str) -> Response:
        """Open a correction case. Find it at `corrections/?operation=`."""
        [operation_id] = self._one()
        values = checked(CorrectionSerializer, request.data)
        corrections.correct(operation_id, **values, actor=self.actor, now=clock.now())
        return self._answer(pk)

    @command(SettlementSerializer)
    def settle(self, request: Request, pk: str) -> Response:
        """Report the outcome of an operation that settles outside Núclea."""
        ids, outcome = self._one(), checked(SettlementSerializer, request.data)["outcome"]
        corrections.settle(ids, paid=outcome == "SETTLED", actor=self.actor, now=clock.now())
        return self._answer(pk)

    @extend_schema(responses=ChainSerializer)
    @action(detail=True)
    def chain(self, request: Request, pk: str) -> Response:
        """Every operation that corrections tie to this one, from the first cause onwards."""
        return Response({"results": [shapes.show(one, self.actor) for one in plans.chain(self.get_object())]})

    def _one(self) -> list[Any]:
        return [self.get_object().pk]

    def _answer(self, pk: Any) -> Response:
        return Response(shapes.show(shapes.with_rail().get(pk=pk), self.actor))
