"""Rebuilding a gallery with another embedding model."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import Field

from facespan.schemas.base import Model, Name, Strict


class RebuildRequest(Strict):
    model: Name
    """The embedding model to move the gallery to."""


class RebuildInfo(Model):
    gallery: str
    model: str
    status: Literal["running", "done", "failed"]
    progress: Annotated[float, Field(ge=0, le=1)]
    created_at: datetime
    error: str | None = None
    """Why it failed. The gallery then still has its old model and all of its samples."""
    drops_mapper: str | None = None
    """While it runs: the gallery's mapper, if that is for the old model and ends with it."""
