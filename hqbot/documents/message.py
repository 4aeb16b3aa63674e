"""What the owner is shown, in terms that both the chat and the terminal can draw."""

from dataclasses import asdict, dataclass, field
from typing import Any, Literal

from hqbot.redact import redact


@dataclass(frozen=True)
class Block:
    """One or more lines.

    heading: bold. text: prose, in which `code spans` and [links](https://…) are drawn as such.
    code: verbatim, monospaced. output: verbatim and collapsed. commands: ours, so /commands in it stay tappable.
    """

    text: str = ""
    style: Literal["heading", "text", "code", "output", "commands"] = "text"


@dataclass(frozen=True)
class Button:
    label: str
    action: str  # the command that a tap runs, such as "ok_k7f2m"; at most 64 bytes


@dataclass(frozen=True)
class Attachment:
    """A text file with this content, or the image at this path."""

    name: str
    text: str = ""
    image: str = ""


@dataclass(frozen=True)
class Message:
    blocks: list[Block]
    buttons: list[list[Button]] = field(default_factory=list)
    attachments: list[Attachment] = field(default_factory=list)
    sound: bool = False
    reply_hint: str = ""  # opens the reply box with this placeholder

    @classmethod
    def of(cls, text: str, *, sound: bool = False) -> "Message":
        return cls([Block(text)], sound=sound)

    @property
    def text(self) -> str:
        return "\n".join(block.text for block in self.blocks)

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Message":
        return cls(
            [Block(**block) for block in data["blocks"]],
            [[Button(**button) for button in row] for row in data["buttons"]],
            [Attachment(**attachment) for attachment in data["attachments"]],
            data["sound"],
            data["reply_hint"],
        )


def shortened(text: str, characters: int) -> str:
    """One line of at most this length. What is cut is masked first, since half a secret is not known for one."""
    line = " ".join(text.split())
    if len(line) > characters:
        line = " ".join(redact(text).split())
    return line if len(line) <= characters else line[: characters - 1].rstrip() + "…"
