from contextlib import closing
from functools import partial

import pytest

from lang.codes import Pair
from nmt.engine.translator import Request
from server.models import Models
from server.settings import Settings


@pytest.fixture(scope="session")
def fusion(model_cache):
    """t5-small with the gate that ships."""
    with closing(Models(Settings(model_cache, model_cache, device="cpu"), "google-t5/t5-small")) as models:
        yield models.fusion(Pair("en", "de"))


@pytest.fixture
def translate(fusion):
    def run(text, *examples, prefix="", lm=None):
        request = Request(text, prefix, examples=examples)
        return fusion.translator.translate([request], decode=partial(fusion.decode, lm=lm))[0].text

    return run
