"""Lets new work keep a picture that is the same, byte for byte, as one that was erased."""

from collections.abc import Sequence
from typing import TypeVar

from deskwise.erasure.coverage import Erased
from deskwise.schemas.evidence import Image
from deskwise.schemas.wire import Record

R = TypeVar("R", bound=Record)


def with_new_hashes(record: R, images: Sequence[Image], erased: Erased) -> tuple[R, list[Image]]:
    """An erased hash is refused for ever, which keeps old copies out. So the new picture gets a trailing zero byte,
    which no reader minds, and with it another hash. One that shows an erased text stays refused.
    """
    renewed = []
    for old in images:
        new = old
        while erased.refuses_image(new.hash) and not erased.found_text_in(new.hash):
            new = Image.of(new.payload + b"\0", new.media_type)
        if new is not old:
            record = record.model_validate_json(record.model_dump_json().replace(old.hash, new.hash))
        renewed.append(new)
    return record, renewed
