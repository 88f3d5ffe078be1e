import unicodedata

import pytest

from lang.codes import Pair
from lang.terms import Term, TermFinder, find_terms, term_key, term_spans, uses_term

TR_EN, EN_DE = Pair("tr", "en"), Pair("en", "de")


def found(text, *terms, pair=TR_EN):
    finder = TermFinder([Term(*term.split("=")) if "=" in term else Term(term, "X") for term in terms], pair)
    return [text[slice(*hit.span)] for hit in finder.find(text)]


@pytest.mark.parametrize(
    ("term", "forms", "others"),
    [
        ("ölçek", "Ölçeğin ÖLÇEĞİ ölçekler ölçekteki ölçeğindekilerden ölçektir ölçeğim", "ölçekli ölçeğı"),
        ("çeşitleme", "çeşitlemesi çeşitlemeyi çeşitlemeleriyle çeşitlemenin çeşitlemeydi", "çeşitlemek"),
        ("ağ", "ağı ağlarında AĞIN ağa ağımız", "akım ağır ağız ağaç ağrı akı"),
        ("ak", "akı", "ağı akım akıl"),
        ("akıl", "aklı aklın akıllar akılda", "akıllı aklama"),
        ("kayıp", "kaybı kayıpları", "kaybet"),
        ("renk", "rengi renkleri", "renği"),
        ("hak", "hakkı hakları", "hakem"),
        ("kalp", "kalbi kalplerin kalpte", "kalpak"),
        ("kontrol", "kontrolü kontrollerde", "kontrolsüz"),
        ("su", "suyu suyun sular suda", "sunu süt"),
        ("veri", "verisi verilerin VERI verimiz", "verim verimi verildi verin"),
        ("soru", "soruyu sorunun", "sorun sorunu sorunlar"),
        ("deney", "deneyin deneyi", "deneyim deneyimleri"),
        ("sinir", "siniri SİNİRİ", "sınır sınırı SINIR"),
        ("ışık", "IŞIK Işığın", "işik"),
        ("internet", "Internette İnternet'in", "internetsiz"),
        ("yapay zekâ", "Yapay_zekanın yapay_zekâyı", "yapayın_zekâsı"),
        ("veri tabanı", "veri_tabanları veri_tabanında Veri-tabanımız veri_tabanlarının", "veri_tabanlı"),
        ("veritabanı", "veritabanları veritabanına", "veritaban"),
        ("tutum ölçeği", "tutum_ölçekleri tutum_ölçeğinin", "tutum,_ölçeği tutum_-_ölçeği tutum_ölçek"),
        ("ağ girişleri", "ağ_girişlerinde", "ağ_girişi"),
        ("altı", "altısı", "altında altları"),
        ("AS", "AS AS'nin AS’de", "as As ası ASI"),
        ("MRI", "MRI'de MRI'lı", "mri"),
        ("mRNA", "mRNA'nın MRNA", "mrna"),
        ("ÖLÇEK=SCALE", "ölçeğin", "ölçekli"),
        ("GRADE=GRADE system", "GRADE'e", "grade"),
        ("C++", "C++", "C C+"),
        ("ölçmek", "ölçüldü ölçülmüştür ölçüyor ölçebilir ölçmedi ölçerek ölçtüğümüz", "ölçek ölçüm ölçüt"),
        ("analiz etmek", "analiz_edildi analiz_ettik analiz_edilmektedir", "analiz_etkisi"),
        ("yemek", "yemeği", "yedi"),
    ],
)
def test_turkish_forms(term, forms, others):
    for form in forms.split():
        for text in (form.replace("_", " "), unicodedata.normalize("NFD", form.replace("_", "\u00a0"))):
            assert found(f"Bu {text} var.", term) == [text]
    assert [other for other in others.split() if found(other.replace("_", " "), term)] == []


