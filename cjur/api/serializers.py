from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from cjur import hub
from cjur.classification.outcomes import Doubt, Origin, Outcome
from cjur.families import Family
from cjur.models import Effect, Reason, Stage, State
from slc.kernel.api.fields import CodeField


class OptionalText(serializers.CharField):
    """Text that is answered as null where it is empty."""

    def __init__(self, **options: Any) -> None:
        super().__init__(allow_null=True, **options)

    def to_representation(self, value: str) -> Any:
        return value or None


class SentenceSerializer(serializers.Serializer):
    tipo = serializers.ChoiceField(Outcome.values, source="outcome")
    origem = serializers.ChoiceField(Origin.values, source="origin")
    codigo_nacional = serializers.IntegerField(source="national_code", allow_null=True)
    movimentacao_id = serializers.CharField(source="processing.movement_id")
    ocorrida_em = serializers.DateTimeField(source="processing.movement_at")
    versao_regra = serializers.CharField(source="rule_version")
    regra = serializers.CharField(source="rule")
    evento = serializers.CharField(source="processing.event_id")
    cnj = OptionalText(source="processing.cnj")
    repete = OptionalText(source="repeats", help_text="The event whose sentence this one repeats.")
    responsavel = serializers.CharField(source="assignee")
    fila = serializers.CharField(source="queue")
    prazo_indicativo_em = serializers.DateField(source="deadline_date")


class EffectSerializer(serializers.Serializer):
    """Exactly what is posted to the Hub."""

    evento_cjur_id = serializers.CharField()
    etapa = serializers.ChoiceField(Stage.values)
    cnj = serializers.CharField(allow_null=True)
    estado = serializers.CharField()
    resultado = serializers.DictField()
    versoes = serializers.DictField(child=serializers.IntegerField())
    simulado = serializers.BooleanField()

    def to_representation(self, instance: Effect) -> dict[str, Any]:
        return hub.payload(instance)


class ReviewSerializer(serializers.Serializer):
    duvidas = serializers.ListField(source="doubts", child=serializers.ChoiceField(Doubt.values))
    aberta_em = serializers.DateTimeField(source="opened_at")
    encerrada_em = serializers.DateTimeField(source="closed_at", allow_null=True)


class DeliverySerializer(serializers.Serializer):
    id = serializers.IntegerField()
    evento = serializers.CharField(source="event_id", allow_blank=True)
    tipo = serializers.CharField(source="type", allow_blank=True)
    versao = serializers.CharField(source="version", allow_blank=True)
    instante = serializers.IntegerField(source="instant")
    tentativa = serializers.CharField(source="attempt", allow_blank=True)
    recebida_em = serializers.DateTimeField(source="received_at")
    resposta = serializers.IntegerField(source="status")
    motivo = OptionalText(source="refusal")
    processamento = serializers.IntegerField(source="processing_id", allow_null=True)


class ProcessingSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    evento = serializers.CharField(source="event_id")
    chave_de_idempotencia = serializers.CharField(source="idempotency_key")
    escopo = serializers.CharField(source="scope")
    tipo = serializers.CharField(source="type")
    ocorrido_em = serializers.DateTimeField(source="occurred_at")
    recebido_em = serializers.DateTimeField(source="received_at")
    cnj = OptionalText()
    estado = serializers.ChoiceField(State.values, source="state")
    resultado = serializers.DictField(source="result", allow_null=True)
    motivo = OptionalText(source="reason", help_text=f"One of {', '.join(Reason.values)}.")
    tentativas = serializers.IntegerField(source="attempts")
    proxima_tentativa_em = serializers.DateTimeField(source="due_at", allow_null=True)
    sentenca = SentenceSerializer(source="sentence", allow_null=True)
    revisao = ReviewSerializer(source="review", allow_null=True)
    efeitos = EffectSerializer(source="effects", many=True)


class ProcessSerializer(serializers.Serializer):
    cnj = serializers.CharField()
    sentenca = SentenceSerializer(allow_null=True, help_text="The sentence that prevails.")
    sentencas = SentenceSerializer(many=True, help_text="All of them, latest first.")


class DecisionSerializer(serializers.Serializer):
    tipo = CodeField(Outcome.values)
    motivo = serializers.CharField(max_length=500, help_text="For the audit trail. No personal data.")
    tipo_visto = CodeField(
        Outcome.values, default="", help_text="The `tipo` that you saw; 409 if it has changed."
    )


class PublicationSerializer(serializers.Serializer):
    versao_vigente = serializers.IntegerField(
        min_value=1,
        required=False,
        help_text="The version that you compared with; 409 if another is in force.",
    )


class ConfigurationSerializer(serializers.Serializer):
    id = serializers.IntegerField(read_only=True)
    familia = CodeField(Family.values, source="family")
    versao = serializers.IntegerField(source="version", read_only=True)
    proprietario = serializers.CharField(source="owner", required=False)
    conteudo = serializers.DictField(source="content")
    autor = serializers.CharField(source="author", read_only=True)
    criada_em = serializers.DateTimeField(source="created_at", read_only=True)
    publicada_em = serializers.DateTimeField(source="published_at", read_only=True, allow_null=True)
    vigente = serializers.BooleanField(source="in_force", read_only=True)


class DifferenceSerializer(serializers.Serializer):
    item = serializers.CharField()
    antes = serializers.CharField(source="before", allow_null=True)
    depois = serializers.CharField(source="after", allow_null=True)


class ComparisonSerializer(serializers.Serializer):
    versao_vigente = serializers.IntegerField()
    diferencas = DifferenceSerializer(many=True, help_text="Words for a person, in the request's language.")


class ChangeSerializer(serializers.Serializer):
    evento = serializers.CharField(source="processing.event_id")
    antes = serializers.DictField(source="before")
    depois = serializers.DictField(source="after")


class TrialSerializer(serializers.Serializer):
    examinados = serializers.IntegerField(source="examined")
    mudancas = ChangeSerializer(source="changes", many=True)
    corpos_a_apagar = serializers.IntegerField(source="bodies_to_erase")


def _counts(keys: list[str], help_text: str) -> serializers.Field:
    schema = {"type": "object", "required": keys, "properties": {key: {"type": "integer"} for key in keys}}
    return extend_schema_field(schema)(type("Counts", (serializers.DictField,), {}))(help_text=help_text)


class OverviewSerializer(serializers.Serializer):
    """The overview's contract. Attributes may be added under one `versao_contrato`, and never changed."""

    versao_contrato = serializers.CharField()
    gerado_em = serializers.DateTimeField()
    desde = serializers.DateTimeField(help_text="Where the counts of deliveries and sentences start.")
    simulado = serializers.BooleanField(help_text="No Hub is configured.")
    processamentos = _counts(State.values, "All processings, by state.")
    tentativas_esgotadas = serializers.IntegerField()
    revisoes_abertas = serializers.IntegerField()
    efeitos_pendentes = serializers.IntegerField()
    entregas = serializers.IntegerField()
    entregas_recusadas = serializers.IntegerField()
    ultima_entrega_em = serializers.DateTimeField(allow_null=True, help_text="The last authentic delivery.")
    sentencas = _counts([kind for kind in Outcome.values if kind != Outcome.NAO_SENTENCA], "Less repeats.")
    proximos_prazos = SentenceSerializer(many=True, help_text="The next 20 indicative deadlines.")
    versoes = _counts(Family.values, "The version in force of each family.")
