import threading
import time
from contextlib import closing
from datetime import UTC, datetime

from lang.codes import Pair
from nmt.metrics.ter import count_edits
from server.jobs import measuring
from server.models import Models
from server.usecases.post_edits import PostEdit, store_post_edits
from server.usecases.translation.request import desk_for
from server.usecases.translation.suggest import SegmentRequest
from tests.memory_helpers import DEFAULT, PAIR, dump, send, show
from tmx.segment import Segment
from tmx.store.dashboard import base_samples
from tmx.store.dashboard.base_samples import add_sample, days_to_draw_from, draw, drop_samples
from tmx.store.dashboard.reading import Period, reading_tally, total
from tmx.store.dashboard.tally import catch_up
from tmx.store.forgetting import forget_sources
from tmx.store.memories import Memory

pytest_plugins = ["tests.databases"]

EN_DE = Pair("en", "de")
NOON = datetime(2024, 3, 4, 12, tzinfo=UTC)
EDITS = {
    "Peter needs the <b0>elevator</b0>.": "Peter benötigt den <b0>Lift</b0>.",
    "It is late.": "Es wird spät.",
}


def counts(store, memory):
    catch_up(store)
    with reading_tally(store, [memory], Period()) as tally:
        return total(tally.by_memory().values())


def test_the_plain_model_is_measured_only_while_it_is_loaded_anyway(sqlite, t5, monkeypatch):
    monkeypatch.setattr(measuring, "_BUSY_SHARE", 100)
    store, memory, stop = sqlite.store, Memory(EN_DE, "default"), threading.Event()
    edits = [PostEdit(source, source, target, mt=target) for source, target in EDITS.items()]
    store_post_edits(sqlite, EN_DE, None, [*edits, PostEdit("no start", "Yes.", "Ja.")], "en", "de")
    catch_up(store)
    with closing(Models(sqlite.settings, "google-t5/t5-small")) as models:
        measurer = measuring.Measurer(store, models)
        measurer.step(stop)
        assert (counts(store, memory).sampled, models.loaded(EN_DE)) == (0, None)

        requests = [SegmentRequest(Segment.parse(source)) for source in EDITS]
        offers = desk_for(sqlite, models, EN_DE, None, plain=True).translate(requests).segments
        plain, last_used = [offer.suggestion.target.text for offer in offers], time.monotonic()
        measurer.step(stop)
        models.unload(idle_seconds=time.monotonic() - last_used)
        assert not models.loaded(EN_DE)

    needed = sum(
        count_edits(a, Segment.parse(b).text).edits for a, b in zip(plain, EDITS.values(), strict=True)
    )
    found = counts(store, memory)
    assert (found.sampled, found.sample_edits, found.base_edits) == (2, 0, needed) and needed
    assert plain[0] not in str(dump(sqlite))


def test_a_long_segment_is_scored_in_a_lull_and_not_while_the_server_works(sqlite):
    long = " ".join(f"w{n}" for n in range(130))
    send(sqlite, "uzun", long, mt=f"{long} more")
    measurer = measuring.Measurer(sqlite.store, Models(sqlite.settings))

    class Working(threading.Event):
        def wait(self, seconds):
            until = time.process_time() + seconds / 2
            while time.process_time() < until:
                pass

    measurer.step(Working())
    assert counts(sqlite.store, DEFAULT).scored == 0
    measurer.step(threading.Event())
    assert counts(sqlite.store, DEFAULT).scored == 1


def test_the_draw_is_the_same_whether_it_is_made_during_the_day_or_after(each_database, monkeypatch):
    monkeypatch.setattr(base_samples, "DRAWN_A_DAY", 4)
    store, measured = each_database.store, set()
    for n in range(20):
        send(each_database, f"kaynak {n}", "a b", mt="a c", edited_at=NOON)
        catch_up(store)
        [day] = days_to_draw_from(store, [PAIR])
        drawn = draw(store, day)
        drop_samples(store, drawn.dropped)
        for entry_id in drawn.unmeasured:
            add_sample(store, entry_id, 2)
        measured = (measured | set(drawn.unmeasured)) - set(drawn.dropped)
    match = show(each_database, "eş", "same", origin="memory")
    send(each_database, "eş", "same", suggestion_id=match, edited_at=NOON)
    found = counts(store, DEFAULT)
    assert (found.sampled, found.sample_edits, found.base_edits) == (4, 4, 8)
    drop_samples(store, measured)
    assert set(draw(store, day).unmeasured) == measured != {1, 2, 3, 4}

    add_sample(store, 1, 2)
    forget_sources(store, DEFAULT, [Segment.parse("kaynak 0")])
    add_sample(store, 1, 2)
    assert counts(store, DEFAULT).sampled == 0
