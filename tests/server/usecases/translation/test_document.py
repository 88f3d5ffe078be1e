import re
from collections import Counter
from contextlib import closing

import pytest

from server.models import Models
from server.settings import Settings
from server.usecases.learning.learn import learn_files
from server.usecases.translation.document import FileJob, translate_document
from tests.xliff_checks import assert_only_translations_changed, without_targets
from tmx.documents.document import Status
from tmx.documents.reading import open_document
from tmx.exchange.languages import Languages, languages_of

pytest_plugins = ["tests.databases"]

MOST_FILLED = 2


def as_english_german(content):
    content = re.sub(rb'(source-language|srcLang)="[^"]*"', rb'\1="en"', content)
    return re.sub(rb'(target-language|trgLang)="[^"]*"', rb'\1="de"', content)


def a_few_segments_of(document):
    """The model is spared all but the segments with the most tags for their length."""
    empty = [unit for unit in document.units if unit.status is Status.EMPTY]
    empty.sort(key=lambda unit: len(unit.source.text) / (len(unit.source.tags) + 0.1))
    document.units = empty[:MOST_FILLED]
    return document


@pytest.mark.parametrize("kind", ["xliff1", "xliff2", "sdlxliff", "mqxliff"])
def test_other_tools_files_stay_valid_and_keep_their_tags(sqlite, t5, shared, tmp_path, kind):
    tags = 0
    with closing(Models(Settings.from_environment(), t5.name)) as models:
        for sample in sorted((shared / "formats/valid" / kind).iterdir()):
            path, content = tmp_path / sample.name, as_english_german(without_targets(sample))
            path.write_bytes(content)
            document = open_document(path)
            languages = languages_of(document, path.name, Languages("en", "de"))
            job = FileJob(a_few_segments_of(document), path.name, languages)
            filled = translate_document(sqlite, models, job, path.write_bytes).filled

            assert_only_translations_changed(shared, sample, content, path.read_bytes())
            targets = {unit.place: unit.target for unit in open_document(path).units}
            for unit, _ in filled:
                assert Counter(targets[unit.place].tags) == Counter(unit.source.tags), (sample, unit.place)
                tags += len(unit.source.tags)
            assert learn_files(sqlite, [path])[0].stored.added == 0, sample
    assert tags
