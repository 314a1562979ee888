from datetime import UTC, datetime

import pytest

from facespan.errors import Invalid
from facespan.tabular.dates import end_of, orders_in

END_OF_MAY_17 = datetime(2040, 5, 18).astimezone()


@pytest.mark.parametrize(
    "text",
    [
        "2040-05-17",
        "2040/5/17",
        "17.5.2040",
        "17. 5. 40",
        "17/05/2040",
        "5/17/40",
        "17-May-40",
        "May 17th, 2040",
    ],
)
def test_a_day_lasts_to_its_end(text):
    assert end_of(text) == END_OF_MAY_17


def test_a_time_is_local_unless_it_has_a_zone():
    afternoon = datetime(2040, 5, 17, 15, 30, tzinfo=UTC)
    assert (
        end_of("5/17/2040 3:30 PM")
        == end_of("2040-05-17 15:30:00")
        == afternoon.replace(tzinfo=None).astimezone()
    )
    assert end_of("2040-05-17T17:30+02:00") == afternoon
    assert end_of("31.12.9999") is None


@pytest.mark.parametrize("text", ["05/06/2040", "31-05-29", "May 2040", "51273", "2040-02-30"])
def test_what_could_mean_several_days_or_none_is_refused(text):
    with pytest.raises(Invalid, match="Write it like"):
        end_of(text)


def test_a_column_settles_the_order_only_if_all_its_dates_agree():
    def read(*others):
        return end_of("05/06/2040", orders_in(["05/06/2040", "2040-01-20", *others]))

    assert read("17/05/2040") == end_of("2040-06-05")
    assert read("05/17/2040") == end_of("2040-05-06")
    with pytest.raises(Invalid):
        read("17/05/2040", "05/17/2040")
