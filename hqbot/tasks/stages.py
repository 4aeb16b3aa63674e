"""The task line, as one transition table."""

from collections.abc import Set
from enum import StrEnum, auto


class Stage(StrEnum):
    HOLDING = "HOLDING"
    INTENT_LOCKED = "INTENT_LOCKED"
    PLAN_APPROVED = "PLAN_APPROVED"
    EXECUTING = "EXECUTING"
    SELF_VERIFIED = "SELF_VERIFIED"
    HUMAN_REVIEW = "HUMAN_REVIEW"
    RELEASED = "RELEASED"
    ARCHIVED = "ARCHIVED"
    REJECTED = "REJECTED"
    PAUSED = "PAUSED"
    FAILED = "FAILED"
    ROLLBACK = "ROLLBACK"
    ENDED = "ENDED"


class Move(StrEnum):
    FORWARD = auto()
    REOPEN = auto()  # the code is no longer what was verified
    REPLAN = auto()  # the plan is no longer what was approved
    RECALL = auto()  # the hand-off review on its card no longer stands
    REJECT = auto()
    PAUSE = auto()
    FAIL = auto()
    ROLL_BACK = auto()
    RESUME = auto()
    END = auto()


LINE = tuple(Stage)[:8]
PLANNING = (Stage.HOLDING, Stage.INTENT_LOCKED)
VERIFIED = (Stage.SELF_VERIFIED, Stage.HUMAN_REVIEW)
HALTED = (Stage.PAUSED, Stage.ROLLBACK)
OVER = (Stage.ARCHIVED, Stage.FAILED, Stage.ENDED)
_UNDER_WAY = LINE[:6]

# From, move, to, and the tickets that the move takes. None leads back to the stage at which the task left the line.
_ROWS: list[tuple[tuple[Stage, ...], Move, Stage | None, str]] = [
    ((Stage.HOLDING,), Move.FORWARD, Stage.INTENT_LOCKED, "intent_guard context_injector task_splitter goal_locker"),
    (
        (Stage.INTENT_LOCKED,),
        Move.FORWARD,
        Stage.PLAN_APPROVED,
        "goal_locker rework plan_validator task_splitter tech_choice_review risk_register queue_builder plan_approval",
    ),
    ((Stage.PLAN_APPROVED,), Move.FORWARD, Stage.EXECUTING, "work_begun"),
    (
        (Stage.EXECUTING,),
        Move.FORWARD,
        Stage.SELF_VERIFIED,
        "goal_locker rework test_trigger dependency_probe green_checks evidence_check self_review_pump",
    ),
    ((Stage.SELF_VERIFIED,), Move.FORWARD, Stage.HUMAN_REVIEW, "goal_locker delivery_signoff peer_review"),
    ((Stage.HUMAN_REVIEW,), Move.FORWARD, Stage.RELEASED, "approval release"),
    ((Stage.RELEASED,), Move.FORWARD, Stage.ARCHIVED, "retrospective"),
    (VERIFIED, Move.REOPEN, Stage.EXECUTING, ""),
    ((Stage.HUMAN_REVIEW,), Move.RECALL, Stage.SELF_VERIFIED, ""),
    (LINE[2:6], Move.REPLAN, Stage.INTENT_LOCKED, ""),
    ((*_UNDER_WAY, Stage.PAUSED), Move.REJECT, Stage.REJECTED, ""),
    (_UNDER_WAY, Move.PAUSE, Stage.PAUSED, ""),
    ((Stage.EXECUTING,), Move.FAIL, Stage.FAILED, ""),
    ((*_UNDER_WAY, Stage.PAUSED, Stage.FAILED), Move.ROLL_BACK, Stage.ROLLBACK, ""),
    ((Stage.REJECTED, *HALTED), Move.RESUME, None, ""),
    ((*_UNDER_WAY, *HALTED), Move.END, Stage.ENDED, ""),
]
TABLE = {(start, move): (end, tuple(tickets.split())) for starts, move, end, tickets in _ROWS for start in starts}


def needs(stage: Stage) -> tuple[str, ...]:
    """The tickets that take a task on from this stage."""
    return TABLE.get((stage, Move.FORWARD), (None, ()))[1]


def after(stage: Stage, move: Move, left_at: Stage, tickets: Set[str] = frozenset()) -> Stage | None:
    """Where the move leads; None if the table has no such move, or a ticket is missing."""
    if (stage, move) not in TABLE:
        return None
    end, needed = TABLE[stage, move]
    return (end or left_at) if tickets >= set(needed) else None


def earlier(one: Stage, other: Stage) -> Stage:
    return min(one, other, key=LINE.index)
