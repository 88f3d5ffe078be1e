"""How many pairs of tags enclose exactly the reference's words, given the reference as the translation."""

import html
import re
from collections import Counter
from contextlib import closing

from benchmarks.data import arguments, read_rows
from lang.codes import Pair
from nmt.engine.search import SearchSettings
from nmt.models.loading import Model
from server.settings import Settings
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


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--tuning", action="store_true", help="the first 150 tagged rows, not the rest")
    options, cache = parser.parse_args(), Settings.from_environment().cache
    with closing(Model("google-t5/t5-small", cache, SearchSettings())) as model:
        for name in "libreoffice-help", "salesforce-dev":
            rows = [row for row in read_rows(options.data, f"tags/en-de.{name}") if "<" in row["source"]]
            pairs = [
                (parsed(row["source"]), parsed(row["target"]))
                for row in (rows[:150] if options.tuning else rows[150:])
            ]
            links = model.translator(Pair("en", "de")).align([(model_text(s), t.text) for s, t in pairs])
            right = total = 0
            for (source, target), aligned in zip(pairs, links, strict=True):
                right += (enclosed(place_tags(source, target.text, aligned)) & enclosed(target)).total()
                total += enclosed(target).total()
            print(f"{name}: {100 * right / total:.1f}% of {total} pairs")


if __name__ == "__main__":
    main()
