"""What an operator can set. Each field is the environment variable FACESPAN_<NAME>."""

import os
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, Field, HttpUrl, PositiveFloat, PositiveInt, SecretStr
from pydantic_settings import BaseSettings, SettingsConfigDict

from facespan.data_folder import ADMIN_KEY_FILE, URL_FILE, default_folder

KIB, MIB, GIB = 2**10, 2**20, 2**30


def usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class Limits(BaseModel):
    """Bounds on what one request may ask for."""

    max_request_bytes: PositiveInt = 256 * MIB
    max_files: PositiveInt = 1000
    max_jpeg_megapixels: PositiveFloat = 210
    max_image_megapixels: PositiveFloat = 64
    max_video_seconds: PositiveFloat = 600
    max_request_megapixels: PositiveFloat = 100_000
    max_training_bytes: PositiveInt = 4 * GIB
    max_training_files: PositiveInt = 100_000
    max_samples: PositiveInt = 10_000
    max_metadata_bytes: PositiveInt = 16 * KIB


class Settings(BaseSettings, Limits):
    model_config = SettingsConfigDict(env_prefix="FACESPAN_", env_ignore_empty=True, frozen=True)

    data: Path = Field(default_factory=default_folder)
    database_url: SecretStr | None = None
    models: Path | None = None
    erasures: Path | None = None
    device: Literal["cpu", "cuda"] = "cpu"
    admin_key: SecretStr | None = None
    encryption_key: SecretStr | None = None
    workers: PositiveInt = Field(default_factory=usable_cores)
    max_queue: PositiveInt = 64
    memory_bytes: PositiveInt = 1100 * MIB
    index_memory_bytes: PositiveInt = 4 * GIB
    retention_sweep_seconds: PositiveFloat = 60
    audit_retention_days: PositiveFloat | None = None
    cors_origins: str = ""
    public_url: HttpUrl | None = None
    session_seconds: PositiveFloat = 300
    session_failures_to_wait: PositiveInt = 5
    session_wait_seconds: PositiveFloat = 30
    session_failures_to_lock: PositiveInt = 50
    ray_address: str | None = None
    ray_shards: PositiveInt = 2

    @property
    def models_folder(self) -> Path:
        """Where `facespan models add` keeps models and their cards."""
        return self.models or self.data / "models"

    @property
    def admin_key_file(self) -> Path:
        return self.data / ADMIN_KEY_FILE

    @property
    def url_file(self) -> Path:
        """Where a running server leaves its address for the command line."""
        return self.data / URL_FILE
