"""Opens the model that the settings name."""

from typing import TYPE_CHECKING

from deskwise.settings import Settings

if TYPE_CHECKING:
    from deskwise.llm.model import Model, OnCall


def call_listener(settings: Settings) -> "OnCall":
    """Hears of every request to a model or to OmniParser."""
    from deskwise.transport import audit

    # Without the query, which may hold a key.
    return lambda url, purpose: audit.note(settings, "model-call", endpoint=url.partition("?")[0], purpose=purpose)


def open_model(settings: Settings) -> "Model | None":
    """None when no model is set, at no cost in start-up time."""
    if settings.model_url is None:
        return None
    from deskwise.llm.model import Model

    return Model(settings, call_listener(settings))
