from server.usecases.corpus.files import CorpusFiles
from server.usecases.train import read_corpus
from tests.corpora import GENERAL, write_corpus


def test_marked_pairs_are_only_trained_on_in_whichever_file_they_stand(tmp_path):
    made_up = [(f"Yapay {n}", f"Made up {n}", "yes") for n in range(200)]
    tables = {"real": GENERAL, "new": made_up, "both": made_up + GENERAL}
    for name, rows in tables.items():
        write_corpus(tmp_path / f"tr-en.{name}.tsv", rows, ["synthetic"])
    real, apart, together = (
        read_corpus(CorpusFiles([tmp_path / f"tr-en.{name}.tsv" for name in names], None))
        for names in (["real"], ["real", "new"], ["both"])
    )
    assert apart == together
    assert (together.validation, together.test, together.synthetic) == (real.validation, real.test, 200)
