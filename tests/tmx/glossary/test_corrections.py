from lang.codes import Pair
from tmx.glossary.corrections import Edit, recurring_corrections


def listed(*rows, least=2):
    """Each row is `source | target`, with `[what the MT said>what was written]`."""
    edits = []
    for row in rows:
        source, target = row.split(" | ")
        before, _, rest = target.partition("[")
        change, _, after = rest.partition("]")
        mt, _, written = change.partition(">")
        edits.append(Edit(source, before + mt + after, before + written + after))
    return [tuple(one) for one in recurring_corrections(edits, Pair("tr", "en"), least)]


TRIANGULATION = (
    "Çeşitleme geçerliği artırır. | [Diversification>Triangulation] increases validity.",
    "Bu çalışmada çeşitlemeye başvuruldu. | This study resorted to [diversification>triangulation].",
    "Veri çeşitlemesi yapılmıştır. | Data [variation>triangulation] was performed.",
)


def test_a_term_is_listed_in_its_dictionary_form():
    one_off = "Sonuçlar tabloda. | The [outcomes>results] are in the table."
    assert listed(*TRIANGULATION, one_off) == [
        ("çeşitleme", "triangulation", "diversification; variation", 3, 3)
    ]
    assert listed(*TRIANGULATION, least=4) == []


def test_a_compound_is_listed_whole():
    assert listed(
        "Kalp yetmezliğinde ölüm sıktır. | Death is common in heart [insufficiency>failure].",
        "Kalp yetmezliğinin nedeni bilinmiyor. | The cause of heart [insufficiency>failure] is unknown.",
        "Veri tabanları yavaştı. | The [data floors>databases] were slow.",
        "Kayıtlar veri tabanında durur. | Records stay in the [data floor>database].",
        "Önce kartopu seçildi. | First [snowdrift>chain referral] was chosen.",
        "Kartopunun sakıncası çoktur. | There are many drawbacks to [snowdrift>chain referral].",
    ) == [
        ("kalp yetmezliği", "heart failure", "heart insufficiency", 2, 2),
        ("kartopu", "chain referral", "snowdrift", 2, 2),
        ("veri tabanı", "database", "data floors", 2, 2),
    ]


def test_words_that_only_stand_near_the_term_are_left_out():
    rows = (
        f"{n}. çalışmada çeşitleme kullanıldı. | In study {n}, [diversification>triangulation] was used."
        for n in range(3)
    )
    assert listed(*rows) == [("çeşitleme", "triangulation", "diversification", 3, 3)]


def test_grammar_and_rare_whims_are_not_terms():
    grammar = [f"Ölçek {n} uygulandı. | [A scale>The scales] {n} applied." for n in range(3)]
    whims = [
        f"Hasta {n} geldi. | The [{'case' if n < 2 else 'patient'}>patient] {n} came." for n in range(20)
    ]
    names = [f"Kaya {n} aldı. | Kaya [took>gained] {n}." for n in range(2)]
    assert listed(*grammar, *whims) == []
    assert "Kaya" not in [source.title() for source, *_ in listed(*names)]
    assert listed() == []
