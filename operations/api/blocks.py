from django_filters import FilterSet
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from operations import holds
from operations.api.operations import DocumentFilter, ReasonSerializer
from operations.models import MerchantBlock
from operations.orders import read_document
from slc.kernel import clock
from slc.kernel.access.roles import Scope
from slc.kernel.api.views import ScopedViewSet, checked


class BlockSerializer(serializers.ModelSerializer):
    class Meta:
        model = MerchantBlock
        fields = ["id", "document", "placed_at", "lifted_at"]


class BlockingSerializer(ReasonSerializer):
    document = serializers.CharField()

    def validate_document(self, value: str) -> str:
        try:
            return read_document(value)
        except ValueError as error:
            raise serializers.ValidationError(str(error)) from None


class BlockFilter(FilterSet):
    document = DocumentFilter()


class BlockViewSet(ScopedViewSet):
    """Compliance's blocks on merchants. Their reasons are read in the admin, and never here."""

    queryset = MerchantBlock.objects.all()
    serializer_class = BlockSerializer
    filterset_class = BlockFilter
    read_scope = write_scope = Scope.COMPLIANCE

    @extend_schema(request=BlockingSerializer, responses={201: BlockSerializer})
    def create(self, request: Request) -> Response:
        """Suspend what a merchant has waiting, and what comes for it later."""
        placed = holds.block(**checked(BlockingSerializer, request.data), actor=self.actor, now=clock.now())
        return Response(BlockSerializer(placed).data, 201)

    @extend_schema(request=ReasonSerializer)
    @action(["post"], detail=True)
    def lift(self, request: Request, pk: str) -> Response:
        """Lift a block, and resume what it suspended."""
        standing = self.get_object()
        holds.unblock(standing, **checked(ReasonSerializer, request.data), actor=self.actor, now=clock.now())
        return self.retrieve(request)
