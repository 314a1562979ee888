"""Sort the faces of photos and clips into people, and decide on each person."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from facespan.decisions.grouping import group, members
from facespan.decisions.screening import PLAUSIBLE, same_person
from facespan.decisions.statistics import ScoreStatistics
from facespan.detection.tracking import MAX_GAP
from facespan.errors import Invalid
from facespan.schemas.crowds import Appearance, Crowd, Person
from facespan.schemas.matching import IdentifyOptions, Ranking
from facespan.service.intake.inputs import Inputs, Sample, as_set, as_tracks, nothing_usable
from facespan.service.matching.identify import disclosed, rank
from facespan.service.matching.liveness import apply_liveness, check_liveness
from facespan.service.matching.thresholds import rate_in_force
from facespan.service.metrics import stage
from facespan.service.open_gallery import OpenGallery
from facespan.subspace.basis import estimate

# A stranger's face can get a name by matching, or by being grouped with someone who does. The
# second way gets this share of the false match rate. It is small because the faces of one request
# often share a camera or a disguise, and grouping has only the model's card to go by.
GROUPING_SHARE = 0.02


@dataclass(frozen=True)
class _Group:
    samples: list[Sample]
    ranking: Ranking


def identify_all(gallery: OpenGallery, inputs: Inputs, options: IdentifyOptions) -> Crowd:
    space = gallery.space
    if space.statistics is None:
        raise Invalid(
            f"Only the space embedding can tell people apart face by face, and this gallery is in "
            f"{space.settings.space}. Identify each person's set separately.",
            cause="cannot_group_faces",
        )
    found = gallery.intake().extract(inputs, everyone=True)
    samples = sorted((sample for item in found for sample in item.samples), key=_scene)
    if not samples:
        raise nothing_usable(found)
    groups = _Sorter(gallery, space.statistics, options).sort(samples)
    appearances = _appearances(groups)
    people = [
        apply_liveness(
            Person(
                **dict(each.ranking),
                sightings=[sample.sighting(crop=options.crops) for sample in each.samples],
                appearances=spans,
            ),
            check_liveness(gallery, options.liveness, each.samples),
        )
        for each, spans in zip(groups, appearances, strict=True)
    ]
    return Crowd(
        people=[disclosed(gallery, person) for person in people],
        inputs=[item.report(options.crops) for item in found],
    )


@dataclass(frozen=True)
class _Sorter:
    gallery: OpenGallery
    statistics: ScoreStatistics
    options: IdentifyOptions

    def sort(self, samples: Sequence[Sample]) -> list[_Group]:
        """The people among the samples, in order of appearance."""
        with stage("group"):
            labels = group(self.statistics, as_tracks(samples), [*map(_scene, samples)])
        rate = rate_in_force(self.options.false_match_rate, self.gallery.settings)
        confusion = GROUPING_SHARE * rate / (labels.max() + 1)
        groups = []
        for own in members(labels):
            ranked = self._rank([samples[face] for face in own])
            groups += self._confirm(ranked, confusion) if ranked.ranking.subject else [ranked]
        places = {sample: place for place, sample in enumerate(samples)}
        return sorted(self._join_by_name(groups), key=lambda each: places[each.samples[0]])

    def _rank(self, samples: list[Sample]) -> _Group:
        probe = estimate(as_set(samples), self.gallery.space.rule)
        return _Group(samples, rank(self.gallery, probe, self.options).ranking)

    def _confirm(self, named: _Group, confusion: float) -> list[_Group]:
        """Split a named group into the parts that surely are one person, and decide on each.

        Every sighting then holds the false match rate, which plain grouping is too loose for.
        """
        faces = replace(as_set(named.samples), sources=np.arange(len(named.samples)))
        labels = group(self.statistics, faces, [*map(_scene, named.samples)], confusion)
        if not labels.any():
            return [named]
        parts = [self._rank([named.samples[face] for face in own]) for own in members(labels)]
        confirmed = [sample for part in parts if part.ranking.subject for sample in part.samples]
        if not confirmed:
            # No part is enough, but the frames of one track were followed, and may add up.
            tracks = members(as_tracks(named.samples).sources)
            return [self._rank([named.samples[face] for face in own]) for own in tracks]
        doubtful = [sample for part in parts if not part.ranking.subject for sample in part.samples]
        strangers = self._without_poor_frames(doubtful, confirmed)
        groups = [part for part in parts if part.ranking.subject]
        return groups + [
            _Group(kept, part.ranking)
            for part in parts
            if (kept := [sample for sample in part.samples if sample in strangers])
        ]

    def _without_poor_frames(self, doubtful: list[Sample], confirmed: list[Sample]) -> set[Sample]:
        """A poor frame of a named person's track is no sighting of anyone else."""
        tracks = {(each.index, each.track) for each in confirmed if each.track is not None}
        frames = [each for each in doubtful if (each.index, each.track) in tracks]
        if not frames:
            return set(doubtful)
        same = same_person(self.statistics, as_set(confirmed), as_set(frames), PLAUSIBLE)
        return set(doubtful) - {each for each, is_same in zip(frames, same, strict=True) if is_same}

    def _join_by_name(self, groups: Sequence[_Group]) -> Iterator[_Group]:
        """Groups that match the same subject are one person, unless they are seen side by side."""
        named: dict[str, list[_Group]] = defaultdict(list)
        for each in groups:
            parts = named[each.ranking.subject] if each.ranking.subject else None
            seen = {_scene(sample) for part in parts or () for sample in part.samples}
            if parts is not None and seen.isdisjoint(map(_scene, each.samples)):
                parts.append(each)
            else:
                yield each
        for subject, parts in named.items():
            samples = sorted((sample for part in parts for sample in part.samples), key=_scene)
            joined = self._rank(samples) if len(parts) > 1 else parts[0]
            yield joined if joined.ranking.subject == subject else _Group(samples, parts[0].ranking)


def _scene(sample: Sample) -> tuple[int, float]:
    return sample.index, sample.time or 0


def _appearances(groups: Sequence[_Group]) -> list[list[Appearance]]:
    """When each person is in view. A track that several share is divided at their faces."""
    times: dict[tuple[int, int | None], list[float]] = defaultdict(list)
    for sample in (sample for each in groups for sample in each.samples):
        times[sample.index, sample.track].append(sample.time or 0)

    def spans(samples: Sequence[Sample]) -> Iterator[Appearance]:
        for own in members(as_tracks(samples).sources):
            first, last = samples[own[0]], samples[own[-1]]
            if first.face and (track := first.face.track):
                start, end, kept = first.time or 0, last.time or 0, times[first.index, track.id]
                yield Appearance(
                    index=first.index,
                    name=first.name,
                    start=track.start if start == min(kept) else start,
                    end=track.end if end == max(kept) else end,
                )

    return [_without_short_gaps(list(spans(each.samples))) for each in groups]


def _without_short_gaps(spans: Sequence[Appearance]) -> list[Appearance]:
    """A turn of the head can end a track, but not an appearance."""
    joined: list[Appearance] = []
    for span in sorted(spans, key=lambda span: (span.index, span.start)):
        if joined and joined[-1].index == span.index and span.start <= joined[-1].end + MAX_GAP:
            joined[-1] = joined[-1].model_copy(update={"end": max(joined[-1].end, span.end)})
        else:
            joined.append(span)
    return joined
