"""What a search of subjects and one of visits share: the probe, the decision and the audit."""

import base64
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

from facespan.decisions.searching import Findings, Found, SearchedSets
from facespan.errors import Conflict, Invalid
from facespan.schemas.search import Match, SearchOptions, SearchSummary
from facespan.schemas.sets import InputReport
from facespan.service.intake.inputs import Inputs
from facespan.service.intake.places import with_chosen_faces
from facespan.service.matching.candidates import Search
from facespan.service.matching.thresholds import rate_in_force
from facespan.service.open_gallery import OpenGallery
from facespan.store import audit, subjects
from facespan.store.subjects import Subject
from facespan.subspace.basis import Subspace, estimate

CROP_BYTES = 16_000  # A face as a JPEG, in base64 and in the answer.


@dataclass(frozen=True)
class Query:
    gallery: OpenGallery
    options: SearchOptions
    probe: Subspace
    reports: Sequence[InputReport] = ()
    source: tuple[str, int] | None = None
    """The gallery and the id of the subject that is the probe."""

    @classmethod
    def of(cls, gallery: OpenGallery, inputs: Inputs | None, options: SearchOptions) -> Self:
        if inputs and not (options.subject or options.subject_gallery):
            probe = gallery.intake(options).probe(with_chosen_faces(inputs, options.face))
            return cls(gallery, options, probe.subspace, probe.reports)
        if inputs or not options.subject:
            raise Invalid("A search takes either a set in its body, or a `subject`.")
        source = _in_same_space(gallery, options.subject_gallery or gallery.name)
        with source.reserving_memory(options.subject), source.snapshot() as reading:
            subject = searchable(reading.subject(options.subject))
            subspace = estimate(reading.samples(subject).trusted(), gallery.space.rule)
            has_suspended = subjects.any_suspended(reading.connection, reading.gallery)
        # A search of the subject's own gallery withholds such a person by itself.
        is_elsewhere = has_suspended and source.name != gallery.name
        if is_elsewhere and Search(source, subject.subspace).decide().barring(subject.id):
            raise Conflict(
                f"'{subject.name}' seems to be a suspended person under another name.",
                cause="subject_suspended",
            )
        return cls(gallery, options, subspace, source=(source.name, subject.id))

    @property
    def rate(self) -> float:
        return rate_in_force(self.options.false_match_rate, self.gallery.settings)

    def run(
        self, searched: SearchedSets, confirmed: Mapping[int, Subspace], action: str
    ) -> Findings:
        """Audited before it is answered, so that no answer leaves without its record."""
        if searched.count and not searched.can_judge(self.probe):
            raise Conflict(
                "This space has no model card, and the gallery has too few different people to "
                "learn a threshold from.",
                cause="uncalibrated",
            )
        findings = searched.search(self.probe, self.rate, self.options.limit, confirmed)
        subject_ids = {self.gallery.name: None} | dict([self.source] if self.source else [])
        with self.gallery.write(subjects=False) as change:
            for name, subject_id in subject_ids.items():
                audit.record(change.connection, change.caller, action, name, [subject_id])
        return findings

    def summary(self, searched: SearchedSets, findings: Findings, withheld: int) -> SearchSummary:
        return SearchSummary(
            truncated=findings.truncated,
            withheld=withheld,
            searched=searched.count,
            false_match_rate=self.rate,
            inputs=self.reports,
        )


def searchable(subject: Subject) -> Subject:
    """The subject, if a search may start from it."""
    if subject.suspended:
        raise Conflict(
            f"The subject '{subject.name}' is suspended. Resume it first.",
            cause="subject_suspended",
        )
    if not subject.samples:
        raise Conflict(f"The subject '{subject.name}' has no samples.", cause="no_samples")
    return subject


def as_match(found: Found, jpeg: bytes | None) -> Match:
    return Match(
        angle=found.angle,
        false_match_chance=found.chance,
        confirmed=found.is_confirmed,
        crop=base64.b64encode(jpeg).decode() if jpeg else None,
    )


def _in_same_space(gallery: OpenGallery, name: str) -> OpenGallery:
    gallery.caller.require_gallery(name)
    other = OpenGallery(gallery.service, gallery.caller, name)
    if other.space.fingerprint != gallery.space.fingerprint:
        raise Conflict(
            f"The galleries '{name}' and '{gallery.name}' have different spaces or models. Search "
            "with photos instead.",
            cause="other_space",
        )
    return other
