"""An evaluation in plain words."""

from facespan.decisions.cohort import MIN_SUBJECTS
from facespan.schemas.evaluation import Evaluation, Needs, OperatingPoint


def summarise(result: Evaluation) -> str:
    """What the gallery lacks comes first, since the figures then mean little."""
    sentences = [_lacking(result.subjects, result.needs)] if result.needs else []
    if result.at_own_rate:
        sentences.append(_errors(result.at_own_rate.identify, result))
    elif result.subjects:
        sentences.append(f"This space makes no decisions with fewer than {MIN_SUBJECTS} subjects.")
    if result.duplicates:
        pairs = _counted(len(result.duplicates), "pair of subjects seems", "pairs of subjects seem")
        sentences.append(f"{pairs} to be one person.")
    if result.mislabels:
        samples = _counted(len(result.mislabels), "sample seems", "samples seem")
        sentences.append(f"{samples} to be under the wrong name.")
    return " ".join(sentences)


def _lacking(subjects: int, needs: Needs) -> str:
    verdict = "too small for reliable figures" if subjects else "too small to measure its accuracy"
    return (
        f"This gallery is {verdict}: that takes {needs.subjects} subjects with at least "
        f"{needs.sources_each} photos or clips each"
        + (f", and only {subjects} took part." if subjects else ".")
    )


def _errors(point: OperatingPoint, result: Evaluation) -> str:
    misses, strangers = point.misses, point.false_matches
    return (
        f"At its false match rate of {100 * point.false_match_rate:g}%, identify named "
        f"{1 - misses.rate:.1%} of the probes correctly (95% interval {1 - misses.high:.0%} to "
        f"{1 - misses.low:.0%}), and named a stranger in {strangers.count:,} of "
        f"{strangers.trials:,} tries, with "
        f"{_counted(result.enroll_size, 'photo or clip', 'photos or clips')} enrolled and "
        f"{result.probe_size} as the probe."
    )


def _counted(count: int, one: str, many: str) -> str:
    return f"{count:,} {one if count == 1 else many}"
