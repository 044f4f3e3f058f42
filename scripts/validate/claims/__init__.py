"""Check every Claim in saved results against the engine and the logs.

    python -m scripts.validate.claims FOLDER_OR_FILE...

It reads JSON, and shares no code with what wrote the Claims: nothing here imports `calculator`,
`counters` or `claims`. `facts` checks the kinds of fact that all results use, on positions that
`scenes` sets up, and `duels` gives a second opinion on who wins one on one. Each kind of result has
a module with its own `Checks`, which `checking.CHECKS` lists.
"""
