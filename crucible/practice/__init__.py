"""`play` and `play_on`: a person against one of our Pilots, on the engine.

`game` plays one side of a `Battle` with a Pilot, and has the narrator tell its log.
"""
