from collections.abc import Callable
from typing import Any

import django_filters as filters
from django.db import transaction
from django.http import HttpResponse
from django.urls import path
from django.utils.translation import gettext as _
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.generics import get_object_or_404
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.routers import SimpleRouter
from rest_framework.views import APIView

from operations.api import shapes
from operations.rail import answers, dead_letters, manual, parking, recovery, selectors
from operations.rail.models import DeadLetter, File
from operations.rail.schedule import WindowState
from slc.kernel import clock
from slc.kernel.access import actors
from slc.kernel.access.roles import Scope
from slc.kernel.api.deciding import Deciding
from slc.kernel.api.fields import AmountField, CodeField
from slc.kernel.api.filtering import check_filters
from slc.kernel.api.views import ScopedViewSet, attachment, checked

_BYTES = {(200, "application/octet-stream"): OpenApiTypes.BINARY}


class NoteSerializer(serializers.Serializer):
    reason = serializers.CharField(max_length=500, default="OTHER", help_text="Kept in the audit trail.")


class DeclineSerializer(serializers.Serializer):
    failure_code = CodeField(answers.FAILURE_CODES)


class UnparkingSerializer(Deciding, NoteSerializer):
    decisive = "failure_code"
    failure_code = CodeField(
        answers.FAILURE_CODES,
        required=False,
        help_text="For a domicile notice: answer this instead of trying again.",
    )


class WindowSerializer(serializers.Serializer):
    category = serializers.CharField()
    state = serializers.ChoiceField(WindowState.choices)
    paused = serializers.BooleanField()
    opens_at = serializers.DateTimeField(source="span.opens_at", allow_null=True)
    cutoff_at = serializers.DateTimeField(source="span.cutoff_at", allow_null=True)
    settlement_date = serializers.DateField(source="span.settlement_date", allow_null=True)


class WindowQuery(serializers.Serializer):
    category = serializers.CharField(required=False)
    state = serializers.CharField(required=False)


class WindowPageSerializer(serializers.Serializer):
    results = WindowSerializer(many=True)
    next = serializers.CharField(allow_null=True)


class FileSerializer(serializers.ModelSerializer):
    total = AmountField()

    class Meta:
        model = File
        fields = [
            *("id", "name", "direction", "kind", "category", "transport", "state", "records", "total"),
            *("settlement_date", "sha256", "certificate", "answers", "error", "created_at"),
        ]


class DeadLetterSerializer(serializers.ModelSerializer):
    name = serializers.CharField(source="file.name")

    class Meta:
        model = DeadLetter
        fields = ["id", "file", "name", "state", "cause", "detail", "records", "resolution", "created_at"]


class FileFilter(filters.FilterSet):
    class Meta:
        model = File
        fields = ["name", "direction", "state", "kind", "category", "settlement_date"]


class WindowsView(APIView):
    """Each product's window as of now. The times are those of the running window, or else the next."""

    read_scope = (Scope.OPERATIONS_READ, Scope.RAIL_READ)

    @extend_schema(operation_id="windows_list", parameters=[WindowQuery], responses=WindowPageSerializer)
    def get(self, request: Request) -> Response:
        check_filters(request.query_params, WindowQuery().fields)
        wanted = checked(WindowQuery, request.query_params).items()
        rows = WindowSerializer(selectors.windows(now=clock.now()), many=True).data
        return Response({"results": [row for row in rows if wanted <= row.items()], "next": None})


class FileViewSet(ScopedViewSet):
    """Everything that left for Núclea or came from it."""

    queryset = File.objects.all()
    serializer_class = FileSerializer
    filterset_class = FileFilter
    read_scope = Scope.RAIL_READ
    write_scope = Scope.RAIL_OPERATE

    @extend_schema(responses=_BYTES)
    @action(detail=True)
    def content(self, request: Request, pk: str) -> HttpResponse:
        """The original bytes."""
        file = self.get_object()
        return attachment(manual.download(file.pk, actor=self.actor, now=clock.now()), file.name)

    @extend_schema(request=None, responses={202: FileSerializer})
    @action(["post"], detail=True)
    def retransmit(self, request: Request, pk: str) -> Response:
        """Offer the same bytes again, under the same name, as soon as the window is open."""
        recovery.retransmit(self.get_object().pk, actor=self.actor, now=clock.now())
        return Response(self.retrieve(request).data, 202)


