"""What the scripts share.

- `real_teams`: other people's Teams, to train on or to test with.
- `measuring`: battles on every core. `bouts`: battles in this process.
- `forecasts`: `net`'s chances of winning, beside the results.
- `app`: the app running, and a browser.
- `logbook`: how a script prints and keeps what it measures.
"""
