"""Opens the transport that the settings choose."""

from typing import TYPE_CHECKING

from deskwise.schemas.errors import InputError
from deskwise.settings import Settings
from deskwise.transport.journal import Journal
from deskwise.transport.log import Log

if TYPE_CHECKING:
    from deskwise.transport.kafka.log import KafkaLog


def open_journal(settings: Settings) -> Journal:
    return Journal(settings.home / "journal.db")


def open_spool(settings: Settings) -> Journal:
    """Activity on its way to Kafka. A file of its own, so that what was recorded for one machine never leaves it."""
    return Journal(settings.home / "spool.db")


def open_kafka(settings: Settings) -> "KafkaLog":
    if not settings.kafka:
        raise InputError("this command works on Kafka, and `kafka` is unset; set DESKWISE_KAFKA to a bootstrap server")
    from deskwise.transport.kafka.log import KafkaLog

    return KafkaLog(settings, settings.activity_hours)


def open_log(settings: Settings) -> Log:
    return open_kafka(settings) if settings.kafka else open_journal(settings)