class DeadLetterViewSet(ScopedViewSet):
    """What arrived and could not be processed. Nothing deletes one."""

    queryset = DeadLetter.objects.select_related("file").defer("file__content", "file__members")
    serializer_class = DeadLetterSerializer
    filterset_fields = ["state", "cause"]
    read_scope = Scope.RAIL_READ
    write_scope = Scope.RAIL_OPERATE

    @extend_schema(responses=_BYTES)
    @action(detail=True)
    def content(self, request: Request, pk: str) -> HttpResponse:
        """The original bytes."""
        file = self.get_object().file
        return attachment(manual.download(file.pk, actor=self.actor, now=clock.now()), file.name)

    @extend_schema(request=None, responses={202: DeadLetterSerializer})
    @action(["post"], detail=True)
    def replay(self, request: Request, pk: str) -> Response:
        """Have a worker process it again. It ends `replayed`, or `open` with the new cause."""
        dead_letters.replay(self.get_object().pk, actor=self.actor, now=clock.now())
        return Response(self.retrieve(request).data, 202)

    @extend_schema(request=NoteSerializer)
    @action(["post"], detail=True)
    def resolve(self, request: Request, pk: str) -> Response:
        """Close it without processing it."""
        letter = self.get_object()
        dead_letters.resolve(
            letter.pk, **checked(NoteSerializer, request.data), actor=self.actor, now=clock.now()
        )
        return self.retrieve(request)


class OperationCommand(APIView):
    write_scope = Scope.RAIL_OPERATE
    body: type[serializers.Serializer]

    def post(self, request: Request, id: str) -> Response:
        operation, actor = get_object_or_404(shapes.with_rail(), pk=id), actors.of(request)
        with transaction.atomic():
            values = checked(self.body, request.data)
            if "reason" in values:
                parking.unpark([operation.pk], reason=values["reason"], actor=actor, now=clock.now())
            if "failure_code" in values:
                answers.decline(operation.pk, code=values["failure_code"], actor=actor, now=clock.now())
        return Response(shapes.show(shapes.with_rail().get(pk=id), actor))


@extend_schema(request=UnparkingSerializer, responses=shapes.OperationSerializer)
class UnparkView(OperationCommand):
    """Put a parked operation back in the queue. Its count of attempts is kept."""

    body = UnparkingSerializer


@extend_schema(request=DeclineSerializer, responses=shapes.OperationSerializer)
class DeclineView(OperationCommand):
    """Give up a queued domicile notice, and answer Núclea with a failure code."""

    body = DeclineSerializer


class RecoveryView(APIView):
    """Wake a worker to do this again now. It is safe to call twice, and while a tick runs."""

    write_scope = Scope.RAIL_OPERATE
    service: Callable[..., Any] | None = None

    @extend_schema(request=None, responses={202: OpenApiTypes.OBJECT})
    def post(self, request: Request) -> Response:
        assert self.service is not None
        self.service(actor=actors.of(request), now=clock.now())
        return Response({"detail": _("A worker has been woken.")}, 202)


router = SimpleRouter()
router.register("files", FileViewSet)
router.register("dead-letters", DeadLetterViewSet)

urlpatterns = [
    path("windows/", WindowsView.as_view(), name="windows"),
    path("operations/<uuid:id>/unpark/", UnparkView.as_view(), name="operation-unpark"),
    path("operations/<uuid:id>/decline/", DeclineView.as_view(), name="operation-decline"),
    path(
        "recovery/dispatch/", RecoveryView.as_view(service=recovery.dispatch_again), name="recovery-dispatch"
    ),
    path("recovery/resend/", RecoveryView.as_view(service=recovery.resend), name="recovery-resend"),
    path("recovery/poll/", RecoveryView.as_view(service=recovery.poll_again), name="recovery-poll"),
    *router.urls,
]
