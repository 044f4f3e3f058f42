"""Results, drawn: as one HTML page, as a fragment for a notebook, and as a matplotlib plot.

A kind of result is the template `templates/kinds/KIND.html`, which fills the blocks of both
`page.html` and `fragment.html`, and an entry in `charts.HEADLINES` if it has something to plot.
The modules here work out what to show, and the templates say it.
"""

from crucible.report.plots import plot
from crucible.report.rendering import evidence_fragment, fragment, page, replay_page

__all__ = ["evidence_fragment", "fragment", "page", "plot", "replay_page"]
