import re

import pytest

from tmx.documents.document import Status, Suggestion
from tmx.documents.reading import open_document
from tmx.segment import Segment


@pytest.fixture
def opened(tmp_path):
    """Opens text or bytes as a file of the given name."""

    def open_content(content, name="in.xlf"):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return open_document(path)

    return open_content


@pytest.fixture
def stand_in():
    """In place of a model: every word spelled backwards and marked, with the tags where they were."""

    def translate(source):
        return Segment.of(
            re.sub(r"\S+", lambda word: word[0][::-1] + "ş", part) if isinstance(part, str) else part
            for part in source.parts
        )

    return translate


@pytest.fixture
def filled(opened, stand_in):
    """The bytes of a file after every empty segment has been given `target`, or the stand-in's text."""

    def fill(content, name="in.xlf", target=None, origin="mt", language="de"):
        document = opened(content, name)
        for unit in document.units:
            if unit.status is Status.EMPTY:
                text = stand_in(unit.source) if target is None else Segment.parse(target)
                document.fill(unit, Suggestion(text, origin, "org/model"))
        return document.to_bytes(language)

    return fill
