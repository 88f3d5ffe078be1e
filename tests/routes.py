"""Every route of the server: whom it is for, and a request that it takes.

Each request also names a memory, in all the ways that routes read one. They are sent in this order, so those
that erase something come late.
"""

import gzip
from dataclasses import dataclass, field
from enum import IntEnum
from uuid import UUID

SOURCE = "The valve is open."
PASSWORD = "a long password"


class Level(IntEnum):
    ANYONE = 0
    USER = 1
    READ = 2
    WRITE = 3
    REVIEW = 4
    ADMIN = 5


ANYONE, USER, READ, WRITE, REVIEW, ADMIN = Level


@dataclass
class Call:
    route: str
    needs: Level
    shows: bool = False
    """That those who may ask are shown the memory's text, which proves that it was there to be leaked."""
    query: dict = field(default_factory=dict)
    json: dict | None = None
    form: dict | None = None
    """A tuple is a file's content and name."""
    data: bytes | None = None
    status: int | None = None
    """Where success would need more than the walk sets up."""
    writes: bool = False
    """Although it needs no right to write."""


def _libretranslate(prefix):
    languages = {"source": "en", "target": "de"}
    # Without the prefix no memory is named, which a user with a named one must do.
    reads, writes, status = (READ, WRITE, None) if prefix else (USER, USER, 400)
    return [
        Call(f"GET {prefix}/health", ANYONE),
        Call(f"GET {prefix}/languages", ANYONE),
        Call(f"POST {prefix}/detect", USER, json={"q": SOURCE}),
        Call(f"POST {prefix}/translate", reads, bool(prefix), json={"q": SOURCE, **languages}, status=status),
        Call(f"POST {prefix}/suggest", writes, json={"q": "Yes.", "s": "Ja.", **languages}, status=status),
    ]


def _change(number, state):
    return {"id": str(UUID(int=number)), "base": "", "target": ["Es ist zu."], "state": state}


LIBRETRANSLATE = [*_libretranslate(""), *_libretranslate("/memory/{memory}")]

_TMX = b"""<tmx version="1.4"><header srclang="en"/><body><tu><tuv xml:lang="en"><seg>No.</seg></tuv>
<tuv xml:lang="de"><seg>Nein.</seg></tuv></tu></body></tmx>"""
_EDIT = {"id": str(UUID(int=1)), "source": "Good.", "target": "Gut."}
_PUMP, _TAP = {"source": "pump", "target": "Pumpe"}, {"source": "tap", "target": "Hahn"}
_DOCUMENT, _USER = "/documents/{document_id}", "/users/{user_id}"
_SEGMENT = f"{_DOCUMENT}/segments/{{position}}"

