"""Signs the activity that an import sends to Kafka."""

import secrets
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import TYPE_CHECKING

from deskwise.schemas.topics import Topic, TopicMessage, to_message
from deskwise.schemas.workstation import Enrolment
from deskwise.transport.register import IMPORTS, WorkstationRegister
from deskwise.transport.signatures import Signer, public_key

if TYPE_CHECKING:
    from deskwise.transport.kafka.log import KafkaLog


class ImportSigner:
    """Signs imported recordings where activity must be signed, with a key that it registers and never stores."""

    def __init__(self, log: "KafkaLog") -> None:
        self._log = log
        self._register = WorkstationRegister(log)
        self._signer: Signer | None = None

    def sign(self, messages: Sequence[TopicMessage]) -> Sequence[TopicMessage]:
        if not any(each.topic is Topic.ACTIVITY and each.key.startswith(IMPORTS) for each in messages):
            return messages
        if self._signer is None and self._log.sees(Topic.WORKSTATIONS) and self._register.refresh().is_enforced:
            name, key = f"importer-{secrets.token_hex(8)}", secrets.token_hex(32)
            enrolment = Enrolment(kind="importer", id=name, name=name, public_key=public_key(key), at=datetime.now(UTC))
            self._log.append([to_message(enrolment)])
            self._signer = Signer(name, key)
        return self._signer.sign(messages) if self._signer else messages
