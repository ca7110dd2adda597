"""Opens the small networks that read text and icons."""

import importlib.util
from pathlib import Path
from typing import Any

from deskwise.schemas.errors import DeskwiseError


def rapidocr_model(kind: str) -> Path:
    """The file of its recogniser (`rec`) or its detector (`det`), found without the second that importing it takes."""
    package = importlib.util.find_spec("rapidocr")
    models = sorted(Path(package.origin).parent.glob(f"models/*_{kind}_*.onnx")) if package and package.origin else []
    if not models:
        raise DeskwiseError(f"rapidocr has no '{kind}' model in its models folder; reinstall rapidocr")
    return models[-1]


def open_network(file: Path) -> Any:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # More threads spin, on a computer that someone is working at.
    options.enable_mem_pattern = False  # Each input has another size.
    return onnxruntime.InferenceSession(file, options, providers=["CPUExecutionProvider"])
