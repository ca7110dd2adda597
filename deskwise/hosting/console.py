"""Tells the console about the pipeline, on one machine or in a team."""

from deskwise.serving.access.service import Service
from deskwise.serving.console.operations import Operations
from deskwise.settings import Settings
from deskwise.transport.journal import Journal


def operations(settings: Settings, service: Service) -> Operations:
    log = service.log()
    if isinstance(log, Journal):
        from deskwise.hosting.local_stages import local_stages

        stages = local_stages(settings, log)
        return Operations(True, lambda: {each.name: log.lag(each.name, each.topic) for each in stages})

    from deskwise.hosting.worker import topics_of
    from deskwise.transport.kafka.groups import lags
    from deskwise.transport.kafka.log import KafkaLog

    assert isinstance(log, KafkaLog)
    topics = topics_of(settings, log)
    return Operations(False, lambda: {name: sum(lags(log, name, topic)) for name, topic in topics.items()})
