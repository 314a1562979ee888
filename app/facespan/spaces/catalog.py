"""From settings to the space that they describe."""

from dataclasses import replace

from facespan.detection.faces import FaceFinder
from facespan.errors import Invalid, RankTooHigh, SpaceChanged
from facespan.models.catalog import ModelCatalog
from facespan.models.files import ModelFiles
from facespan.models.liveness import LivenessModel
from facespan.models.runtime import DEVICES
from facespan.schemas.galleries import SpaceSettings
from facespan.settings import Settings
from facespan.spaces import pixels
from facespan.spaces.embedding import EmbeddingEncoder
from facespan.spaces.mappers import Mappers
from facespan.spaces.space import Encoder, Space
from facespan.store.database import Database
from facespan.store.galleries import Gallery
from facespan.subspace.basis import BasisRule, rank_limit

# Stored galleries hold this text, so it never changes. It stands for faces that are aligned to the
# template, whichever code finds them.
CROP_FINGERPRINTS = {"detect": "yunet.2-8f2383e4dd3c", "aligned": "aligned"}
ONLY_IN = {
    "model": ["embedding"],
    "mirror": ["pixels"],
    "preprocess": ["pixels"],
    "mapper": ["embedding", "invariant"],
}


class Spaces:
    """Holds the models that the spaces share. None is loaded before an image needs it."""

    def __init__(self, models: ModelFiles, database: Database, settings: Settings) -> None:
        self.finder = FaceFinder(models)
        self.mappers = Mappers(database)
        self.models = ModelCatalog(models, settings.models_folder, DEVICES[settings.device])
        self.liveness = LivenessModel(models)

    def of(self, gallery: Gallery) -> Space:
        """The gallery's space, if this server still makes the vectors that it holds."""
        space = self.open(gallery.settings, is_stored=True)
        if space.fingerprint != gallery.fingerprint:
            raise SpaceChanged(
                f"The gallery's samples were made by {gallery.fingerprint}, but this server has "
                f"{space.fingerprint}. Restore that model, rebuild the gallery from its kept "
                "faces, or enroll into a new gallery. Export and erase still work."
            )
        if space.mapped_by != gallery.mapped_by:
            raise SpaceChanged(
                f"The gallery's bases were not made with this server's card of the model "
                f"{gallery.settings.model}. Give every replica the same version and the same "
                "models folder, and restart this one: it then computes the bases again."
            )
        return space

    def open(self, asked: SpaceSettings, *, is_stored: bool = False) -> Space:
        """A gallery that `is_stored` keeps its mapper, even if the model's files are replaced."""
        for field, owners in ONLY_IN.items():
            if getattr(asked, field) is not None and asked.space not in owners:
                owner = " or ".join(owners)
                raise Invalid(f"`{field}` belongs to the space {owner}, not to {asked.space}.")
        space = self._build(asked, is_stored)
        if asked.dimension not in (None, space.dimension):
            raise Invalid(
                f"The space {asked.space} has dimension {space.dimension}, not {asked.dimension}. "
                "Leave `dimension` out, or use the space vectors."
            )
        if isinstance(asked.rank, int) and asked.rank > rank_limit(space.dimension):
            raise RankTooHigh(
                f"The rank may be at most {rank_limit(space.dimension)}, a quarter of the "
                f"dimension {space.dimension}, not {asked.rank}."
            )
        return space

    def _build(self, asked: SpaceSettings, is_stored: bool) -> Space:
        match asked.space:
            case "embedding":
                return self._embedding(asked, is_stored)
            case "pixels":
                mirror, preprocess = asked.mirror is not False, asked.preprocess or "raw"
                return _of_images(
                    asked.model_copy(update={"mirror": mirror, "preprocess": preprocess}),
                    pixels.PixelEncoder(preprocess),
                    BasisRule(
                        asked.rank, strong_only=False, mirror=pixels.MIRROR if mirror else None
                    ),
                )
            case "invariant":
                encoder = self.mappers.on_pixels(asked.mapper)
                settings = asked.model_copy(update={"mapper": encoder.name})
                return _of_images(settings, encoder, BasisRule(asked.rank), encoder.mapper_id)
            case "vectors":
                if asked.dimension is None:
                    raise Invalid("The space vectors needs `dimension`, the length of a vector.")
                fingerprint = f"vectors-{asked.dimension}"
                return Space(asked, asked.dimension, fingerprint, BasisRule(asked.rank), None)

    def _embedding(self, asked: SpaceSettings, is_stored: bool) -> Space:
        rig = self.mappers.on_vectors(asked.mapper) if asked.mapper else None
        embedder = self.models.embedder(asked.model or (rig.file.about.model if rig else None))
        card = embedder.card
        if rig:
            if not is_stored:
                rig.check(card, asked.crop)
            card = card.model_copy(update={"scores": rig.file.scores})
        elif asked.crop == "aligned":
            card = card.model_copy(update={"scores": card.scores.for_aligned_crops()})
        settings, rule = asked.model_copy(update={"model": card.name}), card.scores.rule(asked.rank)
        space = _of_images(
            settings, EmbeddingEncoder(embedder), rule, rig.mapper_id if rig else None
        )
        return replace(space, card=card)


def _of_images(
    settings: SpaceSettings, encoder: Encoder, rule: BasisRule, mapper_id: int | None = None
) -> Space:
    return Space(
        settings.model_copy(update={"dimension": encoder.dimension}),
        encoder.dimension,
        f"{CROP_FINGERPRINTS[settings.crop]}+{encoder.fingerprint}",
        rule,
        encoder,
        mapper_id,
    )
