"""The defaults that more than one module needs. An option's own is with it, in `run/options.py`."""

FORMAT = "gen3ou"
SEED = "crucible"
GAUNTLET = "g1"  # Of `eval`.
ADVICE_GAUNTLET = "g4"  # Of all else.
PILOT = "net"
BATTLES = 100  # Against each opponent,
DRAWN_BATTLES = 1_600  # or against all those of a drawn Gauntlet together.
MARGIN = 1.0
SPARRING = 24
REFEREE_BATTLES = 96  # At the end of a design, on Showdown.

# The most battles in all, by `BattleSettings.pace`. `rules` can afford more.
COMPARE_BATTLES = {"fast": 200_000, "slow": 4_000}
CRITIQUE_BATTLES = {"rules": 44_000, "fast": 12_000, "slow": 4_000}
DESIGN_BATTLES = {"rules": 150_000, "fast": 44_000, "slow": 4_000}
CONFIRM_BATTLES = {"fast": 40_000, "slow": 4_000}
SLOW_PREPARE_BATTLES = 4_000

# The steps of search for each option.
HINT_STEPS = 64
REVIEW_STEPS = 160
QUICK_REVIEW_STEPS = 20  # Also the fewest.

# Of models.
MODEL = "claude-sonnet-5"
EFFORT = "low"
REQUESTS = 8

# Of the benchmark.
MIN_RATING = 1700
REPLAYS = "data/replays"
RUNS = "runs"

# Of the league.
SEEDS = 10
