"""How much is drawn, so that the largest result is still quick. A drawing says what it cut."""

RANKED = 2_000  # Teams in the ranking.
CHARTED = 64  # Rows of a heat map or a plot, and Teams or variants that get a section.
ROWS = 160  # Of a table or a chart, and opponents in a heat map.
WITH_LOGS = 16  # Teams.
FOES = 10
CIRCLES = 8
GENERATIONS = 200  # Steps of a fitness curve.
LISTED = 50  # Errors, notes, reasons, Speed tiers and the like.
IN_A_NOTEBOOK = 30  # Rows of a table or a chart, there and in a `repr`.
CHARACTERS = 10_000  # Of any one text.
