"""A typed client for the API. It raises the errors of `facespan.errors`."""

from facespan.client.api import Client
from facespan.client.gallery import Gallery

__all__ = ["Client", "Gallery"]
