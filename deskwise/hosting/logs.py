"""Opens the transport that the settings choose."""

from collections.abc import Callable
from contextlib import closing
from typing import TYPE_CHECKING

from deskwise.producers.enrolment import joined
from deskwise.producers.spool import waiting_in
from deskwise.schemas.errors import InputError
from deskwise.schemas.topics import Topic
from deskwise.settings import Settings
from deskwise.sinks.erasure.door import Door
from deskwise.sinks.erasure.erased import Erased, Erasures
from deskwise.transport.journal import Journal
from deskwise.transport.log import Log

if TYPE_CHECKING:
    from deskwise.transport.kafka.log import KafkaLog


def open_journal(settings: Settings) -> Journal:
    """What has been erased can't be written to it."""
    journal = Journal(settings.home / "journal.db")
    journal.admit = Door(Erasures(journal)).admit
    return journal


def open_spool(settings: Settings) -> Journal:
    """Activity on its way to Kafka. A file of its own, so that what was recorded for one machine never leaves it."""
    spool = Journal(settings.home / "spool.db")
    if invitation := joined(settings.home):
        from deskwise.transport.signatures import Signer

        spool.admit = Signer(invitation.id, invitation.signing_key).sign
    return spool


def spooled(settings: Settings) -> int:
    """How many records wait for Kafka."""
    with closing(open_spool(settings)) as spool:
        return waiting_in(spool)


def open_kafka(settings: Settings) -> "KafkaLog":
    if not settings.kafka:
        raise InputError("this command works on Kafka, and `kafka` is unset; set DESKWISE_KAFKA to a bootstrap server")
    from deskwise.transport.kafka.log import KafkaLog

    return KafkaLog(settings, settings.activity_hours)


def open_guarded_kafka(settings: Settings) -> "KafkaLog":
    """What has been erased can't be written through it."""
    log = open_kafka(settings)
    log.admit = Door(visible_erasures(log)).admit
    return log


def visible_erasures(log: Log) -> Callable[[], Erased]:
    """None for a Kafka user who may not read them, such as an agent that only reports. The sink checks again."""
    erasures, sees = Erasures(log), getattr(log, "sees", lambda topic: True)
    return lambda: erasures() if sees(Topic.ERASURES) else Erased()


def open_log(settings: Settings) -> Log:
    return open_guarded_kafka(settings) if settings.kafka else open_journal(settings)
