"""For docs/reference/evaluation.md: `evaluate` on LFW as a roster, split by gender, over HTTP.

python -m benchmarks.groups

Nobody here is in the model card's fit.
"""

from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from benchmarks.harness import serving, table
from facespan.errors import FacespanError
from facespan.schemas.evaluation import Share
from testkit import datasets, people
from testkit.live import new_gallery


def shown(share: Share | None) -> str:
    if share is None:
        return ""
    return f"{share.count:,} of {share.trials:,} ({100 * share.low:.2g} to {100 * share.high:.2g}%)"


def main() -> None:
    singles = {
        name.rsplit("_", 1)[0]: own for name, own in people.lfw_singles(fitted=False).items()
    }
    photos, genders = singles | dict(datasets.lfw_sets()), datasets.lfw_genders()
    with serving() as client, ThreadPoolExecutor(4) as pool:
        gallery = new_gallery(client)

        def enroll(name: str) -> None:
            with suppress(FacespanError):  # Some photos show two people, and neither stands out.
                gallery.enroll(name, photos[name], metadata={"gender": genders[name]})

        list(pool.map(enroll, photos.keys() & genders.keys()))
        result = gallery.evaluate(group_by="gender")
    table(
        result.summary,
        ["group", "subjects", "missed by identify", "strangers named", "passed by verify", "over"],
        (
            [
                *(group.value, group.subjects, shown(group.identify.misses)),
                *(shown(group.identify.false_matches), shown(group.verify.false_matches)),
                group.over_rate,
            ]
            for group in result.groups
        ),
    )
    print(
        *(f"{' and '.join(each.subjects)}: {each.angle:.2f}" for each in result.duplicates),
        sep="\n",
    )


if __name__ == "__main__":
    main()
