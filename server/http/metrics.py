"""`/metrics`, for Prometheus. No label holds a name or a text that a user chose."""

import time
from collections import Counter
from collections.abc import Iterator

from apiflask import APIBlueprint
from flask import Flask, Response, current_app, g, request
from prometheus_client import CollectorRegistry, Histogram, ProcessCollector
from prometheus_client.core import GaugeMetricFamily, Metric
from prometheus_client.exposition import CONTENT_TYPE_PLAIN_0_0_4, generate_latest
from prometheus_client.registry import Collector

from server.http.services import services
from tmx.errors import StorageError
from tmx.store.dashboard.reading import Period, reading_tally, total
from tmx.store.memories import stored_memories
from tmx.store.retraining.jobs import State, active_jobs

blueprint = APIBlueprint("metrics", __name__, enable_openapi=False)
_SECONDS = (0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 15, 60)


class _Stored(Collector):
    """What the database holds, so every server of a team gives the same."""

    def collect(self) -> Iterator[Metric]:
        try:
            found = list(self._figures())
        except StorageError:
            found = []
        yield GaugeMetricFamily("tashih_database_up", "Whether the database answers.", bool(found))
        yield from found

    def _figures(self) -> Iterator[Metric]:
        store = services().workspace.store
        states = Counter(job.state for job in active_jobs(store))
        jobs = GaugeMetricFamily("tashih_jobs", "Retrainings that wait or run.", labels=["state"])
        for state in (State.QUEUED, State.RUNNING):
            jobs.add_metric([state], states[state])
        yield jobs
        with reading_tally(store, stored_memories(store), Period()) as tally:
            counts = total(tally.by_memory().values())
        # Gauges, since forgetting lowers them.
        yield GaugeMetricFamily("tashih_post_edits", "Post-edits that have a TER.", counts.scored)
        yield GaugeMetricFamily("tashih_ter_edits", "The edits that they needed.", counts.edits)
        yield GaugeMetricFamily("tashih_ter_length", "Their length, in tokens.", counts.length)


def register(app: Flask) -> None:
    """Before the app's other hooks, so that a refused request is timed too."""
    registry = app.extensions["metrics"] = CollectorRegistry()
    ProcessCollector(registry=registry)
    registry.register(_Stored())
    labels = "route", "status"
    seconds = Histogram(
        "tashih_request_seconds", "Time to answer.", labels, registry=registry, buckets=_SECONDS
    )

    @app.before_request
    def start_clock() -> None:
        g.started = time.perf_counter()

    @app.after_request
    def stop_clock(response: Response) -> Response:
        route = request.url_rule.rule if request.url_rule else "unknown"
        seconds.labels(route, response.status_code).observe(time.perf_counter() - g.started)
        return response

    app.register_blueprint(blueprint)


@blueprint.get("/metrics")
def metrics() -> Response:
    return Response(generate_latest(current_app.extensions["metrics"]), content_type=CONTENT_TYPE_PLAIN_0_0_4)
