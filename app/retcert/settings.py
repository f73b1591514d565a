"""Everything that an operator can set, read from `RETCERT_` variables in the environment."""

import base64
import os
import re
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

from platformdirs import user_data_path
from pydantic import (
    AfterValidator,
    BeforeValidator,
    ByteSize,
    Field,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    SecretStr,
    ValidationInfo,
    field_validator,
)
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

MIB = 2**20


def _split(value: Any) -> Any:
    if isinstance(value, str):
        return [part for part in map(str.strip, value.split(",")) if part]
    return value


def _default_database_url() -> str:
    return f"sqlite:///{user_data_path('retcert') / 'retcert.sqlite3'}"


def _default_job_workers() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, 4)


def _host(entry: str) -> str:
    if not re.fullmatch(r"([\w.-]+|\[[0-9a-f:.]+\])(:\d+)?", entry.lower(), re.ASCII):
        raise ValueError("expected HOST or HOST:PORT, with no scheme, path or wildcard")
    return entry.lower()


def _signing_key(file: Path) -> Path:
    from retcert.signing import Signer

    Signer(file)
    return file


Item = TypeVar("Item")
Listed = Annotated[tuple[Item, ...], NoDecode, BeforeValidator(_split)]
_Pause = Annotated[float, Field(gt=0, le=30 * 24 * 3600)]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="RETCERT_", env_ignore_empty=True, frozen=True, hide_input_in_errors=True
    )

    database_url: str = Field(default_factory=_default_database_url, repr=False)
    api_keys: Listed[SecretStr] = ()
    read_only_api_keys: Listed[SecretStr] = ()
    signing_key_file: Annotated[Path, AfterValidator(_signing_key)] | None = None
    idempotency_hours: PositiveFloat = 24
    blas_threads: PositiveInt = 1
    cache_bytes: ByteSize = ByteSize(1024 * MIB)

    stall_seconds: PositiveFloat = 30
    max_body_bytes: ByteSize = ByteSize(256 * MIB)
    max_import_bytes: ByteSize = ByteSize(64 * 1024 * MIB)
    max_cells: PositiveInt = 1_000_000
    max_operations: PositiveFloat = 1e13
    memory_bytes: ByteSize = ByteSize(6 * 1024 * MIB)

    job_workers: NonNegativeInt = Field(default_factory=_default_job_workers)
    max_unfinished_jobs: PositiveInt = 100
    takeover_seconds: Annotated[float, Field(ge=1, le=3600)] = 15
    webhook_hosts: Listed[Annotated[str, AfterValidator(_host)]] = ()
    webhook_secret: SecretStr = SecretStr("")
    webhook_retry_seconds: Listed[_Pause] = (1, 5, 30, 300, 1800, 7200, 21600, 54000)

    log_level: Literal["DEBUG", "INFO", "WARNING", "ERROR"] = "INFO"

    @field_validator("webhook_secret")
    @classmethod
    def _can_sign(cls, secret: SecretStr, info: ValidationInfo) -> SecretStr:
        encoded = secret.get_secret_value().removeprefix("whsec_")
        if info.data.get("webhook_hosts") and not re.fullmatch(r"[A-Za-z0-9+/]{32,}=*", encoded):
            raise ValueError("webhooks need whsec_ and then at least 24 random bytes in base64")
        # Raises if the length is one that base64 cannot have.
        base64.b64decode(encoded + "==")
        return secret

    @property
    def has_keys(self) -> bool:
        return bool(self.api_keys or self.read_only_api_keys)
