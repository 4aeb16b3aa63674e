"""What is asked, and how each question is to be answered."""

from dataclasses import dataclass

from tests.rigs.world import Project, question

APPROVALS = ("tap", "double tap", "typed approval", "terminal ok")
COMMENTS = ("reply", "terminal note")


@dataclass(frozen=True)
class Question:
    number: int
    project: Project
    route: str

    @property
    def title(self):
        return f"Question {self.number:04}?"

    @property
    def comment(self):
        return f"my word on {self.number:04}" if self.route in COMMENTS else ""

    @property
    def line(self):
        return question(self.title)

    @property
    def answered_line(self):
        return f"{self.line} → Mei: {self.comment}" if self.comment else self.line.replace("[ ]", "[x]")


def plan(chance, projects, count):
    return [Question(number, chance.choice(projects), chance.choice(APPROVALS + COMMENTS)) for number in range(count)]
