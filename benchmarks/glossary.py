"""How well terms are found and suggested, and what a large glossary costs. Needs no model."""

import json
import random
import re
import time
from collections import Counter
from pathlib import Path

from benchmarks.data import arguments, read_rows
from lang.codes import Pair
from lang.inflection import spelling
from lang.terms import Term, TermFinder, term_key, uses_term
from server.usecases.throwaway import throwaway
from server.usecases.translation.terms import term_hits
from tmx.glossary.corrections import Edit, recurring_corrections
from tmx.store.glossaries.terms import add_terms, changing_glossary

TR_EN, EN_DE = Pair("tr", "en"), Pair("en", "de")
ABSTRACTS = "streams/tr-en.cardiology-abstracts"
MISTAKES = """
    kalp yetersizliği=heart failure=heart insufficiency, darlık=stenosis=narrowness,
    tanı=diagnosis=recognition, kapak=valve=cover, kan basıncı=blood pressure=blood force,
    tedavi=treatment=cure, efor=exercise=effort, yaş=age=year, risk faktörü=risk factor=danger element,
    işlem=procedure=transaction, ilaç=drug=medicine,
    ejeksiyon fraksiyonu=ejection fraction=discharge ratio, lezyon=lesion=wound, hastane=hospital=clinic,
    kalp hızı=heart rate=heart speed, çap=diameter=calibre, düzey=level=grade,
    duyarlılık=sensitivity=tenderness, kadın=women=ladies, göğüs ağrısı=chest pain=breast ache
"""


def required_terms(folder: Path) -> None:
    counts: Counter[str] = Counter()
    for row in read_rows(folder, "terminology/en-de.newstest2017-terms"):
        for source, target in json.loads(row["terms"]):
            counts["terms"] += 1
            counts["found"] += bool(TermFinder([Term(source, target)], EN_DE).find(row["source"]))
            counts["found if sent"] += bool(
                TermFinder([Term(source, target)], EN_DE, True).find(row["source"])
            )
            counts[row["match"]] += 1
            counts[f"{row['match']}, seen in the reference"] += uses_term(row["target"], target, "de")
    print("Required terms:", dict(counts))


def inflected_hits(folder: Path, name: str, count: int) -> None:
    """A sample to judge by reading. The terms are the words that occur both bare and in the plural."""
    texts = [row["source"] for row in read_rows(folder, name)]
    words = {spelling(word, "tr") for text in texts for word in re.findall(r"[^\W\d]{2,}", text)}
    nouns = [word for word in sorted(words) if {word + "ları", word + "leri"} & words]
    finder = TermFinder([Term(noun, "x") for noun in nouns], TR_EN)
    hits = {
        (spelling(text[slice(*hit.span)], "tr"), hit.source) for text in texts for hit in finder.find(text)
    }
    sample = random.Random(0).sample(sorted(hit for hit in hits if hit[0] != hit[1]), count)
    print(f"{name}, {len(nouns)} terms:", ", ".join(f"{form}<{term}" for form, term in sample))


def simulated_corrections(folder: Path) -> None:
    """The MT is the reference with a tenth of its words garbled, and a planted mistake two times in three."""
    rows, chance = read_rows(folder, ABSTRACTS), random.Random(0)
    mistakes = [mistake.strip().split("=") for mistake in MISTAKES.split(",")]
    vocabulary = [word for row in rows for word in row["target"].split()]
    edits = []
    for row in rows:
        mt = row["target"]
        for _, right, wrong in mistakes:
            if chance.random() < 2 / 3:
                mt = re.sub(rf"\b{right}(?=s?\b)", wrong, mt, flags=re.IGNORECASE)
        garbled = (chance.choice(vocabulary) if chance.random() < 0.1 else word for word in mt.split())
        edits.append(Edit(row["source"], " ".join(garbled), row["target"]))
    listed = recurring_corrections(edits, TR_EN, 2)
    pairs = {(term_key(one.source, "tr"), one.target.lower()): one for one in listed}
    missed = [source for source, right, _ in mistakes if (source, right) not in pairs]
    print(f"Simulated: {len(listed)} listed; of {len(mistakes)} planted, missed {missed}")
    for one in listed[:30]:
        print("   ", *one, sep=" | ")


def real_corrections(folder: Path) -> None:
    rows = read_rows(folder, "postedits/en-de.mlqe-pe.train")[3500:]
    started = time.process_time()
    listed = recurring_corrections([Edit(row["src"], row["mt"], row["pe"]) for row in rows], EN_DE, 2)
    print(f"MLQE-PE: {len(listed)} listed from {len(rows)} edits in {time.process_time() - started:.1f} s")
    for one in listed[:50]:
        print("   ", *one, sep=" | ")


def cost(folder: Path) -> None:
    texts = [row["source"] for row in read_rows(folder, ABSTRACTS)]
    other = [row["source"].split() for row in read_rows(folder, "testsets/tr-en.newstest2016")]
    phrases = {" ".join(w[at : at + size]) for w in other for size in (1, 2, 3) for at in range(len(w))}
    for size in (0, 500, 50_000):
        terms = [(Term(phrase, "x"), "") for phrase in random.Random(0).sample(sorted(phrases), size)]
        with throwaway([], TR_EN) as past:
            workspace, memory = past.workspace, past.memory
            with changing_glossary(workspace.store):
                add_terms(workspace.store, memory, terms)
            times = []
            for text in texts:
                started = time.process_time()
                term_hits(workspace, memory, TR_EN, [text], [()])
                times.append(1000 * (time.process_time() - started))
        print(f"{size} terms: {times[0]:.0f} ms first, then {sum(times[1:]) / len(times[1:]):.2f} ms each")


if __name__ == "__main__":
    data = arguments(__doc__).parse_args().data
    cost(data)
    required_terms(data)
    inflected_hits(data, "testsets/tr-en.newstest2017", 200)
    simulated_corrections(data)
    real_corrections(data)
