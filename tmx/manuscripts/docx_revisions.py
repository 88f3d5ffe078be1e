"""Accepting tracked changes. Rejecting one in a translation would only mix the two languages."""

from lxml import etree

from tmx.documents.xml_file import Element, local_name
from tmx.manuscripts.docx_names import MATH, W, remove, w

_DELETIONS = w("del moveFrom cellDel")
_INSERTIONS = w("ins moveTo cellIns")
_RECORDS = w(
    "rPrChange pPrChange sectPrChange tblPrChange tblPrExChange tblGridChange trPrChange tcPrChange "
    "numberingChange moveFromRangeStart moveFromRangeEnd moveToRangeStart moveToRangeEnd "
    "customXmlInsRangeStart customXmlInsRangeEnd customXmlDelRangeStart customXmlDelRangeEnd "
    "customXmlMoveFromRangeStart customXmlMoveFromRangeEnd customXmlMoveToRangeStart customXmlMoveToRangeEnd"
)
_RANGE_MARKS = w("bookmarkStart bookmarkEnd commentRangeStart commentRangeEnd permStart permEnd")
_NOTES = {W + "footnoteReference": W + "footnote", W + "endnoteReference": W + "endnote"}


def has_changes(root: Element) -> bool:
    return next(root.iter(*_DELETIONS, *_INSERTIONS, *_RECORDS), None) is not None


def accept_changes(root: Element) -> None:
    etree.strip_elements(root, *_RECORDS)
    etree.strip_tags(root, *_INSERTIONS)
    joined = []
    for deletion in list(root.iter(*_DELETIONS)):
        parent = deletion.getparent()
        owner = None if parent is None else parent.getparent()
        if parent is None or owner is None:
            continue
        if parent.tag in w("trPr tcPr"):
            _delete_row_or_cell(owner)
        elif parent.tag == MATH + "ctrlPr" and local_name(owner).endswith("Pr"):
            # A fraction or a root, which would otherwise stay as an empty frame.
            remove(next(owner.iterancestors(), owner))
        elif owner.tag == W + "pPr":
            joined.append(owner.getparent())
        else:
            _keep_range_marks(deletion)
        remove(deletion)
    for paragraph in reversed(joined):
        if paragraph is not None:
            _join_to_next(paragraph)


def notes_referred_to(root: Element) -> set[tuple[str, str | None]]:
    return {(_NOTES[mark.tag], mark.get(W + "id")) for mark in root.iter(*_NOTES)}


def remove_notes(root: Element, notes: set[tuple[str, str | None]]) -> bool:
    """For the notes whose marks were deleted. Returns whether this part had any."""
    found = [note for note in root if (note.tag, note.get(W + "id")) in notes]
    for note in found:
        remove(note)
    return bool(found)


def _keep_range_marks(deletion: Element) -> None:
    """Their other ends may lie in text that stays."""
    for mark in list(deletion.iter(*_RANGE_MARKS, W + "commentReference")):
        if mark.tag == W + "commentReference":
            run = deletion.makeelement(W + "r")
            run.append(mark)
            mark = run
        deletion.addprevious(mark)


def _delete_row_or_cell(element: Element) -> None:
    parent = element.getparent()
    remove(element)
    if parent is not None and parent.tag in w("tbl tr") and parent.find(f".//{element.tag}") is None:
        _delete_row_or_cell(parent)


def _join_to_next(paragraph: Element) -> None:
    """A paragraph whose mark is deleted runs on into the next, and takes that one's format."""
    following = next(paragraph.itersiblings(*w("p tbl sdt")), None)
    if following is None or following.tag != W + "p":
        return
    start = int(following.find(W + "pPr") is not None)
    following[start:start] = [child for child in paragraph if child.tag != W + "pPr"]
    remove(paragraph)
