"""A judge may end a case in any words. The ground that is cited, or the closing formula, still shows it."""

import pytest

from cjur.classification.by_text import read_text

ENDINGS = [
    "Julgo procedente a liminar e o pedido, nos termos do art. 487, I, do CPC.",
    "Julgo extinto o contrato e o processo, nos termos do art. 487, I.",
    "Julgo extinta a penhora e a execução, nos termos do art. 924, II, do CPC.",
    "Declaro extinto o condomínio e determino a alienação judicial do imóvel. Custas pelos réus. P.R.I.",
    "Declaro extinto o usufruto, nos termos do art. 487, I, do CPC.",
    "Homologo o valor acordado entre as partes, resolvendo o mérito.",
    "Homologo o laudo e encerro a produção antecipada de provas. Sem custas. P.R.I.",
    "Homologo, por sentença, o laudo pericial produzido nesta ação de produção antecipada.",
    "Acolho a preliminar de ilegitimidade passiva, pondo fim ao processo (art. 485, VI).",
    "Acolho a preliminar de coisa julgada. Condeno o autor nas custas e honorários. P.R.I.",
    "Reconheço a litispendência, na forma do art. 485, V, do CPC. Arquivem-se.",
    "Reconheço a ilegitimidade ativa e encerro o feito. Custas pelo autor. P.R.I.C.",
    "Dou por encerrado o processo, ante o pagamento (art. 924, II). Arquivem-se.",
    "Decreto o despejo do réu e declaro rescindida a locação. Custas e honorários pelo réu. P.R.I.",
    "Consolido a propriedade e a posse do veículo em mãos do autor. Custas pelo réu. P.R.I.",
    "Declaro o domínio dos autores sobre o imóvel usucapiendo. Esta sentença servirá de título. P.R.I.",
    "Declaro inexigível o débito, nos termos do art. 487, I, do CPC.",
    "Autorizo o levantamento pelo requerente. Expeça-se alvará. Resolvido o mérito (art. 487, I). P.R.I.",
    "Defiro o alvará pretendido, na forma do art. 487, I, do CPC.",
    "Exonero o autor dos alimentos, com resolução de mérito.",
    "Concedo a guarda definitiva à mãe, nos termos do art. 487, I, do CPC.",
    "Concedo a adoção da criança aos requerentes. Transitada em julgado, expeça-se mandado. P.R.I.",
    "Pago o débito, arquivem-se os autos, na forma do art. 924, II, do CPC. P.R.I.",
]
ORDERS = [
    "Defiro o prazo de 30 dias. Decorrido, intime-se pessoalmente, nos termos do art. 485, § 1º, do CPC.",
    "Concedo cinco dias para dar andamento, sob pena de extinção sem resolução do mérito.",
    "Defiro o levantamento e, após, tornem conclusos para extinção (art. 924, II, do CPC).",
    "Defiro o desbloqueio, pois a execução foi extinta nos termos do art. 924, II.",
    "Mantenho a sentença, nos termos do art. 485, § 7º, do CPC. Cite-se para contrarrazões.",
    "Em juízo de retratação (art. 485, § 7º), defiro o prosseguimento do feito.",
    "Declaro saneado o processo, não sendo caso de extinção sem resolução do mérito.",
    "Declaro saneado o feito, ausentes as hipóteses dos arts. 485 e 487 do CPC.",
    "Inexistindo as hipóteses do art. 485 do CPC, dou por saneado o processo.",
    "Defiro a produção antecipada da prova pericial. Cite-se.",
    "Defiro a produção antecipada de provas e nomeio perito.",
    "Acolho a emenda. A prescrição (art. 487, II) será vista com o mérito.",
    "Reconheço a prevenção da 2ª Vara, onde tramitou ação idêntica extinta sem resolução do mérito.",
    "Diante da extinção sem resolução do mérito, defiro o desentranhamento dos documentos.",
    "Ante a sentença que extinguiu o feito com resolução do mérito, arquivem-se.",
    "Transitada em julgado a sentença de extinção (art. 924, II), arquivem-se os autos.",
    "Extinto o feito sem resolução do mérito, arquivem-se.",
    "Defiro a gratuidade. Cite-se. P.R.I.",
    "Defiro a liminar de busca e apreensão. Publique-se. Registre-se. Intimem-se.",
    "Defiro a tutela de urgência. Sem custas nesta fase. Cite-se. Int.",
    "Indefiro a gratuidade. Recolha as custas, sob pena de extinção (art. 485, IV). P.R.I.",
    "Concedo vista às partes sobre a prescrição, na forma do art. 487, parágrafo único, do CPC.",
    "Defiro a suspensão pelo art. 921, III, até que corra a prescrição do art. 924, V.",
    "Homologo os cálculos e a renúncia. Expeça-se RPV.",
    "Homologo os cálculos e o acordo sobre os honorários periciais.",
    "Homologo o laudo e a tentativa de conciliação fica para a audiência.",
    "Julgo procedente o incidente desta ação de cobrança.",
    "Julgo improcedente a exceção oposta na ação de execução.",
    "Juntada de petição - Requer a extinção com resolução do mérito, nos termos do art. 487, III. P.R.I.",
    "Certifico que a sentença transitou em julgado. Custas pelo réu. Nada mais.",
]


@pytest.mark.parametrize("text", ENDINGS)
def test_an_ending_that_no_rule_reads_is_left_for_a_person(text):
    reading = read_text(text)
    assert (reading.is_sentence, reading.unstated) == (False, True)
    assert read_text(f"Remetido ao DJE - Teor do ato: {text}").alerts


@pytest.mark.parametrize("text", ORDERS)
def test_an_order_that_only_mentions_those_marks_troubles_nobody(text):
    assert not read_text(text).alerts
