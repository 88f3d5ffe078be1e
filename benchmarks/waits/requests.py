"""The endpoints and pages that `benchmarks.waits` times. Each journey has a server and a home of its own."""

from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple
from uuid import uuid4

from benchmarks.waits.inputs import PASSWORD, Size, Texts

OPUS_CAT = "/MTRestService"
_DOCUMENT, _SEGMENT, _USER = "/documents/1", "/documents/1/segments/1", "/users/2"
_TURNS = 5


class Request(NamedTuple):
    line: str
    """Those with the same line and note give one figure, their median."""
    json: dict[str, Any] | None = None
    form: dict[str, str | Path] | None = None
    body: Path | None = None
    note: str = ""
    status: int = 0
    """Of a refusal, where that is the only answer."""


def _suggestions(size: Size, texts: Texts) -> list[Request | str]:
    """From the second on, the server is reading the memory ahead, and that is in their CPU time."""
    first, *singles = texts.unseen[-1 - _TURNS :]
    batch = [{"text": text} for text in texts.unseen[: size.lines]]
    held = [{"text": source, "suggestion": mt, "stamp": ""} for source, _, mt in texts.edits[: size.lines]]
    languages, sentence = {"source": "en", "target": "de"}, "input=The+patient+is+well."
    return [
        Request("POST /api/v1/translate", {"segments": [{"text": first}]}, note="loading the model"),
        *(Request("POST /api/v1/translate", {"segments": [{"text": one}]}, note="one") for one in singles),
        Request("POST /api/v1/translate", {"segments": batch}, note="all lines"),
        Request("POST /api/v1/prepare", {}),
        Request("POST /api/v1/stale", {"segments": held}),
        Request("POST /api/v1/documents?name=lines.txt", body=Path("lines.txt")),
        Request(f"POST {_SEGMENT}/refresh"),
        Request(f"POST {_SEGMENT}/completion", {"target": ["Wir "]}),
        *_confirmations("Wir haben nun Mäuse.", "while it is filled"),
        Request("POST /translate", {"q": first, **languages}),
        Request(f"POST {OPUS_CAT}/TranslatePost?{sentence}"),
        f"GET {OPUS_CAT}/TranslateJson?{sentence}",
    ]


def _editor(size: Size, texts: Texts) -> list[Request | str]:
    """Nothing here needs the model."""
    edits = [
        {"id": str(uuid4()), "source": source, "target": target, "mt": mt}
        for source, target, mt in texts.edits[: _TURNS + size.lines]
    ]
    typed, shown = edits[0]["target"], ",".join(map(str, range(1, 46)))
    return [
        *("GET /api/v1/health", "GET /health", "GET /languages", "GET /metrics"),
        *("GET /docs", "GET /openapi.json", "GET /docs/files/swagger-ui.css", "GET /assets/base.css"),
        *(f"GET {OPUS_CAT}/{name}" for name in ("ListSupportedLanguagePairs", "GetLanguagePairModelTags")),
        *(f"GET {OPUS_CAT}/CheckModelStatus", f"POST {OPUS_CAT}/PreOrderBatch"),
        Request(f"POST {OPUS_CAT}/Customize", status=403),
        *[Request("POST /detect", {"q": texts.unseen[0]})] * _TURNS,
        Request("POST /suggest", {"q": edits[0]["source"], "s": typed, "source": "en", "target": "de"}),
        *(Request("POST /api/v1/post-edits", {"edits": [one]}, note="one") for one in edits[:_TURNS]),
        Request("POST /api/v1/post-edits", {"edits": edits[_TURNS:]}, note="all lines"),
        Request("POST /api/v1/documents?name=job.xlf", body=Path("pre-filled.xlf")),
        f"POST /api/v1{_DOCUMENT}/download",
        *("GET /", "GET /documents", "GET /api/v1/documents", f"GET {_DOCUMENT}", f"GET /api/v1{_DOCUMENT}"),
        f"GET /api/v1{_DOCUMENT}/segments?at={shown}",
        Request(f"POST {_DOCUMENT}/attention", {"cursor": 1}),
        f"GET {_SEGMENT}/matches",
        *[Request(f"POST {_SEGMENT}/check", {"target": [typed], "start": [edits[0]["mt"]]})] * _TURNS,
        *_confirmations(typed),
        Request(f"POST {_DOCUMENT}/search", {"text": "patient"}, note="text"),
        Request(f"POST {_DOCUMENT}/search", {"warnings": True}, note="warnings"),
        Request(f"POST {_DOCUMENT}/search", {"warnings": True}, note="warnings again"),
        *(f"GET {_DOCUMENT}/losses", f"DELETE /api/v1{_DOCUMENT}"),
    ]


