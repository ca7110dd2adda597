"""The stage that cuts activity into segments."""

import time

from deskwise.runtime.stages.base import Stage, StageOutput, States
from deskwise.schemas.topics import Topic, TopicMessage, to_message
from deskwise.settings import Settings
from deskwise.stream_processors.segmentation import segmenter
from deskwise.stream_processors.segmentation.validation import Validate, ValidationNotes, well_formed
from deskwise.transport.dead_letters import dead_letter
from deskwise.transport.log import Stored


class SegmenterStage(Stage):
    name = "segmenter"
    topic = Topic.ACTIVITY

    def __init__(self, settings: Settings, saved: States, validate: Validate = well_formed) -> None:
        self._settings, self._saved, self._validate = settings, saved, validate

    def process(self, records: list[Stored]) -> StageOutput:
        states: dict[str, segmenter.StreamState] = {}
        messages: list[TopicMessage] = []
        notes = ValidationNotes()
        for record, event in self._validate(records, notes):
            if (state := states.get(record.key)) is None:
                saved = self._saved.state(self.name, record.key)
                state = states[record.key] = (
                    segmenter.decode_state(saved) if saved else segmenter.StreamState(record.key)
                )
                state.heard_at = time.time()
            if record.offset > state.offset:
                for segment in segmenter.advance(state, event, record.offset, self._settings):
                    messages.append(to_message(segment))
        # Not raised, since halving the batch would let one broken workstation slow its partition.
        messages += [dead_letter(self.name, self.topic, record, error) for record, error in notes.refused]
        messages += map(to_message, notes.findings)
        return StageOutput(messages, {stream: segmenter.encode_state(state) for stream, state in states.items()})

    def sweep(self) -> StageOutput | None:
        messages: list[TopicMessage] = []
        states: dict[str, bytes] = {}
        for state in map(segmenter.decode_state, self._saved.states(self.name).values()):
            if time.time() - state.heard_at >= self._settings.silence and (segments := segmenter.expire(state)):
                messages += map(to_message, segments)
                states[state.stream] = segmenter.encode_state(state)
        return StageOutput(messages, states) if messages else None
