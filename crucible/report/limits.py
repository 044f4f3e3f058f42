"""How much is drawn, so that the largest result is still quick. The page says what it cut."""

RANKED = 2_000  # Teams in the ranking.
CHARTED = 64  # Rows of a chart or a heat map, and Teams or variants that get a section.
OPPONENTS = 160
WITH_LOGS = 16  # Teams.
FOES = 10
CIRCLES = 8
GENERATIONS = 200  # Steps of a fitness curve.
LISTED = 50  # Errors, notes, reasons, Speed tiers and the like.
IN_A_NOTEBOOK = 20
FRAMED = 3  # Reviewed games that a notebook shows in the viewer.
OPEN_PLANS = 5  # For one Team. The rest are folded.
CHARACTERS = 10_000  # Of any one text.
