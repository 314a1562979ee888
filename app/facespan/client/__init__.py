"""A typed client for the API. It raises the errors of `facespan.errors`."""

from facespan.client.access import NoServer
from facespan.client.api import Client
from facespan.client.gallery import Gallery
from facespan.client.indexing.schemas import IndexSummary
from facespan.client.mapper import Mapper, TrainingFailed
from facespan.client.search import Appearance
from facespan.client.sets import Vectors
from facespan.client.transport import Unreachable

__all__ = [
    "Appearance",
    "Client",
    "Gallery",
    "IndexSummary",
    "Mapper",
    "NoServer",
    "TrainingFailed",
    "Unreachable",
    "Vectors",
]
