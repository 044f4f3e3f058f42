"""What an option is when it is not given, in the commands and in the library alike."""

FORMAT = "gen3ou"
SEED = "crucible"
GAUNTLET = "g1"  # Of `eval`.
ADVICE_GAUNTLET = "g4"  # Of all else.
PILOT = "net"
BATTLES = 100  # Against each opponent,
DRAWN_BATTLES = 1_600  # or against all those of a drawn Gauntlet together.
MOVE_TIMEOUT = 30.0
MARGIN = 1.0
POPULATION = 8
SPARRING = 24
REFEREE_BATTLES = 96  # At the end of a design, on Showdown.

# The most battles in all, by `BattleSettings.pace`. `rules` can afford more.
COMPARE_BATTLES = {"fast": 200_000, "slow": 4_000}
CRITIQUE_BATTLES = {"rules": 44_000, "fast": 12_000, "slow": 4_000}
DESIGN_BATTLES = {"rules": 150_000, "fast": 44_000, "slow": 4_000}
CONFIRM_BATTLES = {"fast": 40_000, "slow": 4_000}
SLOW_PREPARE_BATTLES = 4_000

# Of scouting.
SCOUTED_GAMES = 50  # That are fetched.

HINT_STEPS = 64  # For each option, in a practice game.

# Of models.
EFFORT = "low"
REQUESTS = 8

# Of the benchmark.
MIN_RATING = 1700
PAGES = 500
PER_BIN = 120
PER_REPLAY = 12
REPLAYS = "data/replays"
REVIEW_STEPS = 160  # For each option.
RUNS = "runs"

# Of the league.
SEEDS = 10
PROBED = 40
PROBED_HP = (10, 25, 40, 55, 70, 85)
PROBED_POTIONS = (3, 10)
