"""What the list of erasures costs an import, a bulk erasure and a restored database."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.speed.galleries import fill
from benchmarks.speed.report import Race
from benchmarks.speed.timing import once
from testkit.backups import back_up, restore
from testkit.live import Server

SUBJECTS, ERASED = 100_000, 20_000


def races(folder: Path, seed: int) -> Iterator[Race]:
    with Server(folder) as server:
        gallery, export = fill(server, SUBJECTS, seed), folder / "export.ndjson"
        gallery.export_to(export)
        backup = back_up(server, folder / "backup.db")
        names = [each.subject for each in gallery.subjects()][:: SUBJECTS // ERASED]
        yield Race(f"erase {ERASED:,} of {SUBJECTS:,}", once(lambda: gallery.erase_subjects(names)))
        copy = server.client.gallery("copy")
        yield Race(f"import {SUBJECTS:,}, leaving those out", once(lambda: copy.import_(export)))
        yield Race(
            "restore the database, and erase them again", once(lambda: restore(server, backup))
        )
