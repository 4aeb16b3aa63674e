"""The connection to the Bot API, and what its failures mean."""

import re
import urllib.request
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import timedelta
from urllib.parse import urlsplit

import httpx
from telegram import Bot
from telegram.error import BadRequest, Conflict, Forbidden, InvalidToken, RetryAfter
from telegram.request import HTTPXRequest

from hqbot.errors import HqError
from hqbot.locales import t
from hqbot.redact import redact
from hqbot.settings import Settings

_LONGEST_BACKOFF_SECONDS = 15


def proxy(settings: Settings) -> str | None:
    """HQBOT_PROXY, or else the usual variables. httpx refuses the common spelling socks://."""
    api = urlsplit(settings.telegram_api_url)
    usual = {} if urllib.request.proxy_bypass(api.hostname or "") else urllib.request.getproxies()
    address = settings.proxy.get_secret_value() if settings.proxy else usual.get(api.scheme) or usual.get("all")
    if not address:
        return None
    return re.sub(r"^socks://", "socks5://", address if "://" in address else f"http://{address}")


@asynccontextmanager
async def connect(settings: Settings) -> AsyncIterator[Bot]:
    """Makes no call by itself, so it works with no network."""
    assert settings.telegram_token
    options = {"trust_env": False, "verify": httpx.create_ssl_context()}
    try:
        request = HTTPXRequest(proxy=proxy(settings), connect_timeout=10, read_timeout=15, httpx_kwargs=options)
    except (ValueError, httpx.InvalidURL) as error:
        raise HqError(t("telegram.bad_proxy")) from error
    origin = settings.telegram_api_url.rstrip("/")
    async with request:
        yield Bot(
            settings.telegram_token.get_secret_value(), f"{origin}/bot", request=request, get_updates_request=request
        )


def delay(error: Exception, failures: int) -> float:
    """How long to wait before trying again."""
    if isinstance(error, RetryAfter):
        asked = error.retry_after
        return asked.total_seconds() if isinstance(asked, timedelta) else asked
    return min(0.125 * 2.0 ** min(failures, 8), _LONGEST_BACKOFF_SECONDS)


def is_about_the_chat(error: Exception) -> bool:
    """No message can get through, whatever it says."""
    return isinstance(error, Forbidden) or (isinstance(error, BadRequest) and "chat not found" in error.message.lower())


def explain(error: Exception) -> str:
    if isinstance(error, InvalidToken):
        return t("telegram.bad_token")
    if isinstance(error, Conflict):
        return t("telegram.conflict")
    if is_about_the_chat(error):
        return t("telegram.no_chat")
    return t("telegram.unreachable", cause=redact(str(error)))
