"""The guards that issue tickets. stages.py says which step takes which."""

from hqbot.tasks.guards import (
    context_injector,
    delivery_signoff,
    dependency_probe,
    evidence_check,
    goal_locker,
    green_checks,
    intent_guard,
    peer_review,
    plan_approval,
    plan_validator,
    queue_builder,
    rework,
    risk_register,
    self_review_pump,
    task_splitter,
    tech_choice_review,
    test_trigger,
    work_begun,
)

GUARDS = {
    guard.name: guard
    for guard in (
        intent_guard.GUARD,
        context_injector.GUARD,
        task_splitter.GUARD,
        goal_locker.GUARD,
        rework.GUARD,
        plan_validator.GUARD,
        tech_choice_review.GUARD,
        risk_register.GUARD,
        queue_builder.GUARD,
        plan_approval.GUARD,
        work_begun.GUARD,
        test_trigger.GUARD,
        dependency_probe.GUARD,
        green_checks.GUARD,
        evidence_check.GUARD,
        self_review_pump.GUARD,
        delivery_signoff.GUARD,
        peer_review.GUARD,
    )
}
