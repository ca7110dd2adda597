"""With placeholders, entered values reach evidence only as keyed hashes, unless a house rule names them."""

import hmac
import re

from deskwise.privacy.captions import is_sensitive_caption
from deskwise.privacy.text import SCRUBBED, find_secrets
from deskwise.schemas.evidence import Demonstration, ValueDigest
from deskwise.stream_processors.assembly.demonstrations import AssembledTask

_PERSON = re.compile(
    r"\b(?:name|surname|firstname|lastname|username|user|login|customer|client|contact|employee|staff|patient|student"
    r"|person|member|tenant|guest|applicant|candidate|owner|assignee|assigned|approver|approved by|reviewer|reporter"
    r"|requester|requested by|manager|supervisor|author|recipient|sender|payee|payer|beneficiary|holder|driver|doctor"
    r"|salesperson|responsible|attn|signature|to|from|b?cc|street|address|salary|wage|diagnosis|religion|gender"
    r"|vorname|nachname|kunde|mitarbeiter|ansprechpartner|empfänger|bearbeiter|straße|adresse|nom|prénom|nombre|cliente)\b"
    r"|姓名|客户|联系人|员工|负责人|审批人|收件人|地址|用户"
)
_NOT_THE_PERSON = re.compile(
    r"\b(?:type|group|category|class|kind|segment|status|role|country|region|state|province|language|currency|terms"
    r"|account|warehouse|depot|location|department|date)\W*\d*$|(?:类型|类别|分组)$"
)


def may_be_published(caption: str, value: str) -> bool:
    """Whether it is neither secret nor about a person, however often it is entered."""
    said = re.sub(r"(?<=[a-z])(?=[A-Z0-9])|[_.-]", " ", caption).lower()
    personal = bool(_PERSON.search(said)) and not _NOT_THE_PERSON.search(said)
    return not (personal or is_sensitive_caption(caption) or find_secrets(value, caption) or SCRUBBED.search(value))


def sealed(task: AssembledTask, key: bytes) -> tuple[Demonstration, dict[str, str]]:
    """With a digest for each value that a rule could name. Also returns those values, by digest."""
    hidden = {each.name for each in task.demonstration.parameters if each.example is None and each.kind != "record"}
    hidden -= {step.enters for step in task.demonstration.plan.steps if step.finds}
    digests, readable = [], {}
    for name, value in task.values.items():
        if name in hidden and value.strip() and may_be_published(name, value):
            # With the field's name, so that a rule for one field tells nothing of what was entered in another.
            said = "\0".join(" ".join(text.casefold().split()) for text in (name, value))
            digest = hmac.new(key, said.encode(errors="replace"), "sha256").hexdigest()[:24]
            digests.append(ValueDigest(parameter=name, digest=digest))
            readable[digest] = value
    return task.demonstration.model_copy(update={"digests": tuple(digests)}), readable
