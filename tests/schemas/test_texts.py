"""Erasure and scrubbing go through `texts`, so they cover a field from the day that it is added."""

from typing import get_args

import pytest

from deskwise.schemas.annotated import AnnotatedSegment
from deskwise.schemas.entry import Doubt, Effect, Element, Entry, Parameter, Plan, Rule, RuleCondition, Step
from deskwise.schemas.evidence import Demonstration, DisclosedValue, Edit, ValueDigest
from deskwise.schemas.texts import rewritten, texts_of

HASHES = {"id", "entry_id", "image", "crop", "digest", "job", "joins", "alternatives", "dismissed_rules", "vouches_for"}
HASHES |= {"kept_rules"}
PSEUDONYMS = {"contributor", "stream", "session"}
SHAPES = [Step, Effect, Parameter, Rule, RuleCondition, Doubt, Element, Plan, Entry, Demonstration, Edit]
SHAPES += [ValueDigest, DisclosedValue, AnnotatedSegment]


def holds_text(annotation):
    return annotation is str or any(map(holds_text, get_args(annotation)))


@pytest.mark.parametrize("shape", SHAPES)
def test_every_field_of_free_text_is_found_and_rewritten(shape):
    for name, field in shape.model_fields.items():
        if holds_text(field.annotation) and name not in HASHES | PSEUDONYMS:
            for content in ("Zanzibar", ("Zanzibar",), {"Town": "Zanzibar"}):
                value = shape.model_construct(**{name: content, **({"source": None} if name == "ref" else {})})
                assert "Zanzibar" in texts_of(value), name
                assert "Zanzibar" not in repr(rewritten(value, lambda text: text.replace("Zanzibar", "x"))), name


def test_fixed_words_are_no_text():
    step = Step(action="click", role="button", effects=[Effect(kind="dialog opens", subject="Print")])
    assert list(texts_of(step)) == ["Print"]
