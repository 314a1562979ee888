"""Who is who through renames, merges, imports and restores, and what of it was erased."""

from dataclasses import dataclass, field


@dataclass
class Lives:
    """A life is a number. It starts with a subject, and goes wherever its record goes."""

    of: dict[str, frozenset[int]] = field(default_factory=dict)
    """By the name of a stored subject."""
    erased: set = field(default_factory=set)
    """Lives and the ids of samples."""
    started: int = 0
    suspensions: list[tuple[frozenset[int], bool]] = field(default_factory=list)
    """Since the database's backup, the lives that were suspended (true) or resumed, in order."""

    def start(self, name):
        self.started += 1
        self.add(name, {self.started})

    def add(self, name, lives):
        self.of[name] = self.of.get(name, frozenset()) | lives

    def rename(self, old, new):
        self.add(new, self.of.pop(old))

    def erase(self, name):
        """A life goes on if another subject has it too."""
        self.erased |= self.of.pop(name).difference(*self.of.values())

    def note_suspension(self, name, suspended):
        """Like an erasure, it is not of a life that another subject has too."""
        others = (lives for other, lives in self.of.items() if other != name)
        self.suspensions.append((self.of[name].difference(*others), suspended))

    def imported(self, created, saved):
        """A subject that an import copies, and its copy, can each be erased alone."""
        twins = {new: [old for old in self.of if self.of[old] & saved[new]] for new in created}
        for name in created:
            self.add(name, saved[name])
        for name in {each for new, old in twins.items() if old for each in (new, *old)}:
            self.start(name)

    def not_erased(self, contents, saved):
        """By subject, the samples that may come back from a backup."""
        return {
            name: tuple(id_ for id_ in subject.samples if id_ not in self.erased)
            for name, subject in contents.subjects.items()
            if not saved[name] & self.erased
        }
