from apiflask import APIBlueprint
from flask import request

from server.http.services import services
from server.tokens import proof_of

blueprint = APIBlueprint("health", __name__)

_SCHEMA = {
    "type": "object",
    "required": ["status"],
    "properties": {"status": {"const": "ok"}, "proof": {"type": "string"}},
}


@blueprint.get("/health")
@blueprint.doc(responses={200: {"description": "Up", "content": {"application/json": {"schema": _SCHEMA}}}})
def health() -> dict[str, str]:
    """Whether the server is up

    It needs no token. With `?challenge=TEXT` it also proves that the server knows the token.
    """
    if challenge := request.args.get("challenge"):
        return {"status": "ok", "proof": proof_of(services().token, services().address, challenge)}
    return {"status": "ok"}
