"""What the model is asked, and the shape of each answer."""

from functools import cache
from importlib.resources import files
from typing import Annotated

from pydantic import BaseModel, Field

_Sentence = Annotated[str, Field(max_length=300)]


class IntentAnswer(BaseModel):
    title: str = Field(max_length=100)


class Narration(BaseModel):
    target: str = Field("", max_length=100)
    role: str = Field("", max_length=30)
    narration: _Sentence
    effect: _Sentence
    matters: bool


class Function(BaseModel):
    label: _Sentence
    function: _Sentence


class Distilled(BaseModel):
    workflow: str = Field(max_length=800)
    cautions: list[_Sentence] = Field(max_length=3)
    elements: list[Function] = Field(max_length=15)


@cache
def instructions(purpose: str) -> str:
    return (files(__package__) / "templates" / f"{purpose}.txt").read_text(encoding="utf-8")
