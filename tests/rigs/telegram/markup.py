"""Buttons and reply prompts."""

from __future__ import annotations

from typing import Any

from tests.rigs.telegram.entities import kept_link
from tests.rigs.telegram.records import Button
from tests.rigs.telegram.wire import ApiError, bad, json_param


def read_markup(params: dict, warnings: list[str]) -> dict:
    markup = json_param(params, "reply_markup", "reply keyboard markup", dict)
    rows = markup.get("inline_keyboard", [])
    if not isinstance(rows, list) or not all(isinstance(row, list) for row in rows):
        raise bad('field "inline_keyboard" of the InlineKeyboardMarkup must be an Array of Arrays')
    buttons = [_button(raw, index) for index, row in enumerate(rows) for raw in row]
    if len(buttons) > 100 or any(len(row) > 8 for row in rows):
        warnings.append("more than 100 buttons, or more than 8 in a row")
    if any(not b.text for b in buttons):
        warnings.append("a button without a label was dropped")
    other = not buttons and any(markup.get(k) for k in ("force_reply", "keyboard", "remove_keyboard"))
    if len(markup.get("input_field_placeholder") or "") > 64:
        warnings.append("input_field_placeholder is over 64 characters")
    return {
        "buttons": [b for b in buttons if b.text],
        "force_reply": bool(markup.get("force_reply")),
        "reply_keyboard": markup if other else None,
    }


def _button(raw: Any, row: int) -> Button:
    def fail(what: str) -> ApiError:
        return bad("can't parse inline keyboard button: " + what)

    if not isinstance(raw, dict):
        raise fail("InlineKeyboardButton must be an Object")
    if "text" not in raw:
        raise fail('Can\'t find field "text"')
    style = str(raw.get("style") or "default").lower()
    if style not in ("default", "primary", "success", "danger"):
        raise fail("invalid button style specified")
    button = Button(str(raw["text"]), style=None if style == "default" else style, row=row, raw=raw)
    if raw.get("url"):
        button.url = kept_link(str(raw["url"]))
        if not button.url:
            raise bad(f"inline keyboard button URL '{raw['url']}' is invalid: Wrong HTTP URL")
    elif raw.get("callback_data") not in (None, ""):
        if type(raw["callback_data"]) not in (str, int, float):
            raise fail('Field "callback_data" must be of type String')
        button.data = str(raw["callback_data"])
        if len(button.data.encode()) > 64:
            raise bad("BUTTON_DATA_INVALID")
    elif "copy_text" in raw:
        if not 1 <= len(raw["copy_text"].get("text", "")) <= 256:
            raise bad("BUTTON_COPY_TEXT_INVALID")
    elif not any(k.startswith(("switch_inline", "web_app", "login_url", "pay", "callback_game")) for k in raw):
        raise fail("Text buttons are unallowed in the inline keyboard")
    return button
