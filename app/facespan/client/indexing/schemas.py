"""What a run of indexing takes, and what it reports."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TypedDict

# A summary lists this many files of each kind, so that its size does not grow with the folder.
MAX_LISTED = 1000


@dataclass(frozen=True)
class FileProblem:
    file: str
    status: str
    """`unreadable`, `unmounted` for a folder, or `used` for a video that was read in part."""
    reason: str


@dataclass
class IndexSummary:
    files: int = 0
    """How many the folder has."""
    read: int = 0
    """The new and changed files that were searched for faces."""
    moved: int = 0
    """Files in a new place whose content was known: moved, renamed or copied."""
    dropped: int = 0
    """Files that are gone."""
    unreachable: int = 0
    """Files that stay in the archive, because their folder is unreadable or not mounted."""
    added: int = 0
    """New appearances."""
    kept_erased: int = 0
    """Appearances that were found, and left out because they had been erased."""
    no_face: int = 0
    """The folder's files that show no face, whichever run read them."""
    unreadable: int = 0
    """The folder's files that are no photo or video, or are damaged, whichever run read them."""
    skipped: list[FileProblem] = field(default_factory=list)
    """The files and folders that this run could not use."""
    read_in_part: list[FileProblem] = field(default_factory=list)
    not_listed: int = 0
    """How many more there were of those two kinds."""

    def note(self, problem: FileProblem) -> None:
        listed = self.read_in_part if problem.status == "used" else self.skipped
        if len(listed) < MAX_LISTED:
            listed.append(problem)
        else:
            self.not_listed += 1


class Indexing(TypedDict, total=False):
    model: str | None
    """The face model of an archive that has to be created."""
    retry: bool
    """Read again the files that an earlier run found unreadable."""
    drop_missing: bool
    """Drop missing files even if their disk seems not to be mounted, or the folder is gone."""
    on_progress: Callable[[float, int], object]
    """Is given how many of the new and changed files are done, and how many there are."""
    on_problem: Callable[[FileProblem], object]
