"""Settings of segmentation."""

from pydantic import Field

from deskwise.schemas.settings import Section
from deskwise.schemas.wire import AppName


class SegmentSettings(Section):
    idle: float = Field(10, gt=0, le=3600, description="Seconds without input that end a segment of unlabelled work.")
    glance: float = Field(
        5, ge=0, description="Seconds in another application, with no input, after which a task has ended."
    )
    app_groups: tuple[tuple[AppName, ...], ...] = Field(
        (), description='Applications that one task may move between, like `[["erp", "libreoffice-calc"]]`.'
    )
    max_task_seconds: float = Field(900, gt=0, description="Cuts a task that runs on, as under a forgotten label.")
    max_task_mb: float = Field(64, gt=0, description="Cuts a task with this much in frames, to bound memory.")
    silence: float = Field(
        60, gt=0, description="Seconds without word from a workstation before its open task is closed provisionally."
    )
