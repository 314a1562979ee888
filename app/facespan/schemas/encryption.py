"""Encryption at rest."""

from typing import Annotated, Literal

from pydantic import Field

from facespan.schemas.base import Model


class EncryptionInfo(Model):
    """Keys are given by their ids, which tell nothing about them."""

    keys: list[str]
    """Those of the server that answered, in the order of FACESPAN_ENCRYPTION_KEY."""
    needed_keys: list[str]
    """Those that the database may hold values under. The others can be dropped."""
    plain_text: bool
    """Whether it may hold values that are not encrypted."""
    status: Literal["running", "done", "failed"] | None = None
    """That of the running or latest conversion. Null if there has been none."""
    progress: Annotated[float, Field(ge=0, le=1)] = 0
    error: str | None = None
    advice: str | None = None
    """What is left for the operator to do."""
