"""Whether tags are kept, what they cost in BLEU, and how many pairs enclose exactly the reference's words."""

import html
import re
from collections import Counter
from contextlib import closing

from sacrebleu import corpus_bleu

from benchmarks.data import arguments, read_rows
from benchmarks.suggestions import plain_offers
from lang.codes import Pair
from server.models import Models
from server.settings import Settings
from server.system import System
from server.usecases.translation.suggest import SegmentRequest
from tmx.placement import model_text, place_tags
from tmx.segment import Segment, Tag, TagKind


def parsed(xml: str) -> Segment:
    parts: list[str | Tag] = []
    opened = []
    for index, piece in enumerate(re.split(r"(<[^>]+>)", xml)):
        if piece.startswith("</"):
            parts.append(Tag(TagKind.CLOSE, opened.pop()))
        elif piece.startswith("<"):
            kind = TagKind.ALONE if piece.endswith("/>") else TagKind.OPEN
            parts.append(Tag(kind, f"{piece.strip('</>')} {index}"))
            opened += [parts[-1].name] * (kind is TagKind.OPEN)
        else:
            parts.append(html.unescape(piece))
    return Segment.of(parts)


def enclosed(segment: Segment) -> Counter[tuple[str, str]]:
    starts, text, found = {}, "", Counter()
    for part in segment.parts:
        if isinstance(part, str):
            text += part
        elif part.kind is TagKind.CLOSE:
            found[part.name.split()[0], text[starts[part.name] :].strip()] += 1
        else:
            starts[part.name] = len(text)
    return found


def nesting(segment: Segment) -> Counter[tuple[str, ...]]:
    """Each tag with those round it. Empty if the tags are not well formed."""
    path, found = [], Counter()
    for tag in segment.tags:
        if tag.kind is not TagKind.CLOSE:
            found[*path, tag.name] += 1
            path += [tag.name] * (tag.kind is TagKind.OPEN)
        elif not path or path.pop() != tag.name:
            return Counter()
    return Counter() if path else found


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--tuning", action="store_true", help="the first 150 tagged rows, not the rest")
    options = parser.parse_args()
    with closing(Models(Settings.from_environment(), "google-t5/t5-small")) as models:
        system = System(models, Pair("en", "de"))
        for name in "libreoffice-help", "salesforce-dev":
            rows = [row for row in read_rows(options.data, f"tags/en-de.{name}") if "<" in row["source"]]
            rows = rows[:150] if options.tuning else rows[150:]
            sources, targets = ([parsed(row[side]) for row in rows] for side in ("source", "target"))
            links = system.engine.align(
                [(model_text(s), t.text) for s, t in zip(sources, targets, strict=True)]
            )
            right = total = 0
            for source, target, aligned in zip(sources, targets, links, strict=True):
                right += (enclosed(place_tags(source, target.text, aligned)) & enclosed(target)).total()
                total += enclosed(target).total()
            print(
                f"{name}, given the reference: {100 * right / total:.1f}% of {total} pairs exact", flush=True
            )

            tagged, bare = (
                [offer.suggestion.target for offer in plain_offers(system, map(SegmentRequest, given))]
                for given in (sources, [Segment.of([source.text]) for source in sources])
            )
            whole = sum(nesting(s) == nesting(t) for s, t in zip(sources, tagged, strict=True))
            references = [[target.text for target in targets]]
            scores = [corpus_bleu([t.text for t in found], references).score for found in (tagged, bare)]
            print(f"    all tags kept and nested as before in {whole} of {len(rows)} segments")
            print(f"    BLEU without tags: {scores[0]:.2f}; of untagged input: {scores[1]:.2f}")


if __name__ == "__main__":
    main()
