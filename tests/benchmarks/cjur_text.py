"""Shows that reading a movement takes time linear in its size: `python -m tests.benchmarks.cjur_text`."""

import time

from cjur.classification.by_text import read_text

SIZES = (2**18, 2**19, 2**20)
# Prose, and then what would make a careless pattern go back over the text.
UNITS = {
    "prose": "Vistos. O autor pediu a condenação do réu ao pagamento de juros. ",
    "rulings": "julgo extinto o feito ",
    "appeals": "ante o exposto nego provimento aos embargos de declaracao ",
    "moot appeals": "julgo procedente, prejudicado o agravo, custas pelo apelante se houver recurso ",
    "embargos": "peticao retro: houve aclaratorios, julgo improcedentes os embargos. ",
    "their kinds": "embargos opostos pela re na acao monitoria, rejeito os embargos opostos ",
    "unnamed kinds": "conheco dos embargos e os embargos da re ",
    "their pronouns": "conheco dos embargos a execucao ",
    "conclusions": "ante o exposto, pela procedencia do pedido ",
    "infinitives": "conheco dos embargos para julgar extinto o feito ",
    "necessities": "nao resta a extincao do feito ",
    "awards": "a re nada disse e condeno-o, fica a re condenada a pagar. ",
    "their copies": "publicado: recurso desprovido, conheco dos embargos e os embargos da re. ",
    "closing marks": "Defiro o prazo, nos termos do art. 485, sob pena de extinção. P.R.I. ",
    "quotations": 'segundo a doutrina: "julgo extinto o feito ',
    "cited appeals": 'cito "nego provimento" e julgo procedente o pedido ',
    "conditions": "diga o credor. no silencio, julgo extinta a execucao ",
    "asides": "rejeito, pois, nos termos do art. 487, I, do CPC, este pedido,contra Alfa S.A. e ",
    "open asides": "julgo, com base no art. 1, I, 2, 3, ",
    "participles": "fica o processo julgado ",
    "broken words": "sem embargos e os embargos da re au- tor ",
    "footers": " - ADV: a b (OAB 1), c d (OAB 2)",
    "one word": "a",
    "open tags": "<a ",
    "entities": "&#1",
    "spaced letters": "p r o c e ",
}


def main():
    print(f"{'CPU seconds':<16}" + "".join(f"{size // 1024:>6} kB" for size in SIZES))
    for name, unit in UNITS.items():
        seconds = []
        for size in SIZES:
            text = unit * (size // len(unit.encode()))
            started = time.process_time()
            read_text(text)
            seconds.append(time.process_time() - started)
        print(f"{name:<16}" + "".join(f"{value:>9.2f}" for value in seconds))


if __name__ == "__main__":
    main()
