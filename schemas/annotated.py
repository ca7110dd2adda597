"""The steps of one segment, or of a part of a UI log, on their way to the assembler."""

from collections.abc import Mapping
from typing import Annotated, Self

from pydantic import Field

from deskwise.schemas.evidence import Demonstration, Withdrawal
from deskwise.schemas.segment import Ending, Segment
from deskwise.schemas.wire import KNOWLEDGE_VERSION, Decoder, KnowledgeRecord


class AnnotatedSegment(KnowledgeRecord):
    """It holds entered values even with placeholders, so it is kept no longer than raw activity."""

    stream: str = Field(min_length=1, max_length=200)
    session: str
    content: Annotated[Demonstration | Withdrawal, Field(discriminator="kind")] = Field(
        description="Its steps, as if they were one task. A withdrawal if it has none."
    )
    values: dict[str, str] = Field({}, description="The whole value of each parameter but secrets, by name.")
    ending: Ending
    provisional: bool = False
    logged: bool = Field(False, description="It is from a UI log, which shows no effects.")

    @classmethod
    def of(cls, segment: Segment, content: Demonstration | Withdrawal, values: Mapping[str, str]) -> Self:
        facts = segment.model_dump(include={"stream", "session", "ending", "provisional"})
        return cls(**facts, content=content, values=dict(values))


decode_annotated: Decoder[AnnotatedSegment] = Decoder("annotated segment", AnnotatedSegment, KNOWLEDGE_VERSION)
