from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from cjur import comparing, configuring, processing, reviews, selectors, trials
from cjur.api import filters, serializers
from cjur.models import Configuration, Delivery, Processing
from slc.kernel import clock
from slc.kernel.access.roles import Scope
from slc.kernel.api.parsers import peek
from slc.kernel.api.views import ScopedViewSet, checked
from slc.kernel.errors import NotFound


class CjurViewSet(ScopedViewSet):
    read_scope = Scope.CJUR_READ
    write_scope = Scope.CJUR_MANAGE
    lookup_value_regex = "[0-9]{1,18}"


class ProcessingViewSet(CjurViewSet):
    """The treatment of each CJUR event. No route answers a movement's text."""

    queryset = selectors.processings().prefetch_related("effects")
    serializer_class = serializers.ProcessingSerializer
    filterset_class = filters.ProcessingFilter

    @extend_schema(request=None)
    @action(detail=True, methods=["post"], url_path="reprocessar")
    def retry(self, request: Request, pk: str) -> Response:
        """Give a failed processing a new set of attempts."""
        chosen = Processing.objects.filter(pk=self.get_object().pk)
        processing.retry(chosen, actor=self.actor, now=clock.now())
        return self.retrieve(request)

    @extend_schema(request=serializers.DecisionSerializer)
    @action(detail=True, methods=["post"], url_path="revisar")
    def decide(self, request: Request, pk: str) -> Response:
        """Confirm or overrule the classification."""
        chosen, data = self.get_object(), checked(serializers.DecisionSerializer, request.data)
        asked = {"note": data["motivo"], "seen": data["tipo_visto"]}
        reviews.decide(chosen.pk, data["tipo"], **asked, actor=self.actor, now=clock.now())
        return self.retrieve(request)


class DeliveryViewSet(CjurViewSet):
    """Each authentic request to the webhook, refused ones too."""

    queryset = Delivery.objects.defer("body")
    serializer_class = serializers.DeliverySerializer
    filterset_class = filters.DeliveryFilter


class ConfigurationViewSet(CjurViewSet):
    """The versions of each configuration family."""

    queryset = Configuration.objects.all()
    serializer_class = serializers.ConfigurationSerializer
    filterset_class = filters.ConfigurationFilter

    @extend_schema(responses={201: serializers.ConfigurationSerializer})
    def create(self, request: Request) -> Response:
        """Draft a version."""
        data = checked(serializers.ConfigurationSerializer, request.data)
        created = configuring.draft(**data, actor=self.actor, now=clock.now())
        return Response(self.get_serializer(created).data, status=201)

    @extend_schema(request=None, responses=serializers.TrialSerializer)
    @action(detail=True, methods=["post"], url_path="testar")
    def try_out(self, request: Request, pk: str) -> Response:
        """Show what this version would change in the latest events. Nothing is stored."""
        return Response(serializers.TrialSerializer(trials.try_out(self.get_object(), now=clock.now())).data)

    @extend_schema(responses=serializers.ComparisonSerializer)
    @action(detail=True, url_path="diferencas")
    def differences(self, request: Request, pk: str) -> Response:
        """What this version would change in the one in force."""
        proposed = self.get_object()
        current = configuring.in_force(proposed.family)
        comparison = {"versao_vigente": current.version, "diferencas": comparing.compare(current, proposed)}
        return Response(serializers.ComparisonSerializer(comparison).data)

    @extend_schema(request=serializers.PublicationSerializer)
    @action(detail=True, methods=["post"], url_path="publicar")
    def publish(self, request: Request, pk: str) -> Response:
        """Put a draft in force."""
        draft = self.get_object()
        sent = peek(request, strict=True, single=["versao_vigente"])
        data = checked(serializers.PublicationSerializer, sent)
        configuring.publish(
            draft, seen=str(data.get("versao_vigente", "")), actor=self.actor, now=clock.now()
        )
        return self.retrieve(request)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"], url_path="reverter")
    def roll_back(self, request: Request, pk: str) -> Response:
        """Withdraw the version in force, and answer the one that returns."""
        restored = configuring.roll_back(self.get_object(), actor=self.actor, now=clock.now())
        return Response(self.get_serializer(restored).data)


class ProcessView(APIView):
    """A process's sentences. The number is taken with or without punctuation."""

    read_scope = Scope.CJUR_READ

    @extend_schema(responses=serializers.ProcessSerializer)
    def get(self, request: Request, cnj: str) -> Response:
        number = filters.checked_number(cnj)
        if not Processing.objects.filter(cnj=number).exists():
            raise NotFound(_("No event of this process has arrived."))
        process = {
            "cnj": number,
            "sentenca": selectors.prevailing_sentence(number),
            "sentencas": selectors.sentences_of(number),
        }
        return Response(serializers.ProcessSerializer(process).data)


class OverviewView(APIView):
    """The figures of the overview (Visão Geral)."""

    read_scope = Scope.CJUR_READ

    @extend_schema(responses=serializers.OverviewSerializer)
    def get(self, request: Request) -> Response:
        return Response(serializers.OverviewSerializer(selectors.overview(now=clock.now())).data)
