"""Settings of search and prompts."""

from typing import Literal

from pydantic import Field

from deskwise.schemas.settings import Names, Section

Pooling = Literal["coverage", "max", "mean", "weighted", "none"]


class RetrievalSettings(Section):
    relevance_weight: float = Field(1, ge=0, description="The weight in a score of how well an entry fits the query.")
    app_weight: float = Field(
        0.03, ge=0, description="Added when the entry's application is the one asked for or named in the query."
    )
    recency_weight: float = Field(
        0.005,
        ge=0,
        description="Added for an entry that was just shown or run. Small, so that it only settles near ties.",
    )
    recency_days: float = Field(180, gt=0, description="The days in which the recency term halves.")
    runs_weight: float = Field(
        0.3, ge=0, le=1, description="The most of an entry's relevance that failures take. Successes add a tenth of it."
    )
    language_weight: float = Field(
        0.15, ge=0, le=1, description="The share of its score that an entry loses for another interface language."
    )
    min_confidence: float | None = Field(
        None, ge=0, le=1, description="How far an entry must stand out to be served. Unset, it suits the model."
    )
    version_step: float = Field(0.1, ge=0, description="The compatibility lost for each minor version apart.")
    min_compatibility: float = Field(
        0.5, ge=0, le=1, description="Below this an entry counts as being for another version of its application."
    )
    other_version_weight: float = Field(
        0.7, ge=0, le=1, description="The share of its score that an entry for another version keeps; 0 drops it."
    )
    rolling_apps: Names = Field(
        ("*chrom*", "*firefox*", "msedge", "microsoft-edge*", "edge", "brave*", "opera", "thunderbird*"),
        description="Names or globs of applications that raise their major version monthly; it counts as a minor one.",
    )
    pooling: Pooling = Field(
        "coverage", description="How a compound task's subtasks rank entries. Only `coverage` spares single tasks."
    )
    split_timeout: float = Field(
        3, ge=0, description="Seconds that a search waits for the model to split a task. 0 leaves it to the rules."
    )
    prompt_tokens: int = Field(
        2000, ge=200, description="The most tokens in a prompt, unless a request says otherwise."
    )
