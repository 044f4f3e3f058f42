"""`app`: crucible in a browser, for one person on their own machine. It calls the public functions.

- `server` puts it together, and `guard` refuses anybody else.
- `kept_teams`, `runs` and `kept_games` hold what is in the data folder. `worker` does each run.
- `drafts` holds Teams as they are being edited, and `background` works out their threats.
- `drawing` keeps each result's page.
- `strengths` measures Teams while the player watches, and keeps the figures.
- `shelf` finds and ranks Teams, and `receipts` hold what a form just did to some.
- `fixes` applies a fix to a Team that was edited since.
- `pages` has a module for each part of the site, which fills the `templates`.
"""
