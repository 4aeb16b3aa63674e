"""What a reviewer is asked to do."""

import shlex

from hqbot.enrol import templates
from hqbot.handoff.excerpts import bullets
from hqbot.handoff.records import Delivery
from hqbot.locales import t


def compose(delivery: Delivery, *, for_command: bool = False) -> str:
    """A command prints its review; any other reviewer writes it to a file."""
    name = delivery.name
    lists = {
        "rulings": delivery.rulings,
        "complaints": delivery.complaints,
        "earlier": delivery.defects,
        "leads": delivery.leads,
    }
    paragraphs = [t("handoff.brief", name=name, id=delivery.digest)]
    paragraphs += [t(f"handoff.brief_{key}", items=bullets(items)) for key, items in lists.items() if items]
    paragraphs.append(
        t("handoff.brief_print") if for_command else t("handoff.brief_write", name=name, quoted=shlex.quote(name))
    )
    return "\n\n".join([*paragraphs, templates.text("templates/review").replace("<id>", delivery.digest).strip()])
