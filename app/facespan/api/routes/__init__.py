"""One module for each group of routes. A route parses, calls one use case and returns."""

from facespan.api import compreface
from facespan.api.routes import (
    cameras,
    console,
    encryption,
    erasures,
    evaluation,
    galleries,
    health,
    keys,
    mappers,
    matching,
    models,
    reference,
    search,
    sessions,
    subjects,
    visits,
)

ROUTERS = (
    galleries.router,
    subjects.router,
    erasures.router,
    matching.router,
    sessions.router,
    search.router,
    evaluation.router,
    mappers.router,
    models.router,
    visits.router,
    cameras.router,
    keys.router,
    encryption.router,
    health.router,
    health.public,
    *compreface.ROUTERS,
    console.router,
    reference.router,
)
