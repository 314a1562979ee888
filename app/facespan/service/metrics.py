"""Where the time of a request goes, for Prometheus."""

from prometheus_client import Histogram
from prometheus_client.context_managers import Timer

BUCKETS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 60)
_SECONDS = Histogram("facespan_stage_seconds", "Time in each stage", ["stage"], buckets=BUCKETS)


def stage(name: str) -> Timer:
    return _SECONDS.labels(name).time()
