"""`certificates/` and `nuclea-certificates/`. No route takes a private key."""

from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.routers import SimpleRouter

from custody import services
from custody.models import Certificate, NucleaCertificate
from slc.kernel import clock
from slc.kernel.access.roles import Scope
from slc.kernel.api.deciding import Deciding
from slc.kernel.api.views import ScopedViewSet, checked

_PUBLIC = [
    "id",
    "serial",
    "subject",
    "issuer",
    "cnpj",
    "ca_code",
    "not_before",
    "not_after",
    "ends_at",
    "pem",
]


class CertificateSerializer(serializers.ModelSerializer):
    class Meta:
        model = Certificate
        fields = read_only_fields = [
            *_PUBLIC,
            *("state", "key_reference", "activate_at", "proved_at", "activation_error"),
            *("registered_at", "activated_at", "retired_at", "revoked_at"),
        ]


class NucleaCertificateSerializer(serializers.ModelSerializer):
    class Meta:
        model = NucleaCertificate
        fields = read_only_fields = [*_PUBLIC, "registered_at", "use_from", "withdrawn_at"]


class GivenCertificateSerializer(serializers.Serializer):
    certificate = serializers.CharField(help_text="PEM, with any intermediates; or DER in base64.")
    ca_code = serializers.IntegerField(
        min_value=1, max_value=255, default=None, help_text="Needed unless the issuer's name has `OU=CSPB-n`."
    )


class RegistrationSerializer(GivenCertificateSerializer):
    key_reference = serializers.CharField(help_text="The key's name in the custody backend.")


class NucleaRegistrationSerializer(Deciding, GivenCertificateSerializer):
    decisive = "use_from"
    use_from = serializers.DateTimeField(default=None, help_text="When to start encrypting to it.")


class ActivationSerializer(Deciding):
    decisive = "at"
    at = serializers.DateTimeField(default=None, allow_null=True, help_text="Leave it out to activate now.")
    key_reference = serializers.CharField(default="", help_text="Corrects the registered one.")


class RevocationSerializer(serializers.Serializer):
    reason = serializers.CharField(max_length=500)


class CertificateViewSet(ScopedViewSet):
    """The institution's certificates. One is active, and signs."""

    queryset = Certificate.objects.all()
    serializer_class = CertificateSerializer
    filterset_fields = ["state", "serial"]
    read_scope = Scope.CERTIFICATES_READ
    write_scope = Scope.CERTIFICATES_MANAGE

    @extend_schema(request=RegistrationSerializer, responses={201: CertificateSerializer})
    def create(self, request: Request) -> Response:
        """Register a certificate, as pending. The same request again gets the same answer."""
        data = checked(RegistrationSerializer, request.data)
        content = data.pop("certificate").encode()
        row = services.register(content=content, **data, actor=self.actor, now=clock.now())
        return Response(CertificateSerializer(row).data, status.HTTP_201_CREATED)

    @extend_schema(request=ActivationSerializer, responses={202: CertificateSerializer})
    @action(detail=True, methods=["post"])
    def activate(self, request: Request, pk: str) -> Response:
        """Ask a worker to prove the key and activate. Read `state` and `activation_error` for the outcome."""
        certificate, data = self.get_object(), checked(ActivationSerializer, request.data)
        row = services.request_activation(certificate, **data, actor=self.actor, now=clock.now())
        return Response(CertificateSerializer(row).data, status.HTTP_202_ACCEPTED)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"], url_path="cancel-activation")
    def cancel_activation(self, request: Request, pk: str) -> Response:
        """Drop an activation that has not happened yet."""
        row = services.cancel_activation(self.get_object(), actor=self.actor, now=clock.now())
        return Response(CertificateSerializer(row).data)

    @extend_schema(request=RevocationSerializer)
    @action(detail=True, methods=["post"])
    def revoke(self, request: Request, pk: str) -> Response:
        """Record that it must never sign again. Revoking the active one stops sending."""
        certificate, data = self.get_object(), checked(RevocationSerializer, request.data)
        row = services.revoke(certificate, **data, actor=self.actor, now=clock.now())
        return Response(CertificateSerializer(row).data)


class NucleaCertificateViewSet(ScopedViewSet):
    """Núclea's certificates. The newest in use is encrypted to, and any that is not withdrawn verifies."""

    queryset = NucleaCertificate.objects.all()
    serializer_class = NucleaCertificateSerializer
    filterset_fields = ["serial"]
    read_scope = Scope.CERTIFICATES_READ
    write_scope = Scope.CERTIFICATES_MANAGE

    @extend_schema(request=NucleaRegistrationSerializer, responses={201: NucleaCertificateSerializer})
    def create(self, request: Request) -> Response:
        """Register one of Núclea's certificates, or give a registered one another `use_from`."""
        data = checked(NucleaRegistrationSerializer, request.data)
        content = data.pop("certificate").encode()
        row = services.register_nuclea(content=content, **data, actor=self.actor, now=clock.now())
        return Response(NucleaCertificateSerializer(row).data, status.HTTP_201_CREATED)

    @extend_schema(request=RevocationSerializer)
    @action(detail=True, methods=["post"])
    def withdraw(self, request: Request, pk: str) -> Response:
        """Stop trusting it."""
        certificate, data = self.get_object(), checked(RevocationSerializer, request.data)
        row = services.withdraw_nuclea(certificate, **data, actor=self.actor, now=clock.now())
        return Response(NucleaCertificateSerializer(row).data)


router = SimpleRouter()
router.register("certificates", CertificateViewSet)
router.register("nuclea-certificates", NucleaCertificateViewSet)
urlpatterns = router.urls
