"""Settings come from the environment, then from .env in HQBOT_HOME. Never from the current folder."""

import io
import os
import re
import unicodedata
from collections.abc import Mapping
from datetime import datetime, time, tzinfo
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any
from zoneinfo import ZoneInfo

import tzlocal
from dotenv.parser import Binding, parse_stream
from pydantic import Field, SecretStr, ValidationError, field_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from hqbot import files, locales
from hqbot.errors import HqError
from hqbot.locales import t

PREFIX = "HQBOT_"


def home_path() -> Path:
    return Path(os.environ.get("HQBOT_HOME") or "~/.hqbot").expanduser().absolute()


def language_of_locale() -> str:
    locale = os.environ.get("LC_ALL") or os.environ.get("LC_MESSAGES") or os.environ.get("LANG", "")
    return "zh" if locale.lower().startswith("zh") else "en"


def _clock_time(text: str) -> time:
    return datetime.strptime(unicodedata.normalize("NFKC", text).strip(), "%H:%M").time()


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix=PREFIX, env_ignore_empty=True, env_file_encoding="utf-8-sig", extra="ignore"
    )

    telegram_token: SecretStr | None = None
    owner_id: int | None = Field(default=None, gt=0)
    owner_name: str = Field(default="Owner", pattern=r"^[^:：→`<>\r\n]{1,64}$")
    telegram_api_url: str = Field(default="https://api.telegram.org", pattern=r"^https?://\S+$")
    proxy: SecretStr | None = None
    language: str = Field(default_factory=language_of_locale)
    timezone: str | None = None
    morning_brief: time | None = time(6, 6)
    evening_brief: time | None = time(21, 5)
    quiet_hours: Annotated[tuple[time, time] | None, NoDecode] = (time(23), time(7))
    wake: bool = True

    @field_validator("*", mode="before")
    @classmethod
    def _trimmed(cls, value: Any) -> Any:
        return value.strip().strip("“”‘’") if isinstance(value, str) else value

    @field_validator("telegram_token")
    @classmethod
    def _token(cls, value: SecretStr | None) -> SecretStr | None:
        if value and not re.fullmatch(r"\d+:[\w-]+", value.get_secret_value(), re.ASCII):
            raise ValueError
        return value

    @field_validator("proxy")
    @classmethod
    def _proxy(cls, value: SecretStr | None) -> SecretStr | None:
        if value and not re.fullmatch(r"(https?|socks(5h?)?)://\S+", value.get_secret_value()):
            raise ValueError
        return value

    @field_validator("language")
    @classmethod
    def _language(cls, value: str) -> str:
        language = re.split(r"[-_.]", value.lower())[0]
        if language not in locales.LANGUAGES:
            raise ValueError
        return language

    @field_validator("timezone")
    @classmethod
    def _timezone(cls, value: str | None) -> str | None:
        if value:
            try:
                ZoneInfo(value)
            except (KeyError, OSError) as error:
                raise ValueError from error
        return value

    @field_validator("morning_brief", "evening_brief", mode="before")
    @classmethod
    def _brief_time(cls, value: Any) -> Any:
        if not isinstance(value, str):
            return value
        return None if value.strip().lower() == "off" else _clock_time(value)

    @field_validator("quiet_hours", mode="before")
    @classmethod
    def _quiet_hours(cls, value: Any) -> Any:
        if not isinstance(value, str):
            return value
        return None if value.strip().lower() == "off" else [_clock_time(end) for end in re.split("[-–—~～]", value)]

    @cached_property
    def zone(self) -> tzinfo:
        if self.timezone:
            return ZoneInfo(self.timezone)
        try:
            return tzlocal.get_localzone()
        except (LookupError, ValueError) as error:
            raise HqError(t("settings.no_zone")) from error

    def local(self, moment: float) -> datetime:
        return datetime.fromtimestamp(moment, self.zone)

    def is_quiet(self, moment: float) -> bool:
        if not self.quiet_hours:
            return False
        (start, end), now = self.quiet_hours, self.local(moment).time()
        return start <= now < end if start <= end else now >= start or now < end


def load(home: Path) -> Settings:
    """Also chooses the language of all later messages, the ones about bad settings included."""
    locales.use(language_of_locale())
    path = home / ".env"
    bindings = _bindings(files.read(path) or "")
    in_file = {binding.key.upper(): binding for binding in bindings if binding.key}
    chosen = in_file.get("HQBOT_LANGUAGE")
    if language := os.environ.get("HQBOT_LANGUAGE") or (chosen and chosen.value):
        locales.use("zh" if language.lower().startswith("zh") else "en")
    for binding in bindings:
        _refuse_slip(path, binding)
    try:
        settings = Settings(_env_file=path)
    except ValidationError as error:
        field = str(error.errors()[0]["loc"][0])
        name = PREFIX + field.upper()
        sentence = t("settings.bad_value", name=name, expected=t(f"settings.expected_{field}"))
        if name in in_file and not os.environ.get(name):
            sentence = t("settings.at_line", path=path, line=_line(in_file[name]), cause=sentence)
        raise HqError(sentence) from None
    locales.use(settings.language)
    return settings


def save(home: Path, values: Mapping[str, object]) -> None:
    """Set these fields in .env, keeping the rest of the file."""

    def change(text: str) -> str:
        names = {PREFIX + field.upper(): str(value) for field, value in values.items()}
        line_end = "\r\n" if "\r\n" in text else "\n"
        kept = "".join(_lead(b) if (b.key or "").upper() in names else b.original.string for b in _bindings(text))
        added = "".join(f"{name}={_quoted(value)}{line_end}" for name, value in names.items())
        bom = "\ufeff" * text.startswith("\ufeff")
        return bom + kept + (line_end if kept and not kept.endswith("\n") else "") + added

    files.edit(home / ".env", change, mode=0o600)


def _quoted(value: str) -> str:
    if re.fullmatch(r"[\w:/.@-]*", value):
        return value
    return "'" + value.replace("\\", "\\\\").replace("'", "\\'") + "'"


def _bindings(text: str) -> list[Binding]:
    return list(parse_stream(io.StringIO(text.removeprefix("\ufeff"))))


def _lead(binding: Binding) -> str:
    """dotenv counts the blank lines above a binding as part of it."""
    text = binding.original.string
    return text[: len(text) - len(text.lstrip())]


def _line(binding: Binding) -> int:
    return binding.original.line + _lead(binding).count("\n")


def _refuse_slip(path: Path, binding: Binding) -> None:
    """dotenv skips what it cannot read, which would leave a setting silently at its default."""
    name = (binding.key or "").upper()
    if binding.error or (name and binding.value is None):
        cause = t("settings.not_an_assignment")
    elif name.startswith(PREFIX) and name.removeprefix(PREFIX).lower() not in Settings.model_fields:
        cause = t("settings.home_in_file") if name == "HQBOT_HOME" else t("settings.unknown", name=name)
    elif name.lower() in Settings.model_fields:
        cause = t("settings.lacks_prefix", name=name)
    else:
        return
    raise HqError(t("settings.at_line", path=path, line=_line(binding), cause=cause))
