"""Which model serves a pair by default, and which revision of it."""

from lang.codes import Pair

_DEFAULTS = {
    Pair("tr", "en"): "Helsinki-NLP/opus-mt-tc-big-tr-en",
    Pair("en", "tr"): "Helsinki-NLP/opus-mt-tc-big-en-tr",
    Pair("en", "pa"): "Helsinki-NLP/opus-mt-tc-bible-big-deu_eng_fra_por_spa-inc",
}
_REVISIONS = {
    "Helsinki-NLP/opus-mt-tc-big-tr-en": "2261c8fc7b1af59caee87f8ff0ecf3fbccfe8391",
    "Helsinki-NLP/opus-mt-tc-big-en-tr": "e539fc16a8a1a0ea5950eb339b595bfcce990e90",
    "google-t5/t5-small": "df1b051c49625cf57a3d0d8d3863ed4d13564fe4",
    "google/flan-t5-small": "0fc9ddf78a1e988dac52e2dac162b0ede4fd74ab",
}


def default_model(pair: Pair) -> str:
    source, target = (language.partition("-")[0] for language in pair)
    return _DEFAULTS.get(pair, f"Helsinki-NLP/opus-mt-{source}-{target}")


def repository_and_revision(name: str) -> tuple[str, str]:
    """Read `NAME` or `NAME@REVISION`."""
    repository, _, revision = name.partition("@")
    return repository, revision or _REVISIONS.get(repository, "main")
