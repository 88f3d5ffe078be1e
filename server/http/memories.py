from apiflask import APIBlueprint
from flask import request
from pydantic import BaseModel, Field

from server.http.access import for_users, memory_names, visitor
from server.http.bodies import ForMemory, ForPair, Label
from server.http.errors import responses
from server.http.limits import MAX_UNPACKED_BYTES, MAX_UPLOAD_BYTES
from server.http.services import services
from server.usecases.uploads import learn_gzipped_tmx
from tmx.exchange.languages import Languages
from tmx.store.accounts.rights import Right
from tmx.store.memories import create_memory

blueprint = APIBlueprint("memories", __name__)


class Named(BaseModel):
    name: str


class Memories(BaseModel):
    memories: list[Named]
    restricted: bool = Field(description="True for a user who is no admin, and so cannot create one.")


class NewMemory(ForPair):
    name: Label


class Upload(ForMemory):
    name: Label = Field("upload.tmx", description="What `tashih memory list` calls the import.")


class Imported(BaseModel):
    added: int
    skipped: dict[str, int] = Field(description="By cause, such as `known`.")


@blueprint.get("/memories")
@for_users
@blueprint.input(ForPair, location="query", arg_name="query")
@blueprint.output(Memories)
@blueprint.doc(security="token", responses=responses(401, 422))
def memories(query: ForPair) -> Memories:
    """List a pair's memories

    For a user, those to which they have a right.
    """
    listed = [Named(name=name) for name in memory_names(query.pair)]
    return Memories(memories=listed, restricted=not visitor().is_admin)


@blueprint.post("/memories")
@blueprint.input(NewMemory, arg_name="body")
@blueprint.output(Named, status_code=201)
@blueprint.doc(security="token", responses=responses(400, 401, 403, 409, 422, 503))
def create(body: NewMemory) -> Named:
    """Create a memory (admins)"""
    return Named(name=create_memory(services().workspace.store, body.pair, body.name).name)


@blueprint.post("/imports")
@for_users
@blueprint.input(Upload, location="query", arg_name="query")
@blueprint.output(Imported)
@blueprint.doc(security="token", responses=responses(401, 403, 404, 413, 422, 503))
def imports(query: Upload) -> Imported:
    """Learn a TMX file

    The body is the file, packed with gzip. Sending it again adds nothing.
    """
    memory = query.permitted(Right.REVIEW)
    request.max_content_length = MAX_UPLOAD_BYTES
    languages = Languages.of(query.source_lang, query.target_lang)
    learned = learn_gzipped_tmx(
        services().workspace, request.stream, query.name, MAX_UNPACKED_BYTES, languages, memory.name
    )
    return Imported(added=learned.stored.added, skipped={str(why): n for why, n in learned.skipped.items()})
