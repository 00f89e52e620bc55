"""`collectives/`, `imports/`, `anomalies/` and `allotments/`."""

from collections.abc import Callable, Mapping
from typing import IO, Any

from django.http import HttpResponseBase
from django.urls import path
from django.utils.translation import gettext as _
from django_filters import rest_framework as filters
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import PolymorphicProxySerializer, extend_schema
from rest_framework.decorators import action
from rest_framework.parsers import BaseParser, MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.routers import SimpleRouter
from rest_framework.views import APIView

from operations.api.operations import SettlementSerializer
from operations.collectives import anomalies, downloads, imports, launching, requests, selectors, sweeps
from operations.collectives import serializers as shapes
from operations.collectives.choices import Kind
from operations.collectives.models import Allotment, Anomaly, Collective
from operations.collectives.spreadsheets import reading
from slc.kernel import clock, exports
from slc.kernel.access import actors
from slc.kernel.access.roles import Scope
from slc.kernel.api.parsers import declared_size, one_value_each, peek, refuse_past
from slc.kernel.api.views import ScopedViewSet, checked
from slc.kernel.errors import Invalid

_FILE = {(200, media.partition(";")[0]): OpenApiTypes.BINARY for _write, media in exports.FORMATS.values()}
_ANY_KIND = PolymorphicProxySerializer(
    "AnyCollective", list(shapes.REQUESTS.values()), resource_type_field_name=None
)
_bare_action = extend_schema(request=None, responses=shapes.CollectiveSerializer)


class RowsParser(BaseParser):
    media_type = "application/json"

    def parse(
        self, stream: IO[Any], media_type: str | None = None, parser_context: Mapping[str, Any] | None = None
    ) -> Any:
        refuse_past(declared_size((parser_context or {})["request"]), megabytes=requests.MAX_MEGABYTES)
        return requests.split(stream.read())


def _answer(collective: Collective, created: bool = False) -> Response:
    return Response(shapes.CollectiveSerializer(collective).data, status=202 if created else 200)


class CollectiveViewSet(ScopedViewSet):
    """Batches, imports, distributions and exchanges. In `done`, expected = processed + anomalies."""

    read_scope = Scope.OPERATIONS_READ
    write_scope = Scope.OPERATIONS_WRITE
    queryset = Collective.objects.prefetch_related("sweeps")
    serializer_class = shapes.CollectiveSerializer
    filterset_fields = ["reference", "kind", "state", "instrument", "instrument_event"]
    refuses_unknown_fields = True

    def get_parsers(self) -> list[BaseParser]:
        return super().get_parsers() if self.detail else [RowsParser()]

    @extend_schema(request=_ANY_KIND, responses=dict.fromkeys([200, 202], shapes.CollectiveSerializer))
    def create(self, request: Request) -> Response:
        """Launch a collective: 202 when new, 200 for the same one again, 409 for a different one."""
        kind = checked(shapes.KindRequest, request.data)["kind"]
        asked = checked(shapes.REQUESTS[kind], request.data)
        call: dict[str, Any] = {"actor": self.actor, "now": clock.now()}
        if kind == Kind.BATCH:
            return _answer(*launching.submit_batch(asked["reference"], asked["operations"], **call))
        reference, holders = asked.pop("reference"), asked.pop("holders")
        call |= {name: asked.pop(name) for name in ("kind", "instrument", "event")}
        if "payment_date" in asked:
            asked["payment_date"] = asked["payment_date"].isoformat()
        return _answer(*launching.submit_for_instrument(reference, holders, terms=asked, **call))

    @_bare_action
    @action(detail=True, methods=["post"])
    def confirm(self, request: Request, pk: str) -> Response:
        """Go ahead with an import that a person uploaded in the admin."""
        return self._run(launching.confirm)

    @_bare_action
    @action(detail=True, methods=["post"], write_scope=Scope.APPROVE)
    def approve(self, request: Request, pk: str) -> Response:
        """Launch, as the second person, an import over the approval limit."""
        return self._run(launching.approve)

    @_bare_action
    @action(detail=True, methods=["post"], write_scope=(Scope.OPERATIONS_WRITE, Scope.APPROVE))
    def discard(self, request: Request, pk: str) -> Response:
        """End an import that was never launched."""
        return self._run(launching.discard)

    @extend_schema(request=shapes.WithdrawalRequest, responses=shapes.CollectiveSerializer)
    @action(detail=True, methods=["post"])
    def withdraw(self, request: Request, pk: str) -> Response:
        """Cancel or withdraw each of its operations that has not left. `sweeps` tells how many."""
        return self._run(sweeps.withdraw, **checked(shapes.WithdrawalRequest, request.data))

    @_bare_action
    @action(detail=True, methods=["post"])
    def settle(self, request: Request, pk: str) -> Response:
        """Report as paid its operations that settle outside Núclea. `sweeps` tells how many."""
        said = checked(SettlementSerializer, peek(request, strict=True, single=["outcome"]))
        if said["outcome"] != "SETTLED":
            raise Invalid(
                "outcome", _("A collective is only reported as paid. Report each unpaid operation.")
            )
        return self._run(sweeps.settle)

    @extend_schema(parameters=[shapes.RefusedRowsQuery], responses=_FILE)
    @action(detail=True, url_path="refused-rows")
    def refused_rows(self, request: Request, pk: str) -> HttpResponseBase:
        """The rows in anomaly, to mend and upload. It also needs `personal:read`."""
        extension = checked(shapes.RefusedRowsQuery, request.query_params)["format"]
        return downloads.refused_rows(self.get_object(), extension=extension, actor=self.actor)

    def _run(self, service: Callable[..., object], **arguments: Any) -> Response:
        collective_id = self.get_object().pk
        service(collective_id, actor=self.actor, now=clock.now(), **arguments)
        return _answer(Collective.objects.get(pk=collective_id))


