"""Everything that an operator can set, read from `RETCERT_` variables in the environment."""

from typing import Annotated, Any, Literal

from platformdirs import user_data_path
from pydantic import BeforeValidator, ByteSize, Field, PositiveFloat, PositiveInt, SecretStr
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

MIB = 2**20


def _split(value: Any) -> Any:
    if isinstance(value, str):
        return [part for part in map(str.strip, value.split(",")) if part]
    return value


def _default_database_url() -> str:
    return f"sqlite:///{user_data_path('retcert') / 'retcert.sqlite3'}"


Secrets = Annotated[tuple[SecretStr, ...], NoDecode, BeforeValidator(_split)]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="RETCERT_", env_ignore_empty=True, frozen=True, hide_input_in_errors=True
    )

    database_url: str = Field(default_factory=_default_database_url, repr=False)
    api_keys: Secrets = ()
    read_only_api_keys: Secrets = ()
    idempotency_hours: PositiveFloat = 24
    blas_threads: PositiveInt = 1
    cache_bytes: ByteSize = ByteSize(1024 * MIB)

    stall_seconds: PositiveFloat = 30
    max_body_bytes: ByteSize = ByteSize(256 * MIB)
    max_import_bytes: ByteSize = ByteSize(64 * 1024 * MIB)
    max_cells: PositiveInt = 1_000_000
    max_operations: PositiveFloat = 1e13
    memory_bytes: ByteSize = ByteSize(6 * 1024 * MIB)

    log_level: Literal["DEBUG", "INFO", "WARNING", "ERROR"] = "INFO"

    @property
    def has_keys(self) -> bool:
        return bool(self.api_keys or self.read_only_api_keys)
