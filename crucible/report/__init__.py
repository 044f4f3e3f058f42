"""A result's outline, drawn. No kind of result needs code here, unless it has a Special block.

- `terminal` draws it as text, `rendering` as a page or for a notebook, and `plots` in matplotlib.
- `templates/blocks.html` has the HTML of each block, and `templates/parts` the Special ones.
- `boards` follows a battle for the viewer.
- `text` makes anybody's text safe to show.
"""
