"""Who is in each training image and under what nuisance values: from a CSV, or from folders."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from facespan.errors import BadLabels
from facespan.invariance.nuisances import Indices, Labels
from facespan.schemas.mappers import SkippedFile
from facespan.service.training.files import TrainingFile
from facespan.service.training.labels_csv import Table, bad_row
from facespan.tabular.paths import FileFinder

MIN_SUBJECTS = 2


@dataclass(frozen=True)
class Labelled:
    files: Sequence[TrainingFile]
    subjects: Indices
    nuisances: Labels
    """Empty if they are to be estimated from the faces."""
    skipped: Sequence[SkippedFile] = ()

    def without(self, reasons: Sequence[str | None]) -> "Labelled":
        """A copy without the files that have a reason to be skipped."""
        kept = [index for index, reason in enumerate(reasons) if reason is None]
        skipped = [
            file.skip(reason) for file, reason in zip(self.files, reasons, strict=True) if reason
        ]
        return Labelled(
            [self.files[index] for index in kept],
            _numbered(self.subjects[kept]),
            {name: column[kept] for name, column in self.nuisances.items()},
            [*self.skipped, *skipped],
        )


def by_folder(files: Sequence[TrainingFile]) -> Labelled:
    folders = [file.path[:-1] for file in files]
    numbers = {folder: number for number, folder in enumerate(dict.fromkeys(folders))}
    labelled = Labelled(files, np.array([numbers[folder] for folder in folders]), {})
    if len(numbers) < MIN_SUBJECTS:
        raise BadLabels(
            "With no `labels`, each person's images must be in a folder of their own, in the zip "
            "or in the files' names. All these are in one place."
        )
    return labelled.without([None if folder else "It is in no one's folder." for folder in folders])


def by_table(files: Sequence[TrainingFile], table: Table) -> Labelled:
    finder = FileFinder((file.path, file) for file in files)
    rows: dict[TrainingFile, int] = {}
    for row, name in zip(table.rows, table.files, strict=True):
        found = finder.find(name)
        if not found:
            first = files[0].name
            raise bad_row(row, f"no file {name!r:.200} was sent. The first that was is {first!r}.")
        if len(found) > 1:
            raise bad_row(
                row, f"{name!r:.200} fits {len(found)} files. Name them with their folders."
            )
        (file,) = found
        if rows.setdefault(file, row) != row:
            raise bad_row(row, f"{name!r:.200} is in row {rows[file]} too. Remove one of the two.")
    numbers = {subject: number for number, subject in enumerate(dict.fromkeys(table.subjects))}
    subjects = np.array([numbers[subject] for subject in table.subjects])
    skipped = [file.skip("The labels do not list it.") for file in files if file not in rows]
    return Labelled(list(rows), subjects, table.nuisances, skipped)


def with_variety(labelled: Labelled) -> Labelled:
    """Keep the subjects that have images at two or more nuisance values."""
    columns = [_numbered(column) for column in labelled.nuisances.values()]
    each_its_own = [np.arange(len(labelled.files))]
    situations = np.column_stack([labelled.subjects, *(columns or each_its_own)])
    varied = np.bincount(np.unique(situations, axis=0)[:, 0]) > 1
    need = "two different nuisance values" if columns else "two images"
    if varied.sum() < MIN_SUBJECTS:
        raise BadLabels(
            f"Training needs {MIN_SUBJECTS} or more subjects with {need} each, and "
            f"{varied.sum()} of the {len(varied)} here have that."
        )
    reason = f"Its subject lacks {need}."
    labelled = labelled.without([None if varied[each] else reason for each in labelled.subjects])
    for name, column in labelled.nuisances.items():
        if (column == column[0]).all():
            raise BadLabels(f"The nuisance '{name}' is always {column[0]}. Remove its column.")
    return labelled


def _numbered(values: NDArray[np.generic]) -> Indices:
    return np.unique(values, return_inverse=True)[1]
