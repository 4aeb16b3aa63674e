"""The way into the Markdown parser."""

from hqbot.documents.blocks import Block


def scan(text: str, skip: int = 0) -> list[Block]:
    """The blocks of `text` that follow its first `skip` characters."""
    from hqbot.documents import grammar  # markdown-it is slow to import, and many commands read no document

    return grammar.scan(text, skip)
