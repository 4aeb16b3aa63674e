"""Lays chat messages out as phones in plain SVG, which every README viewer can show."""

import re
import unicodedata
from html import escape
from itertools import groupby

PHONE, BEZEL, GAP, HEADER, FOOTER = 404, 9, 28, 62, 18
INSET, PADDING, LINE, BUTTON = 12, 12, 20, 34
BUBBLE = PHONE - 2 * (BEZEL + INSET)
QUOTE = "expandable_blockquote"
STYLE = """
text { font: 14px -apple-system, "Segoe UI", Roboto, Helvetica, Arial, "PingFang SC", "Microsoft YaHei",
  "Noto Sans CJK SC", sans-serif; fill: #16202a; white-space: pre }
.bold { font-weight: 600 }
.code, .pre { font-family: ui-monospace, Menlo, Consolas, monospace; font-size: 12.5px }
.bot_command, .text_link, .url { fill: #2678b6 }
.button { fill: #fff; font-size: 13px; font-weight: 600; text-anchor: middle }
.quiet { fill: #7d8b99; font-size: 12px }
"""


def _width(character):
    """SVG cannot wrap text and the reader's fonts are unknown, so this errs on the wide side."""
    if unicodedata.east_asian_width(character) in "WF":
        return 18 if unicodedata.category(character) == "So" else 14
    return 4.2 if character in " iljtfr.,:;·'!/" else 10.5 if character.isupper() or character in "mw→" else 8


def _lines(message):
    """Each line as (character, styles) pairs, wrapped to the bubble."""
    lines, offset = [[]], 0
    for word in re.findall(r"[!-~]+|(?s:.)[，。？：；]*", message.text):
        if word == "\n" or (word != " " and sum(map(_width, word + _text(lines[-1]))) > BUBBLE - 2 * PADDING):
            lines.append([])
        for character in word:
            styles = [one["type"] for one in message.entities if 0 <= offset - one["offset"] < one["length"]]
            lines[-1] += [(character, " ".join(styles))] * (character != "\n")
            offset += len(character.encode("utf-16-le")) // 2
    return lines


def _text(line):
    return "".join(character for character, _ in line)


def _box(x, y, width, height, radius, fill, opacity=1):
    place = f'x="{x:g}" y="{y:g}" width="{width:g}" height="{height:g}"'
    return f'<rect {place} rx="{radius}" fill="{fill}" opacity="{opacity}"/>'


def _message(message, top):
    """Its shapes, and where it ends."""
    left, y, shapes = BEZEL + INSET, top + 8, []
    for line in _lines(message):
        x = left + PADDING
        if line and QUOTE in line[0][1]:
            shapes += [_box(x, y + 1, BUBBLE - 2 * PADDING, LINE, 0, "#e9f2fa"), _box(x, y + 1, 3, LINE, 0, "#3d8fd1")]
            x += 9
        runs = groupby(line, lambda pair: pair[1])
        spans = "".join(f'<tspan class="{styles}">{escape(_text(run))}</tspan>' for styles, run in runs)
        shapes += [f'<text x="{x}" y="{y + 15}">{spans}</text>'] * bool(line)
        y += LINE if line else LINE // 2
    y += 10
    shapes.insert(0, _box(left, top, BUBBLE, y - top, 14, "#fff"))
    for _, group in groupby(message.buttons, lambda button: button.row):
        row = list(group)
        width = (BUBBLE + 4) / len(row)
        for index, button in enumerate(row):
            x = left + index * width
            shapes.append(_box(x, y + 4, width - 4, BUTTON, 9, "#1f4a6b", 0.62))
            shapes.append(f'<text class="button" x="{x + width / 2 - 2:g}" y="{y + 26}">{escape(button.text)}</text>')
        y += BUTTON + 4
    return shapes, y


def _chat(messages):
    shapes, y = [], BEZEL + HEADER
    for message in messages:
        drawn, y = _message(message, y + 14)
        shapes += drawn
    return shapes, y + 14


def _phone(height):
    screen, middle = PHONE - 2 * BEZEL, BEZEL + HEADER / 2 + 2
    return [
        _box(0, 0, PHONE, height, 40, "#232b36"),
        _box(BEZEL, BEZEL, screen, height - 2 * BEZEL, 32, "url(#wallpaper)"),
        f'<path d="M{BEZEL} {BEZEL + HEADER}v{32 - HEADER}a32 32 0 0 1 32-32'
        f'h{screen - 64}a32 32 0 0 1 32 32v{HEADER - 32}z" fill="#fff"/>',
        f'<path d="M38 {middle - 8:g}l-8 8 8 8" fill="none" stroke="#2678b6" stroke-width="2" stroke-linecap="round"/>',
        _box(54, middle - 18, 36, 36, 18, "#3d8fd1"),
        f'<text class="button" x="72" y="{middle + 4:g}">hq</text>',
        f'<text class="bold" x="100" y="{middle - 2:g}">hqbot</text>',
        f'<text class="quiet" x="100" y="{middle + 14:g}">bot</text>',
        _box(PHONE / 2 - 55, height - BEZEL - 12, 110, 4, 2, "#232b36", 0.5),
    ]


def draw(chats, caption, language):
    drawn = [_chat(messages) for messages in chats]
    height = max(bottom for _, bottom in drawn) + FOOTER + BEZEL
    width = len(chats) * (PHONE + GAP) - GAP
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" xml:lang="{language}" width="{width}" '
        f'viewBox="0 0 {width} {height + 30}">',
        f"<title>{escape(caption)}</title><style>{STYLE}</style>",
        '<linearGradient id="wallpaper" x2="1" y2="1"><stop stop-color="#b9d7ee"/>'
        '<stop offset="1" stop-color="#cfe6d2"/></linearGradient>',
    ]
    for index, (shapes, _) in enumerate(drawn):
        parts += [f'<g transform="translate({index * (PHONE + GAP)})">', *_phone(height), *shapes, "</g>"]
    parts.append(
        f'<text class="quiet" x="{width / 2:g}" y="{height + 22}" text-anchor="middle">{escape(caption)}</text>'
    )
    return "\n".join([*parts, "</svg>\n"])
