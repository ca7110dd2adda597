"""Puts the vetter before a team's segmenter."""

from deskwise.hosting.stages import Output, Stage
from deskwise.schemas.topics import to_message
from deskwise.stream_processors.vetting import Vetter
from deskwise.transport.dead_letters import dead_letter
from deskwise.transport.log import Stored


class Vetting(Stage):
    def __init__(self, inner: Stage, vetter: Vetter) -> None:
        self.name, self.topic = inner.name, inner.topic
        self._inner, self._vetter = inner, vetter

    def process(self, records: list[Stored]) -> Output:
        vetted = self._vetter.vet(records)
        letters = [dead_letter(self.name, self.topic, record, error) for record, error in vetted.refused]
        output = self._inner.process(vetted.passed) if vetted.passed else Output([])
        return Output([*letters, *map(to_message, vetted.findings), *output.messages], output.states)
