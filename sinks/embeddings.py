"""Text as unit vectors. A model is downloaded once into the hub's cache, and after that the network is not touched."""

import logging
import os
import threading
from collections.abc import Sequence
from functools import cache, partial
from pathlib import Path
from typing import Any, Protocol

import numpy as np
import orjson

from deskwise.schemas.errors import UnavailableError
from deskwise.schemas.extras import require_team_extra
from deskwise.sinks.stores.contract import Vectors

BASE_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"

_ONNX_REPOSITORY = "Xenova/all-MiniLM-L6-v2"
_WEIGHTS, _ROUGH_WEIGHTS = "onnx/model.onnx", "onnx/model_quantized.onnx"
_MAX_TOKENS = 256
"""As sentence-transformers runs this model."""

_BATCH_TOKENS = 1024
"""Keeps a batch's activations in the processor's cache; larger batches are slower and take more memory."""

_MAX_PADDING = 8
"""Padding costs as much as text, so a much shorter text starts another batch."""

_log = logging.getLogger(__name__)


class Embedder(Protocol):
    def embed(self, texts: Sequence[str]) -> Vectors:
        """A unit vector for each of at least one text. Safe to call from several threads."""


def full_name(model: str) -> str:
    """`all-MiniLM-L6-v2` is short for `sentence-transformers/all-MiniLM-L6-v2`. A folder gets its whole path."""
    if os.path.isdir(model):  # noqa: PTH112 (a name that is too long for a path must not raise)
        return os.path.realpath(model)
    return model if "/" in model else f"sentence-transformers/{model}"


def load_embedder(model: str) -> Embedder:
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    os.environ.setdefault("HF_HUB_VERBOSITY", "error")
    return OnnxMiniLm() if model == BASE_MODEL else SentenceTransformer(model)


def _cached_file(name: str) -> str:
    """Looks in the cache by its documented layout, since importing the hub's client takes a fifth of a search."""
    from huggingface_hub.constants import HF_HUB_CACHE

    snapshots = Path(HF_HUB_CACHE, "models--" + _ONNX_REPOSITORY.replace("/", "--"), "snapshots")
    if cached := sorted(snapshots.glob(f"*/{name}")):
        return str(cached[0])

    from huggingface_hub import hf_hub_download

    _log.warning("downloading %s of the embedding model %s, once", name, _ONNX_REPOSITORY)
    try:
        return hf_hub_download(_ONNX_REPOSITORY, name)
    except Exception as error:  # The hub raises its HTTP client's errors as well as its own.
        raise UnavailableError(
            f"can't download the embedding model {_ONNX_REPOSITORY} ({type(error).__name__}); "
            "connect to huggingface.co once, or set HF_HOME to a cache that has it"
        ) from error


class OnnxMiniLm:
    """The base model without torch. Its vectors equal those of sentence-transformers."""

    def __init__(self) -> None:
        self._tokenizer = _open_tokenizer(_cached_file("tokenizer.json"), _MAX_TOKENS)
        self._session = _open_session(_cached_file(_WEIGHTS))
        # Fetched now, so that no later search needs the network.
        self._rough_session = cache(partial(_open_session, _cached_file(_ROUGH_WEIGHTS)))

    def sketch(self, texts: Sequence[str]) -> Vectors:
        """In half the time, with 8-bit weights, at a cosine of 0.99 to the true vectors."""
        # One at a time, since rounding is scaled to a whole batch.
        return np.vstack([_run(self._rough_session(), [self._tokenizer.encode(text).ids]) for text in texts])

    def embed(self, texts: Sequence[str]) -> Vectors:
        tokens = [self._tokenizer.encode(text).ids for text in texts]
        waiting = sorted(range(len(texts)), key=lambda n: -len(tokens[n]))
        order, parts = np.argsort(waiting), []
        while waiting:
            longest = len(tokens[waiting[0]])
            size = sum(longest - len(tokens[n]) <= _MAX_PADDING for n in waiting[: _BATCH_TOKENS // longest])
            parts.append(_run(self._session, [tokens[n] for n in waiting[:size]]))
            del waiting[:size]
        return np.vstack(parts)[order]


def _open_tokenizer(path: str, max_tokens: int) -> Any:
    """Set up through its file's format, which tokenizers 0.x and 1.x share. The team's transformers still needs 0.x."""
    from tokenizers import Tokenizer

    settings = orjson.loads(Path(path).read_bytes())
    settings["padding"] = None
    settings["truncation"]["max_length"] = max_tokens
    tokenizer = Tokenizer.from_str(orjson.dumps(settings).decode())
    return tokenizer.compile() if hasattr(tokenizer, "compile") else tokenizer


def _open_session(path: str) -> Any:
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.log_severity_level = 3
    # Threads that spin between calls would burn the processor of someone who is working.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])


def _run(session: Any, batch: list[list[int]]) -> Vectors:
    ids = np.zeros((len(batch), len(batch[0])), np.int64)
    mask = np.zeros_like(ids)
    for row, tokens in enumerate(batch):
        ids[row, : len(tokens)] = tokens
        mask[row, : len(tokens)] = 1
    inputs = {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)}
    summed = np.einsum("btd,bt->bd", session.run(None, inputs)[0], mask.astype(np.float32))
    vectors: Vectors = summed / np.linalg.norm(summed, axis=1, keepdims=True)
    return vectors


class SentenceTransformer:
    """Any model of the sentence-transformers library, which needs torch."""

    def __init__(self, model: str) -> None:
        require_team_extra("sentence_transformers", f"the embedding model {model}")
        import sentence_transformers
        import transformers

        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        self._lock = threading.Lock()
        try:
            self._model = sentence_transformers.SentenceTransformer(model, local_files_only=True)
        except (OSError, ValueError):
            _log.warning("downloading the embedding model %s, once", model)
            try:
                self._model = sentence_transformers.SentenceTransformer(model)
            except Exception as error:  # The hub raises its HTTP client's errors as well as its own.
                raise UnavailableError(
                    f"can't load the embedding model {model} ({type(error).__name__}); "
                    "check its name, and that huggingface.co is in reach"
                ) from error

    def embed(self, texts: Sequence[str]) -> Vectors:
        with self._lock:
            vectors = self._model.encode(list(texts), normalize_embeddings=True, show_progress_bar=False)
        return np.asarray(vectors, np.float32)
