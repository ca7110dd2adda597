"""Asks an OpenAI-compatible endpoint a question whose answer has a fixed shape."""

import base64
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import openai
import orjson
from pydantic import BaseModel, ValidationError

from deskwise.llm.ledger import UsageLedger
from deskwise.llm.settings import ModelSettings, is_local
from deskwise.schemas.errors import DeskwiseError, UnavailableError
from deskwise.schemas.evidence import Image
from deskwise.schemas.names import derive_id
from deskwise.schemas.wire import explain

Answer = TypeVar("Answer", bound=BaseModel)

OnCall = Callable[[str, str], None]
"""Hears the endpoint and the purpose before each request leaves."""

_TOKENS_PER_IMAGE = 1000
"""Counted against the cap when a server reports no usage, with a token for every three characters."""


class BadAnswerError(DeskwiseError):
    """The model can't answer this question in shape. Asking again would give the same."""


class Model:
    """Safe to share between threads."""

    def __init__(self, settings: ModelSettings, on_call: OnCall = lambda endpoint, purpose: None) -> None:
        if settings.model_url is None or settings.model is None:
            raise DeskwiseError("this needs a model; set `model_url` and `model`")
        self._settings, self._name, self._url = settings, settings.model, str(settings.model_url)
        self._on_call = on_call
        self._ledger = UsageLedger(settings.home)
        self._takes_schemas = True
        self._client = openai.OpenAI(
            base_url=self._url,
            # Left out, the library would send the user's OPENAI_API_KEY to this endpoint.
            api_key=settings.model_key.get_secret_value() if settings.model_key else "none",
            timeout=settings.model_timeout,
            # Keyframes go where the user said: through no redirect, and to this machine through no proxy.
            http_client=openai.DefaultHttpxClient(follow_redirects=False, trust_env=not is_local(settings.model_url)),
        )

    def ask(
        self,
        purpose: str,
        instructions: str,
        data: object,
        shape: type[Answer],
        images: Sequence[Image] = (),
        *,
        max_tokens: int = 500,
        cache: bool = True,
        timeout: float | None = None,
    ) -> Answer:
        """`instructions` is Deskwise's own text. All text from users and screens goes in `data`, which is sent as JSON.

        Raises `UnavailableError` for an outage or a spent cap, once the library's retries are over; with `timeout`, for
        a caller whom someone waits for, there are none. Raises `BadAnswerError` for an answer out of shape.
        """
        schema = shape.model_json_schema()
        rules = f"{instructions.strip()}\nAnswer with one JSON object of this schema: {orjson.dumps(schema).decode()}"
        text = orjson.dumps(data).decode()
        request = derive_id(self._url, self._name, rules, text, [image.hash for image in images]) if cache else None
        reply = self._ledger.reply_to(request) if request else None
        if reply is None:
            if self._ledger.spent_today() >= self._settings.model_daily_tokens:
                raise UnavailableError("the model has used today's tokens; wait, or raise `model_daily_tokens`")
            content = [*map(_picture, images), {"type": "text", "text": text}]
            messages = [{"role": "system", "content": rules}, {"role": "user", "content": content}]
            reply, usage = self._complete(purpose, messages, schema, max_tokens, timeout)
            estimate = (len(rules) + len(text)) // 3 + _TOKENS_PER_IMAGE * len(images), len(reply) // 3
            self._ledger.record(request, reply, purpose, *(usage or estimate))
        try:
            # Models that aren't held to a grammar like to put a fence or a sentence around the object.
            return shape.model_validate_json(reply[reply.find("{") : reply.rfind("}") + 1])
        except ValidationError as error:
            raise BadAnswerError(
                f"{self._name} gave no usable {purpose} ({explain(error)}); try a larger model"
            ) from None

    def _complete(
        self, purpose: str, messages: Any, schema: dict[str, Any], max_tokens: int, timeout: float | None
    ) -> tuple[str, tuple[int, int] | None]:
        client = self._client if timeout is None else self._client.with_options(timeout=timeout, max_retries=0)
        held: dict[str, Any] = {
            "response_format": {"type": "json_schema", "json_schema": {"name": "answer", "schema": schema}},
            "temperature": 0,
            "max_tokens": max_tokens,
        }
        # Some servers know no schemas, and some hosted models take no temperature: these get the bare question.
        for options in (held, {}) if self._takes_schemas else ({},):
            self._on_call(self._url, purpose)
            try:
                completion = client.chat.completions.create(model=self._name, messages=messages, **options)
                self._takes_schemas = bool(options)
                usage = completion.usage
                tokens = (int(usage.prompt_tokens), int(usage.completion_tokens)) if usage else None
                return str(completion.choices[0].message.content or ""), tokens
            except (openai.BadRequestError, openai.UnprocessableEntityError):
                continue
            except openai.APIStatusError as error:
                raise self._outage(f"it answered {error.status_code}") from None
            except openai.APIError as error:
                raise self._outage(error.message.rstrip(".").lower()) from None
            except (AttributeError, IndexError, TypeError, ValueError):
                raise self._outage("its reply is no chat completion") from None
        raise BadAnswerError(f"{self._name} refused the request for {purpose}; check that it takes images this large")

    def _outage(self, cause: str) -> UnavailableError:
        return UnavailableError(f"the model at {self._url}: {cause}; check the server, `model` and `model_key`")

    def close(self) -> None:
        self._client.close()
        self._ledger.close()


def _picture(image: Image) -> dict[str, Any]:
    url = f"data:{image.media_type};base64,{base64.b64encode(image.payload).decode()}"
    return {"type": "image_url", "image_url": {"url": url}}
