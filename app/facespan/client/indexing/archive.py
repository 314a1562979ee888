"""The server's side of indexing: what the archive has, and what it is told."""

import os
from dataclasses import dataclass, field
from itertools import islice
from typing import TYPE_CHECKING

from facespan.client.batching import batches
from facespan.client.indexing.disks import Disks
from facespan.client.indexing.ledger import File, Known, Ledger
from facespan.client.indexing.places import (
    PATH_KEYS,
    Metadata,
    describe_paths,
    is_at,
    name_of,
    paths_in,
    place_of,
)
from facespan.client.indexing.schemas import IndexSummary
from facespan.client.reading import Reading
from facespan.client.search import Appearance
from facespan.errors import Conflict, NotFound
from facespan.schemas.galleries import GalleryInfo
from facespan.schemas.subjects import SubjectSummary

if TYPE_CHECKING:
    from facespan.client.gallery import Gallery

# The appearances of one call, which the server stores in one transaction.
BATCH = 500
# The best faces of a track that are stored. More would repeat the same poses.
FACES_KEPT = 4
# About the most paths that fit in an appearance's metadata.
MAX_PATHS = 500


def open_archive(gallery: "Gallery", model: str | None) -> GalleryInfo:
    """Creates the archive if need be. A gallery that is still empty becomes one."""
    try:
        info = gallery.info()
    except NotFound:
        return gallery.create(archive=True, keep_faces=True, model=model).info()
    if model not in (None, info.model):
        raise Conflict(f"The gallery '{gallery.name}' has the model {info.model}, not {model}.")
    if (info.space, info.crop) != ("embedding", "detect"):
        raise Conflict(
            f"An archive needs the space embedding and the crop detect, and '{gallery.name}' has "
            f"{info.space} and {info.crop}. Name a new gallery."
        )
    if info.archive:
        return info
    if info.subjects or any(gallery.visits.find()):
        raise Conflict(
            f"The gallery '{gallery.name}' has {'enrolled people' if info.subjects else 'visits'}, "
            "and as an archive it could identify nobody. Name a new gallery."
        )
    return gallery.create(archive=True, keep_faces=True).info()


@dataclass
class _Waiting:
    """What has been read, and is not stored yet."""

    appearances: list[tuple[str, Metadata, Appearance]] = field(default_factory=list)
    """Each with its digest and its place."""
    barred: list[str] = field(default_factory=list)
    """The new names of appearances that were erased under another."""
    statuses: dict[str, str] = field(default_factory=dict)