@pytest.mark.parametrize(
    ("language", "term", "forms", "others"),
    [
        ("en", "scale", "Scales scale's scaled scaling", "scalene upscale"),
        ("en", "study", "studies studied studying", "student"),
        ("en", "analysis", "analyses", "analyst"),
        ("en", "criterion", "criteria", "critic"),
        ("en", "plan", "plans planned", "planes plant planed"),
        ("en", "rat", "rats", "rates rated rating"),
        ("en", "new", "New", "news"),
        ("en", "point of view", "points_of_view", "point_of"),
        ("en", "CT scan", "CT_scans", "ct_scans"),
        ("en-GB", "non-verbal", "non_verbal", "verbal"),
        ("de", "Antrag", "Antrags Anträge Anträgen Asylanträge Antragsteller", "beantragen"),
        ("de", "Teil", "Teile Teilen", "Urteil"),
        ("de", "Druck", "Drucks", "Drucker"),
        ("de", "Bild", "Bilder Bildern", "Bildung"),
        ("de", "Ergebnis", "Ergebnisse ERGEBNISSEN", "ergeben"),
        ("de", "künstliche Intelligenz", "künstlicher_Intelligenz Künstlichen_Intelligenz", "Intelligenz"),
        ("de", "prüfen", "prüft geprüft prüfte", "Prüfung"),
        ("tr", "ölçek", "ölçeğinin", "ölçü"),
        ("fr", "analyse", "l'analyse analyses", "analyste"),
        ("pa", "ਕਿਤਾਬ", "ਕਿਤਾਬ।", "ਕਿਤਾਬਚਾ"),
        ("ja", "地球", "この地球は", "地図"),
    ],
)
def test_a_translation_may_inflect_its_term(language, term, forms, others):
    assert [form for form in forms.split() if not uses_term(form.replace("_", " "), term, language)] == []
    assert [other for other in others.split() if uses_term(other.replace("_", " "), term, language)] == []


def test_spans_hold_whole_words():
    assert term_spans("Scales, and a scale.", "scale", "en") == [(0, 6), (14, 19)]
    assert term_spans("anything", " ", "en") == []


def test_only_a_verb_is_found_in_a_verbs_forms():
    assert found("Trains for training", "train=Zug", pair=EN_DE) == ["Trains"]
    assert found("Trains for training", "train=ausbilden", pair=EN_DE) == ["Trains", "training"]
    assert TermFinder([Term("train", "Zug")], EN_DE, expected=True).find("training")


def test_an_acronym_is_not_the_word_that_it_spells():
    assert found("the US told us", "us", pair=EN_DE) == ["us"]
    assert found("Windows has windows", "Windows=Windows", pair=EN_DE) == ["Windows"]
    assert found("SİNİR AĞI ve ağ", "ağ") == ["AĞI", "ağ"]


def test_the_longest_wins_and_hits_do_not_overlap():
    text = "Ağ ve evrişimsel sinir ağı girişlerinde sinir ağları"
    terms = "ağ", "sinir ağı", "evrişimsel sinir", "sinir ağı girişleri"
    assert found(text, *terms) == ["Ağ", "sinir ağı girişlerinde", "sinir ağları"]
    [hit] = TermFinder([Term("tan", "dawn"), Term("tanı", "diagnosis")], TR_EN).find("tanının")
    assert hit.targets == ("diagnosis",)


def test_the_first_glossary_decides_and_deprecations_add_up():
    own = TermFinder([Term("ölçek", "gauge", True), Term("ağ", "net"), Term("ağ", "web")], TR_EN)
    other = [Term("Ölçek", "gauge"), Term("ölçek", "scale"), Term("ağ", "network"), Term("ağ", "net", True)]
    hits = find_terms("ölçek ağı", [own, TermFinder(other, TR_EN)])
    assert [hit[2:] for hit in hits] == [(("scale",), ("gauge",)), (("net", "web"), ())]
    sent = TermFinder([Term("ölçek", "gauge"), Term("ölçek", "ruler")], TR_EN, expected=True)
    assert find_terms("ölçek", [sent, own])[0][2:] == (("ruler",), ("gauge",))
    assert own.find("ölçek")[0].targets == ()


def test_ways_of_writing_a_term_share_a_key():
    assert (
        term_key("Veri  Tabanı", "tr") == term_key("VERİ-TABA\u00adNI", "tr") != term_key("veri tabani", "tr")
    )


def test_a_glossarys_own_capitals_are_not_forced():
    terms = [Term("Ölçek", "Rating Scale"), Term("Tomografi", "CT Scan"), Term("Almanya", "Germany")]
    hits = TermFinder(terms, TR_EN).find("Almanya'da ölçek ve tomografi")
    assert [hit.targets for hit in hits] == [("Germany",), ("rating scale",), ("CT scan",)]
    assert TermFinder([Term("Scale", "Skala")], EN_DE).find("a scale")[0].targets == ("Skala",)
