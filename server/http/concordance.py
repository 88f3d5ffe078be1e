from apiflask import APIBlueprint
from pydantic import BaseModel, Field

from lang.rewriting import Span
from server.http.access import for_users
from server.http.bodies import ForMemory, Label
from server.http.errors import responses
from server.http.services import services
from server.usecases.concordance import concordance, hits
from tmx.store.accounts.rights import Right
from tmx.store.browsing import Search, Side

blueprint = APIBlueprint("concordance", __name__)


class ConcordanceQuery(ForMemory):
    q: Label = Field(description="A phrase, or part of a word. No character has a special meaning.")
    side: Side = Side.BOTH
    limit: int = Field(50, ge=1, le=200)


class ConcordanceEntry(BaseModel):
    source: str = Field(description="Without tags, as is the target.")
    target: str
    memory: str
    source_hits: list[Span] = Field(description="The start and end of each, in code points.")
    target_hits: list[Span]


class Concordance(BaseModel):
    entries: list[ConcordanceEntry]
    more: bool = Field(description="The search stopped at `limit`, or when its time was up.")


@blueprint.get("/concordance")
@for_users
@blueprint.input(ConcordanceQuery, location="query", arg_name="query")
@blueprint.output(Concordance)
@blueprint.doc(security="token", responses=responses(401, 404, 422))
def search(query: ConcordanceQuery) -> Concordance:
    """Search a memory and its references

    Gives current translations, whatever their letter case: the memory's own first, and the latest first.
    """
    memory, wanted = query.permitted(Right.READ), Search(query.q, query.side)
    page = concordance(services().workspace, memory, wanted, query.limit)
    entries = [
        ConcordanceEntry(
            source=one.entry.source.text,
            target=one.entry.target.text,
            memory=one.memory.name,
            source_hits=hits(one.entry.source.text, wanted.on(Side.SOURCE)),
            target_hits=hits(one.entry.target.text, wanted.on(Side.TARGET)),
        )
        for one in page.found
    ]
    return Concordance(entries=entries, more=page.before is not None)
