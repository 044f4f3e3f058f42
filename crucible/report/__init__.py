"""A result's outline, drawn. No kind of result needs code here, unless it has a Special block.

- `terminal` draws it as text, `rendering` as a page or for a notebook, and `plots` in matplotlib.
- `templates/blocks.html` has the HTML of each block, and `templates/parts` the Special ones.
- `boards` follows a battle for the viewer, and `evaluations` sorts what an evaluation's page shows.
- `text` makes anybody's text safe to show.
"""

from crucible.report.plots import plot
from crucible.report.rendering import evidence_fragment, fragment, page, replay_page
from crucible.report.terminal import as_text

__all__ = ["as_text", "evidence_fragment", "fragment", "page", "plot", "replay_page"]
