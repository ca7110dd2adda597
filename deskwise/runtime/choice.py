"""The one place that asks whether Deskwise runs on one machine or in a team."""

from deskwise.runtime.backend import Backend
from deskwise.settings import Settings
from deskwise.transport.log import Log


def open_backend(settings: Settings) -> Backend[Log]:
    if settings.kafka:
        from deskwise.runtime.kafka.backend import KafkaBackend

        return KafkaBackend(settings)
    from deskwise.runtime.local.backend import LocalBackend

    return LocalBackend(settings)