class ImportView(APIView):
    write_scope = Scope.OPERATIONS_WRITE
    has_dry_run = True
    parser_classes = [MultiPartParser]

    @extend_schema(
        request=shapes.ImportRequest,
        responses={
            200: PolymorphicProxySerializer(
                "DryRunOrReplay", [shapes.DryRunSerializer, shapes.CollectiveSerializer], None
            ),
            202: shapes.CollectiveSerializer,
        },
    )
    def post(self, request: Request) -> Response:
        """Launch a spreadsheet as a collective, or with `dry_run` only tell what it holds."""
        # The form around the file takes a little more, and the file itself is measured exactly later.
        refuse_past(declared_size(request) - 65_536, megabytes=reading.MAX_MEGABYTES)
        asked = checked(shapes.ImportRequest, one_value_each(request.data, request.query_params))
        upload, actor, now = asked["file"], actors.of(request), clock.now()
        if asked["dry_run"]:
            return Response(shapes.DryRunSerializer(imports.dry_run(upload.file, now=now)).data)
        return _answer(
            *imports.receive(
                upload.file, name=upload.name, reference=asked["reference"], actor=actor, now=now
            )
        )


class TemplateView(APIView):
    read_scope = Scope.OPERATIONS_READ

    @extend_schema(responses=_FILE)
    def get(self, request: Request) -> HttpResponseBase:
        """An empty workbook with the columns of an import."""
        return downloads.template()


class OfCollective(filters.FilterSet):
    collective = filters.UUIDFilter()
    reference = filters.CharFilter()


class AnomalyFilter(OfCollective):
    class Meta:
        model = Anomaly
        fields = ["state", "cause"]


class AnomalyViewSet(ScopedViewSet):
    """The rows of collectives that were not entered, each with its number and its cause."""

    read_scope = Scope.OPERATIONS_READ
    write_scope = (Scope.OPERATIONS_WRITE, Scope.APPROVE)
    queryset = selectors.anomalies()
    serializer_class = shapes.AnomalySerializer
    filterset_class = AnomalyFilter

    @extend_schema(request=shapes.QualificationRequest, responses=shapes.AnomalySerializer)
    @action(detail=True, methods=["post"])
    def qualify(self, request: Request, pk: str) -> Response:
        """Say what became of the row."""
        anomaly = Anomaly.objects.filter(pk=self.get_object().pk)
        asked = checked(shapes.QualificationRequest, request.data)
        anomalies.qualify(anomaly, actor=self.actor, now=clock.now(), **asked)
        return Response(self.get_serializer(anomaly.get()).data)


class AllotmentViewSet(ScopedViewSet):
    """What exchanges took from each holder and gave them."""

    read_scope = Scope.OPERATIONS_READ
    queryset = Allotment.objects.all()
    serializer_class = shapes.AllotmentSerializer
    filterset_class = OfCollective


router = SimpleRouter()
router.register("collectives", CollectiveViewSet)
router.register("anomalies", AnomalyViewSet)
router.register("allotments", AllotmentViewSet)

urlpatterns = [
    path("imports/", ImportView.as_view(), name="imports"),
    path("imports/template/", TemplateView.as_view(), name="import-template"),
    *router.urls,
]