class Archive:
    """The ledger notes a change only once the server has it, so a run can end at any moment."""

    def __init__(
        self,
        gallery: "Gallery",
        info: GalleryInfo,
        ledger: Ledger,
        disks: Disks,
        summary: IndexSummary,
    ) -> None:
        self._info = info
        self._gallery, self._ledger, self._disks, self._summary = gallery, ledger, disks, summary
        self._waiting = _Waiting()
        self._earlier: dict[str, dict[str, Known]] = {}
        """For each content that is being read, the appearances that were known before."""

    def reconcile(self) -> None:
        """Learn of erasures, of other machines' runs, and of a gallery that was made anew."""
        subjects, listing = self._info.subjects, self._gallery.subjects()
        first = list(islice(listing, 1)) if subjects else []
        differs = subjects != self._ledger.count_held() or not all(
            self._ledger.is_held(each.subject) for each in first
        )
        if differs:
            for page in first, listing:
                for subject in page:
                    self._adopt(subject)
        for names in batches(self._ledger.absent(after_listing=differs), BATCH):
            erased = self._gallery.erased(names)
            self._ledger.note_erased(erased)
            self._ledger.note_lost([name for name in names if name not in erased])
        self._ledger.commit()

    def is_waiting(self, digest: str) -> bool:
        return digest in self._waiting.statuses

    def add(self, digest: str, reading: Reading) -> None:
        if digest not in self._earlier:
            self._earlier[digest] = self._ledger.appearances(digest)
            if not self._earlier[digest]:  # So all its appearances get the paths of today.
                self._ledger.set_stale(digest, False)
        earlier = self._earlier[digest]
        paths = self._paths(digest) if reading.appearances else {}
        for faces in reading.appearances:
            place = place_of(faces)
            if reading.share == 1 and faces is reading.appearances[-1]:
                place["last"] = True  # It tells another machine that the file was read in full.
            name = name_of(digest, place)
            if name not in earlier:
                twins = [each for each in earlier.values() if is_at(faces, each.place)]
                if any(each.is_erased for each in twins):
                    self._waiting.barred.append(name)
                elif twins:
                    continue
            best = sorted(faces, key=lambda face: -face.quality)[:FACES_KEPT]
            appearance = Appearance(name, best, paths | place | {"digest": digest})
            self._waiting.appearances.append((digest, place, appearance))
        if reading.share == 1:
            del self._earlier[digest]
            if not reading.may_pass:
                self._waiting.statuses[digest] = reading.status
        if len(self._waiting.appearances) >= BATCH:
            self.store()

    def store(self) -> None:
        waiting, self._waiting = self._waiting, _Waiting()
        self._ledger.commit()  # These contents stay unread, whatever part the server gets.
        if waiting.barred:
            self._gallery.erase_subjects(waiting.barred)
        if appearances := [appearance for _, _, appearance in waiting.appearances]:
            if self._gallery.info().fingerprint != self._info.fingerprint:
                raise Conflict("The archive has been rebuilt with another model. Run this again.")
            stored = self._gallery.add_appearances(appearances)
            self._summary.added += stored.imported
            self._summary.kept_erased += stored.kept_erased
            for digest, place, appearance in waiting.appearances:
                self._ledger.note_appearance(digest, appearance.name, place)
            if stored.kept_erased:
                self._ledger.note_erased(self._gallery.erased([each.name for each in appearances]))
        for digest, status in waiting.statuses.items():
            self._ledger.set_status(digest, status)
        self._ledger.commit()

    def update_paths(self) -> None:
        """Tell the server which files have moved, and drop the contents that no file has."""
        for digests in batches(self._ledger.stale(), BATCH):
            gone: list[str] = []
            moved: dict[str, Metadata] = {}
            for digest in digests:
                known = self._ledger.appearances(digest).items()
                held = {name: each.place for name, each in known if not each.is_erased}
                if paths := self._paths(digest):
                    moved |= {name: paths | held[name] | {"digest": digest} for name in held}
                    self._ledger.set_stale(digest, False)
                else:
                    gone += held
                    self._ledger.forget_content(digest)
            if gone:
                self._gallery.erase_subjects(gone, may_return=True)
            if moved:
                self._gallery.set_each_metadata(moved)
            self._ledger.commit()

    def _paths(self, digest: str) -> Metadata:
        """A deleted file of any folder is forgotten if it has a copy, since it was moved."""
        if len(paths := list(islice(self._ledger.paths(digest), 2))) < 2:
            return describe_paths(paths, 1) if paths else {}
        present = list(islice(filter(os.path.isfile, self._ledger.paths(digest)), MAX_PATHS))
        away, total = list[bytes](), 0
        for path in self._ledger.paths(digest):
            if present and self._disks.is_deleted(path):
                self._ledger.forget_file(path)
                continue
            total += 1
            if len(present) + len(away) < MAX_PATHS and path not in present:
                away.append(path)
        return describe_paths(present + away, total)

    def _adopt(self, subject: SubjectSummary) -> None:
        name, metadata = subject.subject, subject.metadata
        self._ledger.note_listed(name)
        digest, paths = metadata.get("digest"), [*map(os.fsencode, paths_in(metadata))]
        if not (isinstance(digest, str) and digest and paths):
            digest, paths = "", []  # It was enrolled by hand, so it is counted and left alone.
        if self._ledger.is_held(name):
            if paths and self._ledger.file(paths[0])[0] is None:  # As in an older backup.
                self._ledger.note_file(File(paths[0], None, None), digest)
            return
        was_known = any(self._ledger.paths(digest))
        for path in paths:
            if self._ledger.file(path)[0] != digest:
                self._ledger.note_file(File(path, None, None), digest, "listed")
        if not was_known:
            self._ledger.set_stale(digest, False)
        place = {key: metadata[key] for key in metadata.keys() - {"digest", *PATH_KEYS}}
        self._ledger.note_appearance(digest, name, place)
        if place.get("last"):
            self._ledger.set_status(digest, "used", where="listed")