CALLS = [
    Call("GET /assets/{filename}", ANYONE),
    Call("GET /api/v1/health", ANYONE),
    Call("GET /sign-in", ANYONE),
    Call("POST /sign-in", ANYONE, form={"name": "nobody", "password": PASSWORD}, status=403, writes=True),
    Call("GET /sign-in/link", ANYONE, query={"code": "guess"}),
    Call("GET /", USER),
    Call("GET /docs", USER),
    Call("GET /docs/files/{filename}", USER, status=404),
    Call("GET /openapi.json", USER),
    Call("GET /metrics", ADMIN),
    # Suggestions and searches.
    *LIBRETRANSLATE,
    Call("POST /api/v1/translate", READ, True, json={"segments": [{"text": SOURCE}]}),
    Call("POST /api/v1/translate", READ, True, json={"segments": [{"text": "The valve is opened."}]}),
    Call("POST /api/v1/translate", USER, json={"segments": [{"text": SOURCE}], "plain": True}),
    Call("POST /api/v1/prepare", READ, json={}),
    Call("POST /api/v1/stale", READ, json={"segments": [{"text": SOURCE, "suggestion": "", "stamp": "a"}]}),
    Call("POST /api/v1/post-edits", WRITE, json={"edits": [_EDIT]}),
    Call("GET /api/v1/concordance", READ, True, query={"q": "valve"}),
    # The editor.
    Call("GET /documents", USER, True),
    Call("GET /api/v1/documents", USER, True),
    Call("POST /api/v1/documents", WRITE, query={"name": "new.txt"}, data=b"It is new."),
    Call(f"GET {_DOCUMENT}", READ, True),
    Call(f"GET /api/v1{_DOCUMENT}", READ, True),
    Call(f"GET /api/v1{_DOCUMENT}/segments", READ, True, query={"at": "1,2"}),
    Call(f"GET {_DOCUMENT}/losses", READ),
    Call(f"POST {_DOCUMENT}/search", READ, json={"text": "valve"}),
    Call(f"POST {_DOCUMENT}/attention", WRITE, json={"cursor": 1}),
    Call(f"POST {_SEGMENT}/refresh", WRITE, True),
    Call(f"GET {_SEGMENT}/matches", READ, True),
    Call(f"POST {_SEGMENT}/check", READ, json={"target": ["Es"]}),
    Call(f"POST {_SEGMENT}/completion", WRITE, json={"target": ["Das "]}),
    Call(f"POST /api/v1{_DOCUMENT}/download", READ, True, writes=True),
    Call(f"PUT /api/v1{_SEGMENT}", WRITE, json=_change(2, "confirmed")),
    Call(f"PUT /api/v1{_SEGMENT}", REVIEW, json=_change(3, "reviewed") | {"base": str(UUID(int=2))}),
    # The dashboard, jobs and models.
    Call("GET /dashboard", READ, True),
    Call("GET /dashboard/effort.csv", READ, True),
    Call("GET /models", READ),
    Call("GET /models/progress", USER),
    Call("GET /models/jobs/{job_id}", READ, True),
    Call("GET /models/versions/{number}", READ, True),
    Call("GET /api/v1/jobs", USER),
    Call("GET /api/v1/jobs/{job_id}", READ, True),
    Call("POST /api/v1/jobs/{job_id}/cancel", REVIEW, status=409),
    Call("POST /api/v1/retrain", REVIEW, json={}, status=409),
    Call("GET /api/v1/models", READ),
    Call("POST /api/v1/models/use", REVIEW, json={"version": 1}),
    Call("POST /api/v1/models/rollback", REVIEW, json={}),
    Call("GET /api/v1/schedule", READ),
    Call("PUT /api/v1/schedule", ADMIN, json={}),
    # Glossaries.
    Call("GET /api/v1/terms", READ, True),
    Call("POST /api/v1/terms", WRITE, json={"terms": [_PUMP]}),
    Call("POST /api/v1/terms", REVIEW, json={"terms": [_PUMP | {"status": "deprecated"}]}),
    Call("DELETE /api/v1/terms", REVIEW, query=_PUMP),
    Call("GET /memories/glossary", READ, True),
    Call("GET /memories/glossary/export", READ, True, query={"format": "tbx"}),
    Call("GET /memories/glossary/export", READ, True, query={"format": "csv"}),
    Call("POST /memories/glossary/add", WRITE, form=_TAP),
    Call("POST /memories/glossary/add", REVIEW, form=_TAP | {"status": "admitted"}),
    Call(
        "POST /memories/glossary/correct", REVIEW, form={"old_source": "tap", "old_target": "Hahn", **_PUMP}
    ),
    Call("POST /memories/glossary/remove", REVIEW, form=_PUMP),
    Call("POST /memories/glossary/import", REVIEW, True, form={"files": (b"en,de\npipe,Rohr\n", "a.csv")}),
    # Memories.
    Call("GET /api/v1/memories", USER),
    Call("POST /api/v1/memories", ADMIN, json={"name": "second"}),
    Call("POST /api/v1/imports", REVIEW, data=gzip.compress(_TMX)),
    Call("GET /memories", USER),
    Call("POST /memories", ADMIN, form={"pair": "en-de", "name": "third"}),
    Call("GET /memories/entries", READ, True),
    Call("GET /memories/entries", READ, True, query={"q": "valve"}),
    Call("GET /memories/export", READ, True, query={"format": "tmx"}),
    Call("GET /memories/export", READ, True, query={"format": "tsv"}),
    Call("GET /memories/files", READ, True),
    Call("POST /memories/files", REVIEW, True, form={"files": (_TMX, "a.tmx")}),
    Call("GET /memories/entries/{entry_id}/forget", REVIEW, True),
    Call("GET /memories/files/{import_id}/forget", REVIEW, True),
    Call("GET /memories/forget", ADMIN),
    Call("GET /memories/references", ADMIN),
    Call("POST /memories/entries/{entry_id}/correction", REVIEW, json={"target": "Es ist offen."}),
    # Users.
    Call("GET /account", USER),
    Call("POST /account/password", USER, form={"password": PASSWORD, "again": PASSWORD}, writes=True),
    Call("POST /account/tokens", USER, form={"label": "laptop"}, writes=True),
    Call("POST /account/tokens/{token_id}/revoke", USER),
    Call("GET /users", ADMIN, True),
    Call("POST /users", ADMIN, form={"name": "new"}),
    Call(f"GET {_USER}", ADMIN, True),
    Call(f"POST {_USER}/rights", ADMIN, form={"en-de default": "read"}),
    Call(f"POST {_USER}/password", ADMIN, form={"password": PASSWORD}),
    Call(f"POST {_USER}/tokens", ADMIN, True, form={"label": "laptop"}),
    Call(f"POST {_USER}/tokens/{{token_id}}/revoke", ADMIN),
    Call(f"POST {_USER}/{{change}}", ADMIN),
    # Erasing.
    Call(f"POST {_USER}/remove", ADMIN),
    Call(f"DELETE /api/v1{_DOCUMENT}", REVIEW),
    Call("POST /memories/entries/{entry_id}/forget", REVIEW),
    Call("POST /memories/files/{import_id}/forget", REVIEW),
    Call("POST /memories/references", ADMIN, form={"references": "second"}),
    Call("POST /memories/forget", ADMIN),
    Call("POST /sign-out", USER, writes=True),
]
