import pytest

from tmx.documents.document import Suggestion
from tmx.documents.reading import open_document
from tmx.segment import Segment


@pytest.fixture
def manuscript(tmp_path):
    """Opens bytes as a Word file, and text as Markdown."""

    def open_content(content, language="en"):
        path = tmp_path / ("in.md" if isinstance(content, str) else "in.DOCX")
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return open_document(path, (language, "de"))

    return open_content


@pytest.fixture
def sources(manuscript):
    return lambda *opened: [str(unit.source) for unit in manuscript(*opened).units]


@pytest.fixture
def translated(manuscript):
    """The file with each source that `targets` names replaced, all of which it must have."""

    def translate(content, targets):
        document = manuscript(content)
        assert set(targets) <= {str(unit.source) for unit in document.units}
        for unit in document.units:
            if (target := targets.get(str(unit.source))) is not None:
                document.fill(unit, Suggestion(Segment.parse(target), "mt"))
        written = document.to_bytes("de")
        assert document.to_bytes("de") == written
        return written.decode() if isinstance(content, str) else written

    return translate
