from hypothesis import settings
from hypothesis import strategies as st

from hqbot.documents import status

OWNERS = ["Mei"]
START, END = "<!-- hq:verify:start -->", "<!-- hq:verify:end -->"

STATUS = f"""\
---
hq: 1
project: seed-swap
state: active
updated: 2027-01-02 16:34
---
# seed-swap

> Packets can be reserved.

## ❓ Waiting for Mei

- [ ] **Is the label readable?** — Check: print `demo.png` — Expect: name legible — Suggest: keep 14 pt
- [ ] **预约一周后失效吗**。怎么验：读一遍草稿；预期：没人觉得突然。建议：七天
- Show streets on the map

## ⛔ Blocked

- Confirm the sender address

## ▶ Next

- Add sowing months

## ✅ Checks

{START}
not run yet
{END}
"""

AS_SAVED = {
    "clean": lambda text: text,
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "bom": lambda text: "\ufeff" + text,
    "no final newline": lambda text: text.rstrip("\n"),
    "trailing spaces": lambda text: text.replace("\n", " \t\n"),
}

seeded = settings(derandomize=True, max_examples=200, deadline=None, database=None)

_FRAGMENTS = [
    *"\n\n\n\r \t\u3000\u2028\x00\x85\ufeff`\\&#*>[]:：↵…。x预",
    *(
        "\r\n",
        "\n- ",
        "\n  - ",
        "\n  ",
        "\n\n  ",
        "\n1. ",
        "- [x] ",
        "[ ] ",
        "\n## ⛔ ",
        "\n## ❓\n- ",
        "\n## ✅\n",
        "\n---\n",
    ),
    *("```", "\n```\n", "\n  ~~~\n", "<!--", "-->", START, END, f"\n{START}\n", f"\n{END}\n", "&#96;", "&amp;", "..."),
    *(" → Mei: ", "→ Henry：", "->", " Mei", " — ", " — Check: ", "建议：", "**", " A. ", " B. ", "word", "two words"),
]
awkward_text = st.lists(st.sampled_from(_FRAGMENTS) | st.characters(codec="utf-8"), max_size=20).map("".join)
markdown = st.lists(st.sampled_from(_FRAGMENTS), max_size=30).map("".join)


def asking(items):
    return f"## ❓\n\n{items}\n"


def questions(items):
    return status.parse(asking(items), OWNERS).questions


def question(item):
    (only,) = questions(item)
    return only


def reading(item):
    return {name: value for name, value in vars(item).items() if name not in ("line", "place")}
