"""The embedding models of an installation: the default one, and those in the models folder."""

import threading
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from facespan.errors import Invalid, ModelsUnavailable
from facespan.models.cards import DEFAULT_MODEL, ModelCard, default_card
from facespan.models.embedder import Embedder
from facespan.models.files import ModelFiles
from facespan.models.format_1 import CardOfFormat1
from facespan.models.runtime import CPU, Device, require

CARD_SUFFIX = ".card.json"
STORED_CARD: TypeAdapter[ModelCard | CardOfFormat1] = TypeAdapter(ModelCard | CardOfFormat1)


class ModelCatalog:
    """Reads the folder on demand, so a running server sees a model that has just been added."""

    def __init__(self, files: ModelFiles, folder: Path, device: Device = CPU) -> None:
        require(device)
        self.folder = folder
        self.default = Embedder(default_card(), files, device)
        self._device = device
        self._added: dict[str, tuple[float, Embedder]] = {}
        self._lock = threading.Lock()

    def names(self) -> list[str]:
        """The default model's first."""
        return [DEFAULT_MODEL, *self._card_files()]

    def cards(self) -> list[ModelCard]:
        return [self.embedder(name).card for name in self.names()]

    def store(self, card: ModelCard, model_file: bytes) -> None:
        """The card appears last and whole, so a server never sees half of a model."""
        self.folder.mkdir(parents=True, exist_ok=True)
        contents = {
            card.file.name: model_file,
            card.name + CARD_SUFFIX: card.model_dump_json().encode(),
        }
        for name, content in contents.items():
            partial = self.folder / f".{name}.partial"
            partial.write_bytes(content)
            partial.replace(self.folder / name)

    def embedder(self, name: str | None) -> Embedder:
        """Its network is loaded when the first face needs it."""
        if name is None or name == DEFAULT_MODEL:
            return self.default
        added = self._card_files()
        if name not in added:
            raise Invalid(
                f"This server has no model '{name}'. It has {', '.join(self.names())}. "
                "To add one, run `facespan models add` on the server's machine.",
                cause="unknown_model",
                model=name,
            )
        modified = added[name].stat().st_mtime
        with self._lock:
            if name not in self._added or self._added[name][0] != modified:
                card, files = _read_card(added[name]), ModelFiles(self.folder)
                self._added[name] = modified, Embedder(card, files, self._device, self.default)
            return self._added[name][1]

    def _card_files(self) -> dict[str, Path]:
        paths = sorted(self.folder.glob(f"[!.]*{CARD_SUFFIX}"))
        return {path.name.removesuffix(CARD_SUFFIX): path for path in paths}


def _read_card(path: Path) -> ModelCard:
    try:
        stored = STORED_CARD.validate_json(path.read_bytes())
        card = stored if isinstance(stored, ModelCard) else stored.upgraded()
    except (OSError, ValidationError) as error:
        raise ModelsUnavailable(
            f"The model card {path} cannot be read. Delete it, and add the model again."
        ) from error
    return card.model_copy(update={"name": path.name.removesuffix(CARD_SUFFIX)})
