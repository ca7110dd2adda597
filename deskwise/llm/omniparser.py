"""Elements from an OmniParser server, through its `POST /parse/`."""

import base64

import httpx
from pydantic import AnyHttpUrl, BaseModel, ValidationError

from deskwise.llm.settings import is_local
from deskwise.schemas.errors import UnavailableError
from deskwise.schemas.evidence import Image


class Detected(BaseModel):
    type: str
    """`text` or `icon`."""
    bbox: tuple[float, float, float, float]
    """Left, top, right and bottom, as shares of the picture's width and height."""
    content: str | None = None
    """The text that it read, or its caption of an icon."""


class _Reply(BaseModel):
    parsed_content_list: list[Detected]


def detect(url: AnyHttpUrl, image: Image, timeout: float) -> list[Detected]:
    """Raises `UnavailableError` for an outage. A picture that the server fails on has no elements."""
    try:
        response = httpx.post(
            str(url).rstrip("/").removesuffix("/parse") + "/parse/",
            json={"base64_image": base64.b64encode(image.payload).decode()},
            timeout=timeout,
            trust_env=not is_local(url),
        )
        if response.status_code == httpx.codes.INTERNAL_SERVER_ERROR:
            return []
        return _Reply.model_validate_json(response.raise_for_status().content).parsed_content_list
    except (httpx.HTTPError, ValidationError) as error:
        raise UnavailableError(f"OmniParser at {url}: {type(error).__name__}; check `omniparser_url`") from None
