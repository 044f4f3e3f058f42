"""What the scripts share.

- `real_teams`: other people's Teams, to train on or to test with.
- `measuring`: battles on every core. `bouts`: battles in this process.
- `app`: the app running, and a browser.
- `logbook`: the JSON in which a script keeps what it measures.
"""
