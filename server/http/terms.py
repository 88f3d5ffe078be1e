from typing import Literal

from apiflask import APIBlueprint
from pydantic import BaseModel, Field

from server.http.access import for_users
from server.http.bodies import ForMemory, Label, Term
from server.http.errors import responses
from server.http.limits import MAX_TERMS
from server.http.services import services
from server.usecases.glossary import list_glossary, remove_from_glossary, with_phrase
from server.usecases.typed_terms import add_typed_terms, right_to_add
from tmx.glossary.concepts import Status
from tmx.glossary.reading import Listed
from tmx.store.accounts.rights import Right

blueprint = APIBlueprint("terms", __name__)

StatusName = Literal["preferred", "admitted", "deprecated"]


class TypedTerm(Term):
    status: StatusName | None = Field(None, description="Needs the right to review.")

    @property
    def listed(self) -> Listed:
        return Listed(self.source, self.target, Status[(self.status or "unstated").upper()])


class NewTerms(ForMemory):
    terms: list[TypedTerm] = Field(max_length=MAX_TERMS, fail_fast=True)


class TermsAdded(BaseModel):
    added: int
    known: int


class TermsQuery(ForMemory):
    q: Label = Field("", description="Only those that have this in their source or target.")


class GlossaryTerm(BaseModel):
    source: str
    target: str
    status: StatusName
    file: str = Field(description="Empty for a term that was typed.")


class GlossaryTerms(BaseModel):
    terms: list[GlossaryTerm]


class TermToRemove(ForMemory):
    source: Label
    target: Label | None = Field(None, description="Without it, every translation of the source.")


class TermsRemoved(BaseModel):
    removed: int


@blueprint.post("/terms")
@for_users
@blueprint.input(NewTerms, arg_name="body")
@blueprint.output(TermsAdded)
@blueprint.doc(security="token", responses=responses(400, 401, 404, 409, 422, 503))
def add(body: NewTerms) -> TermsAdded:
    """Add terms to a memory's glossary

    All or none. A term without a status becomes the preferred one, unless it is deprecated: that is a 409.
    """
    typed = [term.listed for term in body.terms]
    result = add_typed_terms(services().workspace, body.permitted(right_to_add(typed)), typed)
    return TermsAdded(added=result.added, known=result.known)


@blueprint.get("/terms")
@for_users
@blueprint.input(TermsQuery, location="query", arg_name="query")
@blueprint.output(GlossaryTerms)
@blueprint.doc(security="token", responses=responses(401, 404, 422))
def listing(query: TermsQuery) -> GlossaryTerms:
    """List a memory's own terms"""
    found = with_phrase(list_glossary(services().workspace, query.permitted(Right.READ)), query.q)
    return GlossaryTerms(terms=[GlossaryTerm(**one._asdict()) for one in found])


@blueprint.delete("/terms")
@for_users
@blueprint.input(TermToRemove, location="query", arg_name="query")
@blueprint.output(TermsRemoved)
@blueprint.doc(security="token", responses=responses(401, 404, 422, 503))
def remove(query: TermToRemove) -> TermsRemoved:
    """Remove a term"""
    memory = query.permitted(Right.REVIEW)
    removed = remove_from_glossary(services().workspace, memory, [query.source], query.target, None)
    return TermsRemoved(removed=removed)
