"""The list of stages. One that is listed here runs on both backends."""

from deskwise.runtime.stages.annotator import AnnotatorStage
from deskwise.runtime.stages.assembler import AssemblerStage
from deskwise.runtime.stages.base import Stage
from deskwise.runtime.stages.calibrator import CalibratorStage
from deskwise.runtime.stages.context import StageContext
from deskwise.runtime.stages.eraser import EraserStage
from deskwise.runtime.stages.refiner import RefinerStage
from deskwise.runtime.stages.sink import ImageStage, SinkStage


def stages_after_segmenter(context: StageContext) -> list[Stage]:
    """In the order of the flow. The segmenter is not among them, since in a team Faust hosts it."""
    has_model = context.settings.model_url or context.settings.omniparser_url
    return [
        AnnotatorStage(context),
        AssemblerStage(context),
        CalibratorStage(context),
        ImageStage(context),
        SinkStage(context),
        EraserStage(context),
        *([RefinerStage(context)] if has_model else []),
    ]