def _confirmations(text: str, note: str = "") -> Iterator[Request]:
    for old, new in pairwise(["", *(str(uuid4()) for _ in range(_TURNS))]):
        change = {"id": new, "base": old, "target": [f"{text} {new[:4]}"], "state": "confirmed"}
        yield Request(f"PUT /api/v1{_SEGMENT}", change, note=note)


def _memory(_size: Size, _texts: Texts) -> list[Request | str]:
    return [
        *("GET /dashboard", "GET /dashboard/effort.csv", "GET /memories", "GET /api/v1/memories"),
        *("GET /memories/entries", "GET /memories/entries?q=patient", "GET /memories/files"),
        *("GET /api/v1/concordance?q=patient", "GET /api/v1/concordance?q=nowhere+at+all"),
        "GET /memories/export",
        Request("POST /memories/entries/1/correction", {"target": "So ist es besser."}),
        Request("POST /api/v1/imports", body=Path("more.tmx.gz")),
        Request("POST /memories/files", form={"files": Path("edited.xlf")}),
        Request("POST /api/v1/memories", {"name": "second"}),
        Request("POST /memories", form={"pair": "en-de", "name": "third"}),
        "GET /memories/references",
        Request("POST /memories/references", form={"references": "second"}),
        *(
            f"{method} /memories{what}/forget"
            for what in ("/entries/2", "/files/2", "")
            for method in ("GET", "POST")
        ),
    ]


def _glossary(_size: Size, _texts: Texts) -> list[Request | str]:
    pump, tap = {"source": "pump", "target": "Pumpe"}, {"source": "tap", "target": "Hahn"}
    return [
        *("GET /memories/glossary", "GET /memories/glossary?q=patient", "GET /memories/glossary/export"),
        *("GET /api/v1/terms", "GET /api/v1/terms?q=patient"),
        Request("POST /api/v1/terms", {"terms": [pump]}),
        "DELETE /api/v1/terms?source=pump",
        Request("POST /memories/glossary/add", form=tap),
        Request("POST /memories/glossary/correct", form={"old_source": "tap", "old_target": "Hahn", **pump}),
        Request("POST /memories/glossary/remove", form=pump),
        Request("POST /memories/glossary/import", form={"files": Path("more-terms.tsv")}),
    ]


def _models(_size: Size, _texts: Texts) -> list[Request | str]:
    return [
        Request("POST /api/v1/retrain", {}),
        *("GET /models", "GET /models/progress", "GET /models/jobs/1", "GET /models/versions/1"),
        *("GET /api/v1/jobs", "GET /api/v1/jobs/1", "POST /api/v1/jobs/2/cancel", "GET /api/v1/models"),
        Request("POST /api/v1/models/rollback", {}),
        Request("POST /api/v1/models/use", {"version": 1}),
        Request("PUT /api/v1/schedule", {}),
        "GET /api/v1/schedule",
    ]


def _users(_size: Size, _texts: Texts) -> list[Request | str]:
    return [
        "GET /users",
        Request("POST /users", form={"name": "new"}),
        f"GET {_USER}",
        Request(f"POST {_USER}/rights", form={"en-de default": "write"}),
        Request(f"POST {_USER}/password", form={"password": PASSWORD}),
        *(f"POST {_USER}/tokens", f"POST {_USER}/tokens/{{token}}/revoke"),
        *(f"POST {_USER}/disable", f"POST {_USER}/remove"),
        *("GET /sign-in/link?code={code}", "POST /sign-out", "GET /sign-in"),
        Request("POST /sign-in", form={"name": "admin", "password": PASSWORD}),
        *("GET /account", "POST /account/tokens", "POST /account/tokens/{token}/revoke"),
        Request("POST /account/password", form=dict.fromkeys(("current", "password", "again"), PASSWORD)),
    ]


JOURNEYS = {
    "suggestions": _suggestions,
    "editor": _editor,
    "memory-pages": _memory,
    "glossary-pages": _glossary,
    "model-pages": _models,
    "user-pages": _users,
}


def journeys(size: Size, texts: Texts) -> dict[str, list[Request]]:
    return {
        name: [Request(one) if isinstance(one, str) else one for one in steps(size, texts)]
        for name, steps in JOURNEYS.items()
    }
