"""Trackers for a process that follows video by itself, and sends a server only the faces."""

from collections.abc import Callable
from functools import partial

from facespan.decisions.screening import tracking_cosine
from facespan.detection.faces import FaceFinder
from facespan.detection.tracking import IdentityCheck, Tracker
from facespan.models.cards import default_card
from facespan.models.embedder import Embedder
from facespan.models.files import ModelFiles


def tracker_factory(models: ModelFiles) -> Callable[..., Tracker]:
    """Trackers that share the networks, which are loaded now so that the first face is not late.

    The default embedder only keeps people apart. The gallery's own model names them.
    """
    card = default_card()
    finder, embedder = FaceFinder(models), Embedder(card, models)
    finder.detector.network.load()
    embedder.load()
    identity = IdentityCheck(
        lambda face: embedder.embed_as_they_are([face.chip])[0][0],
        tracking_cosine(card.scores, card.dimension),
    )
    return partial(Tracker, finder, identity)
