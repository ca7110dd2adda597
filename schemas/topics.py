"""The topics, and which record goes to which under what key."""

from enum import StrEnum
from typing import Any, NamedTuple

from deskwise.schemas.activity import Event, decode_activity
from deskwise.schemas.annotated import AnnotatedSegment, decode_annotated
from deskwise.schemas.audit import AuditEvent, decode_audit_event
from deskwise.schemas.dead_letter import DeadLetter, decode_dead_letter
from deskwise.schemas.entry import Entry, decode_entry
from deskwise.schemas.erasure import Erasure, decode_erasure
from deskwise.schemas.evidence import Fact, Image, decode_evidence, decode_image
from deskwise.schemas.feedback import Feedback, decode_feedback
from deskwise.schemas.segment import Segment, decode_segment
from deskwise.schemas.wire import Decoder, Record, encode
from deskwise.schemas.workstation import Registered, decode_registration


class Topic(StrEnum):
    ACTIVITY = "deskwise.activity"
    SEGMENTS = "deskwise.segments"
    STEPS = "deskwise.steps"
    EVIDENCE = "deskwise.evidence"
    IMAGES = "deskwise.images"
    KNOWLEDGE = "deskwise.knowledge"
    FEEDBACK = "deskwise.feedback"
    ERASURES = "deskwise.erasures"
    DEAD_LETTERS = "deskwise.dead-letters"
    AUDIT = "deskwise.audit"
    WORKSTATIONS = "deskwise.workstations"


DECODERS: dict[Topic, Decoder[Any]] = {
    Topic.ACTIVITY: decode_activity,
    Topic.SEGMENTS: decode_segment,
    Topic.STEPS: decode_annotated,
    Topic.EVIDENCE: decode_evidence,
    Topic.IMAGES: decode_image,
    Topic.KNOWLEDGE: decode_entry,
    Topic.FEEDBACK: decode_feedback,
    Topic.ERASURES: decode_erasure,
    Topic.DEAD_LETTERS: decode_dead_letter,
    Topic.AUDIT: decode_audit_event,
    Topic.WORKSTATIONS: decode_registration,
}


NO_KEY = "-"
"""The key of a tombstone that is only there to make Kafka close a file."""


class TopicMessage(NamedTuple):
    """A record on its way to a topic. A `value` of None is a tombstone."""

    topic: Topic
    key: str
    value: bytes | None
    partition_key: str | None = None
    """Chooses the partition in place of `key`."""


def to_message(record: Record) -> TopicMessage:
    value = encode(record)
    match record:
        case Event():
            return TopicMessage(Topic.ACTIVITY, record.stream, value)
        case Segment():
            return TopicMessage(Topic.SEGMENTS, record.stream, value)
        case AnnotatedSegment():
            return TopicMessage(Topic.STEPS, record.stream, value)
        case Fact():
            return TopicMessage(Topic.EVIDENCE, record.id, value, record.app)
        case Image():
            return TopicMessage(Topic.IMAGES, record.hash, value)
        case Entry():
            return TopicMessage(Topic.KNOWLEDGE, record.id, value)
        case Feedback():
            return TopicMessage(Topic.FEEDBACK, record.run_id, value)
        case Erasure():
            return TopicMessage(Topic.ERASURES, record.id, value)
        case AuditEvent():
            return TopicMessage(Topic.AUDIT, record.id, value)
        case Registered():
            return TopicMessage(Topic.WORKSTATIONS, f"{record.kind}:{record.id}", value)
        case DeadLetter():
            return TopicMessage(Topic.DEAD_LETTERS, f"{record.topic}:{record.partition}:{record.offset}", value)
    raise TypeError(f"no topic holds {type(record).__name__}")
