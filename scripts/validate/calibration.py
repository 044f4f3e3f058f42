"""Is `net`'s chance of winning true? python -m scripts.validate.calibration DATA

`net` plays both sides on the test Teams, and its forecasts are sorted into tenths.
"""

from crucible.results.words import percent, with_interval
from scripts.common import forecasts, real_teams
from scripts.common.logbook import Logbook

SEED = "calibration"
WAYS = {"own": "From one side's View", "critic": "With both Teams known"}


def main() -> None:
    parser = real_teams.check_parser(__doc__)
    parser.add_argument("--battles", type=int, default=6000)
    given = parser.parse_args()
    book, found = Logbook(SEED), forecasts.sampled(real_teams.experts(given), given.battles, SEED)
    book.table("Forecast", *(f"{10 * tenth}-{10 * tenth + 10}%" for tenth in range(10)), "Slope")
    for column, name in WAYS.items():
        tenths = found.groupby((10 * found[column]).astype(int).clip(upper=9)).mean()
        slope = with_interval(forecasts.slope(found, column), "{:.2f}".format)
        book.row(f"{name}: it said", *map(percent, tenths[column]), slope)
        book.row("and won", *map(percent, tenths["won"]), "")


if __name__ == "__main__":
    main()
