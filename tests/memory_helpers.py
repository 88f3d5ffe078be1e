"""Short ways to fill a Turkish-English memory and to look into it."""

from uuid import uuid4

from sqlalchemy import select

from lang.codes import Pair
from server.usecases.learning.learn import learn_files
from server.usecases.post_edits import PostEdit, store_post_edits
from tmx.documents.document import Suggestion
from tmx.exchange.languages import Languages
from tmx.segment import Segment
from tmx.store.log import all_entries
from tmx.store.matches import Lookup, exact_matches
from tmx.store.memories import Memory
from tmx.store.schema import all_tables
from tmx.store.suggestions import Shown, record_suggestions

PAIR = Pair("tr", "en")
DEFAULT = Memory(PAIR, "default")
TR_EN = Languages("tr", "en")


def send(workspace, source, target, memory=None, id=None, **fields):
    edit = PostEdit(id or str(uuid4()), source, target, **fields)
    return store_post_edits(workspace, PAIR, memory, [edit], "tr-TR", "en-GB")[0]


def show(workspace, source, target, memory="default", origin="mt", document="", place=""):
    suggestion = Suggestion(Segment.parse(target), origin, "model-1")
    shown = Shown(str(uuid4()), Segment.parse(source), suggestion, document, place)
    record_suggestions(workspace.store, Memory(PAIR, memory), [shown])
    return shown.id


def learn(workspace, path, content=None, languages=TR_EN, memory=None):
    if content is not None:
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    return learn_files(workspace, [path], languages, memory)[0]


def current(workspace, source, document="", place="", memory="default"):
    lookup = Lookup(Segment.parse(source), document, place)
    [entry] = exact_matches(workspace.store, Memory(PAIR, memory), [lookup])
    return entry and str(entry.target)


def log(workspace, memory="default"):
    return list(all_entries(workspace.store, Memory(PAIR, memory)))


def dump(workspace):
    with workspace.store.reading() as connection:
        return {
            name: connection.execute(select(table).order_by(*table.primary_key)).all()
            for name, table in all_tables().items()
        }


def table(*rows, header="source\ttarget"):
    return "\n".join([header, *map("\t".join, rows)]) + "\n"


def tmx(*units, header='srclang="tr"'):
    return f'<tmx version="1.4"><header {header}/><body>{"".join(units)}</body></tmx>'


def tu(source, target, attributes="", children=""):
    return (
        f'<tu {attributes}>{children}<tuv xml:lang="tr"><seg>{source}</seg></tuv>'
        f'<tuv xml:lang="en"><seg>{target}</seg></tuv></tu>'
    )
