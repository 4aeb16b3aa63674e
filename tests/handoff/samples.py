"""A small delivery and its reviews."""

import hashlib

SALES = "month,revenue\njul,400\naug,350\nsep,500\n"
SALES_HASH = hashlib.sha256(SALES.encode()).hexdigest()
DEFECT = "The total is wrong: the rows sum to 1,250. Tried to disprove: looked for a fourth month, and there is none."


def result(total="1,250"):
    return f"# Q3 sales\n\nRevenue was {total}.\n"


def manifest(total="1,250", *, file=f"`data/sales.csv` sha256: {SALES_HASH}", mark="measured"):
    return (
        f"# Manifest\n\n## Files read\n\n- {file}\n\n## Figures\n\n- Revenue {total}: `data/sales.csv:2-4`, {mark}\n\n"
        "## Inferences and assumptions\n\n- Amounts are in euros.\n\n## Not done\n\nNone\n"
    )


def review(verdict="accept", *, delivery=""):
    return (f"Delivery: {delivery}\n\n" if delivery else "") + (
        f"## Verdict\n\n{verdict}\n\n## Rechecked independently\n\n- Summed the rows.\n\n"
        f"## Defects\n\n- {DEFECT if verdict == 'reject' else 'None'}\n\n## Not verified\n\n- The currency.\n"
    )
