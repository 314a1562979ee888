"""An evaluation in plain words."""

from facespan.decisions.cohort import MIN_SUBJECTS
from facespan.schemas.evaluation import Evaluation, GroupRates, Needs, OperatingPoint

NAMED_GROUPS = 5


def summarise(result: Evaluation) -> str:
    """What the gallery lacks comes first, since the figures then mean little."""
    sentences = [_lacking(result.subjects, result.needs)] if result.needs else []
    if result.at_own_rate:
        sentences.append(_errors(result.at_own_rate.identify, result))
        sentences += _warnings(result.at_own_rate.identify, result.groups)
    elif result.error_rates:
        sentences.append(f"This space makes no decisions with fewer than {MIN_SUBJECTS} subjects.")
    if result.duplicates:
        pairs = _counted(len(result.duplicates), "pair of subjects seems", "pairs of subjects seem")
        sentences.append(f"{pairs} to be one person.")
    if result.mislabels:
        samples = _counted(len(result.mislabels), "sample seems", "samples seem")
        sentences.append(f"{samples} to be under the wrong name.")
    return " ".join(sentences)


def _lacking(subjects: int, needs: Needs) -> str:
    verdict = "too small for reliable figures" if subjects else "too small to measure its misses"
    return (
        f"This gallery is {verdict}: that takes {needs.subjects} subjects with at least "
        f"{needs.sources_each} photos or clips each"
        + (f", and only {subjects} took part." if subjects else ".")
    )


def _errors(point: OperatingPoint, result: Evaluation) -> str:
    misses, strangers = point.misses, point.false_matches
    opening = f"At its false match rate of {100 * point.false_match_rate:g}%, identify named"
    wrong = f"a stranger in {strangers.count:,} of {strangers.trials:,} tries"
    if misses is None:
        return f"{opening} {wrong}, each subject being tried against the others."
    return (
        f"{opening} {1 - misses.rate:.1%} of the probes correctly (95% interval "
        f"{1 - misses.high:.0%} to {1 - misses.low:.0%}), and named {wrong}, with "
        f"{_counted(result.enroll_size, 'photo or clip', 'photos or clips')} enrolled and "
        f"{result.probe_size} as the probe."
    )


def _warnings(point: OperatingPoint, groups: list[GroupRates]) -> list[str]:
    sentences = ["Strangers are named more often than that rate."] if point.is_over_rate else []
    if over := [group for group in groups if group.over_rate]:
        sentences.append(f"False matches are over the stated rate for {_listed(over)}.")
    if small := [group for group in groups if group.too_small]:
        sentences.append(f"There are too few subjects to judge {_listed(small)}.")
    return sentences


def _listed(groups: list[GroupRates]) -> str:
    if len(groups) > NAMED_GROUPS:
        return f"{len(groups):,} groups"
    return ", ".join(f"'{each.value}'" if each.value else "those with no value" for each in groups)


def _counted(count: int, one: str, many: str) -> str:
    return f"{count:,} {one if count == 1 else many}"
