"""How long each class of data is kept. Raw activity has `activity_hours`."""

from pydantic import Field

from deskwise.schemas.settings import Section

_CENTURY = 36_500


class RetentionSettings(Section):
    image_days: float = Field(
        365, gt=0, le=_CENTURY, description="How long a task's keyframes and crops are kept. Its entry stays."
    )
    feedback_days: float = Field(
        90,
        gt=0,
        le=_CENTURY,
        description="How long a run's task, typed text and screenshots are kept. Its verdict stays.",
    )
    audit_days: float = Field(
        400, gt=0, le=_CENTURY, description="How long audit events are kept: a year, and time to review it."
    )
